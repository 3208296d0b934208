import pytest
from django.test import Client

from tests.users.signing_in import PASSWORD, is_signed_in, sign_in


@pytest.fixture
def client(someone):
    sign_in(client := Client())
    return client


def change_password(client, old, new):
    return client.post("/me/password/", {"old_password": old, "new_password1": new, "new_password2": new})


def test_a_session_ends_after_an_idle_hour(client, wait):
    wait(minutes=59)
    assert is_signed_in(client)
    wait(minutes=61)
    assert not is_signed_in(client)


def test_a_busy_session_ends_after_twelve_hours(client, wait):
    for _ in range(14):
        wait(minutes=50)
        assert is_signed_in(client)
    wait(minutes=21)
    assert not is_signed_in(client)


def test_a_page_that_refreshes_itself_keeps_no_session_alive(client, wait):
    wait(minutes=40)
    assert client.get("/me/", headers={"HX-Request": "true"}).status_code == 200
    wait(minutes=40)
    assert not is_signed_in(client)


def test_changing_a_password_ends_only_the_other_sessions(client):
    sign_in(other := Client())
    assert change_password(client, PASSWORD, "four other words here").status_code == 302
    assert is_signed_in(client)
    assert not is_signed_in(other)
    assert sign_in(other).status_code == 200
    assert sign_in(other, "four other words here").status_code == 302


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("wrong", "four other words here", "incorrectly"),
        (PASSWORD, "sh0rt!", "too short"),
        (PASSWORD, "password1", "too common"),
    ],
)
def test_a_bad_change_of_password_is_refused(client, old, new, message):
    assert message in change_password(client, old, new).text
    assert sign_in(Client()).status_code == 302
