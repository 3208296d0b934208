import io

import pytest
from django.core.management import CommandError, call_command

from fraudui.users.models import User


def test_a_new_user_gets_a_generated_password_and_a_token_alone_on_stdout(fraudui, client):
    password = fraudui("user", "add", "someone", "--role", "lead").stdout.strip()
    assert client.login(username="someone", password=password)
    client.logout()

    (token,) = fraudui("token", "someone").stdout.splitlines()
    assert client.get("/api/v1/incidents/", headers={"Authorization": f"Bearer {token}"}).status_code == 200


@pytest.mark.django_db
def test_a_password_can_come_from_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("with spaces at the end \n"))
    call_command("user", "add", "someone", "--role", "analyst", "--password-stdin")
    assert User.objects.get().check_password("with spaces at the end ")


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("name", "role", "password", "message"),
    [
        ("someone", "analyst", "", "empty"),
        ("someone", "analyst", "short", "too short"),
        ("switch", "ingest", "a long enough password", "takes no password"),
        ("two words", "analyst", "a long enough password", "valid username"),
    ],
)
def test_a_user_that_makes_no_sense_is_not_added(monkeypatch, name, role, password, message):
    monkeypatch.setattr("sys.stdin", io.StringIO(password))
    with pytest.raises(CommandError, match=message):
        call_command("user", "add", name, "--role", role, "--password-stdin")
    assert not User.objects.exists()


@pytest.mark.django_db
def test_a_name_is_taken_only_once():
    call_command("user", "add", "switch", "--role", "ingest")
    with pytest.raises(CommandError, match="already exists"):
        call_command("user", "add", "switch", "--role", "ingest")


@pytest.mark.django_db
def test_a_token_for_an_unknown_user_names_the_command_that_adds_one():
    with pytest.raises(CommandError, match="fraudui user add nobody"):
        call_command("token", "nobody")
