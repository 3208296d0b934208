from base64 import b64encode

import pytest
from rest_framework.response import Response
from rest_framework.test import APIRequestFactory
from rest_framework.views import APIView

from fraudui.users.actions import issue_token
from fraudui.users.models import Token, User
from tests.users.cast import user

pytestmark = pytest.mark.django_db


def status_with(client, authorization):
    return client.get("/api/v1/cases/", headers={"Authorization": authorization}).status_code


def test_a_token_works_as_a_bearer_and_as_the_password_of_http_basic(client):
    token = issue_token(user("analyst"))
    assert status_with(client, f"Bearer {token}") == 200
    assert status_with(client, "Basic " + b64encode(f"anything:{token}".encode()).decode()) == 200


@pytest.mark.parametrize("authorization", ["", "Bearer", "Bearer wrong", "Bearer é", "Basic ???", "Basic YTpi"])
def test_anything_else_is_challenged(client, authorization):
    issue_token(user("analyst"))
    assert status_with(client, authorization) == 401


def test_what_the_database_holds_is_not_a_token(client):
    token = issue_token(user("analyst"))
    stored = Token.objects.values().get()
    assert token not in str(stored)
    assert status_with(client, f"Bearer {stored['digest']}") == 401


def test_the_tokens_of_a_deactivated_user_stop_working(client):
    token = issue_token(user("analyst"))
    User.objects.update(is_active=False)
    assert status_with(client, f"Bearer {token}") == 401


def test_an_api_view_that_declares_no_roles_refuses_even_an_administrator():
    class Forgetful(APIView):
        def get(self, request):
            return Response()

    request = APIRequestFactory().get("/", headers={"Authorization": f"Bearer {issue_token(user('admin'))}"})
    assert Forgetful.as_view()(request).status_code == 403
