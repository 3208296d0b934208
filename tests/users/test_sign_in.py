import pytest
from django.test import Client

from fraudui.users.actions import add_user
from fraudui.users.models import User
from tests.users.cast import signed_in, user
from tests.users.signing_in import PASSWORD, sign_in

pytestmark = pytest.mark.django_db


def test_signing_in_leads_back_to_the_page_that_was_asked_for(client):
    add_user("someone", "lead", PASSWORD)
    assert client.get("/tuning/").url == "/sign-in/?next=/tuning/"
    assert sign_in(client, next="/tuning/").url == "/tuning/"
    assert client.get("/tuning/").status_code == 200


def test_a_wrong_password_is_refused(client):
    add_user("someone", "analyst", PASSWORD)
    assert "do not match" in sign_in(client, "another").text
    assert client.get("/").status_code == 302


def test_an_ingest_user_cannot_sign_in_even_with_a_password(client):
    add_user("someone", "analyst", PASSWORD)
    User.objects.update(role="ingest")
    assert "do not match" in sign_in(client).text


def test_signing_out_ends_the_session():
    client = signed_in("analyst")
    assert client.post("/sign-out/").url == "/sign-in/"
    assert client.get("/").status_code == 302


def test_a_form_without_its_csrf_token_gets_a_page_that_says_what_to_do():
    response = sign_in(Client(enforce_csrf_checks=True))
    assert response.status_code == 403
    assert "reload the page" in response.text


def test_a_large_form_from_someone_unknown_is_refused_unread(client):
    assert sign_in(client, "x" * 100_000).status_code == 413


def test_the_api_takes_no_change_from_a_session_without_its_csrf_token():
    client = Client(enforce_csrf_checks=True)
    client.force_login(user("analyst"))
    assert client.get("/api/v1/cases/").status_code == 200
    assert client.post("/api/v1/cases/1/disposition/").status_code == 403


def test_an_analyst_is_not_offered_the_pages_of_a_lead():
    assert 'href="/tuning/"' in signed_in("lead").get("/").text
    assert 'href="/tuning/"' not in signed_in("analyst").get("/").text
    assert "Your role does not allow this" in signed_in("analyst").get("/tuning/").text
