import re
import time
from base64 import b32decode

import pytest
from django.core.management import call_command
from django.test import Client
from django_otp.oath import TOTP

from fraudui.users.actions import set_password
from tests.users.signing_in import audited, is_signed_in, sign_in

pytestmark = pytest.mark.usefixtures("someone")


class App:
    """An authenticator, set up from the page. A code works once, so each is the next that the server would take."""

    def __init__(self, client, path):
        self.totp = TOTP(b32decode(re.search(r'id="key">(\w+)', client.get(path).text)[1]))
        self.totp.time = time.time()
        self.first_code = self.code()
        self.recovery_codes = re.findall(r"<li><code>(\w+)", client.post(path, {"code": self.first_code}).text)

    def code(self):
        code = f"{self.totp.token():06}"
        self.totp.drift += 1
        return code


@pytest.fixture
def app(client, someone):
    sign_in(client)
    return App(client, "/me/two-factor/")


def gets_in(code):
    sign_in(client := Client())
    client.post("/sign-in/code/", {"code": code})
    return is_signed_in(client)


def test_once_enrolled_a_password_alone_opens_nothing(app):
    assert sign_in(client := Client(), next="/me/").url == "/sign-in/code/"
    assert not is_signed_in(client)
    assert client.get("/api/v1/cases/").status_code == 401
    assert client.post("/sign-in/code/", {"code": app.code()}).url == "/me/"
    assert is_signed_in(client)
    assert audited("session.began")[-1].details["method"] == "app code"


def test_a_code_works_once(app):
    assert not gets_in(app.first_code)
    assert len(app.recovery_codes) == 10
    assert [gets_in(app.recovery_codes[0]) for _ in range(2)] == [True, False]


def test_wrong_codes_make_even_the_right_one_wait(app, wait):
    for _ in range(7):
        wait(minutes=2)
        assert not gets_in(app.first_code)
    assert not gets_in(code := app.code())
    wait(minutes=2)
    assert gets_in(code)


def test_a_wrong_code_enrols_nobody(client):
    sign_in(client)
    assert "not accepted" in client.post("/me/two-factor/", {"code": "words"}).text
    assert sign_in(Client()).url == "/"


def test_a_password_reset_ends_a_sign_in_that_is_halfway(app, someone):
    sign_in(client := Client())
    set_password(someone, "another long password", by=None)
    assert client.post("/sign-in/code/", {"code": app.code()}).url == "/sign-in/"


def test_turning_codes_off_takes_a_code(app, client):
    client.post("/me/two-factor/", {"code": "wrong", "remove": ""})
    assert sign_in(Client()).url == "/sign-in/code/"
    client.post("/me/two-factor/", {"code": app.code(), "remove": ""})
    assert sign_in(Client()).url == "/"


def test_new_recovery_codes_replace_the_old(app, client):
    renewed = re.findall(r"<li><code>(\w+)", client.post("/me/two-factor/", {"code": app.code()}).text)
    assert gets_in(renewed[0])
    assert not gets_in(app.recovery_codes[0])


def test_where_codes_are_required_sessions_without_one_end_and_people_enrol_on_the_way_in(client, settings):
    sign_in(client)
    settings.REQUIRE_TWO_FACTOR = True
    assert not is_signed_in(client)
    assert sign_in(client).url == "/sign-in/code/"
    assert not is_signed_in(client)
    App(client, "/sign-in/code/")
    assert is_signed_in(client)


def test_an_operator_can_let_in_someone_who_has_lost_everything(app, capsys):
    call_command("user", "reset", "someone")
    assert sign_in(Client(), capsys.readouterr().out.strip()).url == "/"
