"""One user for each role, named after it."""

from django.test import Client

from fraudui.users.actions import add_user, issue_token
from fraudui.users.models import User


def user(role: str) -> User:
    return User.objects.filter(username=role).first() or add_user(role, role)


def signed_in(role: str) -> Client:
    client = Client()
    client.force_login(user(role))
    return client


def with_token(role: str) -> Client:
    return Client(headers={"Authorization": f"Bearer {issue_token(user(role))}"})
