"""The pages for users and tokens."""

import re

import pytest
from django.test import Client

from fraudui.users.actions import issue_token
from fraudui.users.models import Token, User
from tests.users.cast import signed_in, user
from tests.users.signing_in import audited, is_signed_in, sign_in

pytestmark = pytest.mark.django_db


def secret_in(response):
    assert "no-store" in response["Cache-Control"]
    return re.search(r'class="secret">([^<]+)', response.text)[1]


def status(token, path="/api/v1/cases/", method="GET"):
    return Client().generic(method, path, headers={"Authorization": f"Bearer {token}"}).status_code


def change(person, what, **more):
    return signed_in("admin").post(f"/system/users/{person.pk}/change/", {"change": what, **more})


def test_an_administrator_adds_a_user_who_can_then_sign_in(client):
    admin = signed_in("admin")
    sign_in(client, secret_in(admin.post("/system/users/", {"name": "someone", "role": "lead"})))
    assert client.get("/system/audit/").status_code == 200
    assert "already exists" in admin.post("/system/users/", {"name": "someone", "role": "admin"}).text
    assert [(entry.actor, entry.subject) for entry in audited("user.added")] == [("admin", "someone")]


def test_a_lower_role_applies_at_once_to_sessions_and_tokens():
    lead, token = signed_in("lead"), issue_token(user("lead"), scope="lead")
    assert status(token, "/api/v1/audit/") == 200
    change(user("lead"), "role", role="analyst")
    assert lead.get("/system/audit/").status_code == status(token, "/api/v1/audit/") == 403


def test_disabling_shuts_someone_out_and_enabling_does_not_revive_their_tokens(client, someone):
    sign_in(client)
    token = issue_token(someone)
    change(someone, "disable")
    assert not is_signed_in(client)
    assert sign_in(client).status_code == 200
    change(someone, "enable")
    assert sign_in(client).status_code == 302
    assert status(token) == 401


def test_a_reset_ends_sessions_and_shows_the_new_password(client, someone):
    sign_in(client)
    password = secret_in(change(someone, "password"))
    assert not is_signed_in(client)
    assert sign_in(client, password).status_code == 302


def test_an_administrator_cannot_shut_themselves_out():
    change(user("admin"), "disable")
    change(user("admin"), "role", role="analyst")
    assert User.objects.values_list("role", "is_active").get() == ("admin", True)


def test_a_token_can_be_narrowed_to_a_role_to_reading_and_in_time(wait):
    wanted = {"name": "dashboard", "scope": "analyst", "read_only": "yes", "days": 30}
    token = secret_in(signed_in("lead").post("/me/", wanted))
    assert status(token) == 200
    assert status(token, "/api/v1/audit/") == 403
    assert status(token, "/api/v1/cases/1/disposition/", "POST") == 403
    wait(days=31)
    assert status(token) == 401


def test_nobody_makes_a_token_above_their_role():
    assert "valid choice" in signed_in("analyst").post("/me/", {"name": "more", "scope": "admin"}).text
    assert not Token.objects.exists()


@pytest.mark.parametrize(("revoker", "afterwards"), [("analyst", 401), ("lead", 200), ("admin", 401)])
def test_only_its_owner_or_an_administrator_revokes_a_token(revoker, afterwards):
    token = issue_token(user("analyst"), "nightly script")
    assert "nightly script" in signed_in("admin").get("/system/tokens/").text
    signed_in(revoker).post(f"/tokens/{Token.objects.get().pk}/revoke/")
    assert status(token) == afterwards
