"""Against an OpenID Connect provider on loopback."""

import jwt
import pytest
from django.test import Client
from mozilla_django_oidc.auth import OIDCAuthenticationBackend
from oidc_provider_mock import run_server_in_thread

from fraudui.users.actions import issue_token, set_active
from fraudui.users.models import Token, User
from tests.users.signing_in import audited, is_signed_in, sign_in

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore::DeprecationWarning")]


def test_someone_new_comes_in_with_the_highest_role_of_their_groups(client, vouch):
    assert "Use single sign-on" in client.get("/sign-in/").text
    assert client.get(vouch(client, groups=["Fraud desk", "Fraud leads", "Canteen"])).url == "/me/"
    assert is_signed_in(client)
    person = User.objects.get()
    assert (person.username, person.role, person.has_usable_password()) == ("someone", "lead", False)
    assert audited("session.began")[0].details["method"] == "single sign-on"


def test_each_sign_in_sets_the_role_anew_for_the_same_subject_under_any_name(client, vouch):
    client.get(vouch(client, groups=["IT"]))
    client.get(vouch(client, preferred_username="renamed"))
    assert User.objects.values_list("username", "role").get() == ("someone", "analyst")


def test_groups_can_lie_deeper_in_the_claims(client, vouch, settings):
    settings.OIDC_GROUPS_CLAIM = "realm_access.roles"
    client.get(vouch(client, realm_access={"roles": ["IT"]}))
    assert User.objects.get().role == "admin"


def test_someone_who_has_left_the_groups_is_refused_and_loses_their_tokens(client, vouch):
    client.get(vouch(client))
    issue_token(User.objects.get())
    again = Client()
    assert "none of your groups" in again.get(vouch(again, groups=["Canteen"]), follow=True).text
    assert not is_signed_in(again)
    assert not Token.objects.usable().exists()


def test_a_disabled_user_is_refused(client, vouch):
    client.get(vouch(client))
    set_active(User.objects.get(), False, by=None)
    assert "disabled" in client.get(vouch(client), follow=True).text
    assert not is_signed_in(client)


def test_a_name_from_the_provider_does_not_take_over_a_local_user(client, vouch, someone):
    assert "already has your name" in client.get(vouch(client, groups=["IT"]), follow=True).text
    assert not is_signed_in(client)
    assert User.objects.get().role == "analyst"


def test_the_way_back_works_only_in_the_browser_that_set_out(client, vouch):
    other = Client()
    other.get("/sign-in/sso/")
    assert other.get(vouch(client)).url == "/sign-in/"
    assert not is_signed_in(other)


def test_sign_in_never_leads_to_another_site(client, vouch):
    assert client.get(vouch(client, onward="https://elsewhere.invalid/")).url == "/"


@pytest.mark.parametrize("change", [{"aud": "another app"}, {"iss": "another issuer"}, {"sub": "another person"}])
def test_a_token_that_is_not_meant_for_this_sign_in_is_refused(client, vouch, monkeypatch, change):
    verify = OIDCAuthenticationBackend.verify_token
    monkeypatch.setattr(OIDCAuthenticationBackend, "verify_token", lambda *a, **k: verify(*a, **k) | change)
    assert "Single sign-on failed" in client.get(vouch(client), follow=True).text
    assert not User.objects.exists()


def test_a_token_that_the_provider_did_not_sign_is_refused(client, vouch, monkeypatch):
    get_token = OIDCAuthenticationBackend.get_token

    def altered(self, request):
        answer = get_token(self, request)
        header, _, signature = answer["id_token"].split(".")
        claims = jwt.decode(answer["id_token"], options={"verify_signature": False}) | {"groups": ["IT"]}
        return answer | {"id_token": f"{header}.{jwt.encode(claims, None, 'none').split('.')[1]}.{signature}"}

    monkeypatch.setattr(OIDCAuthenticationBackend, "get_token", altered)
    assert "Single sign-on failed" in client.get(vouch(client), follow=True).text
    assert not User.objects.exists()


def test_passwords_work_while_the_provider_is_down(client, vouch, settings, someone):
    with run_server_in_thread() as stopped:
        settings.OIDC_ISSUER = f"http://localhost:{stopped.server_port}"
    assert "Single sign-on failed" in client.get("/sign-in/sso/", follow=True).text
    sign_in(client)
    assert is_signed_in(client)
