"""One user for each role, named after it. They leave no audit entry, and cost no extra query at first use."""

from django.test import Client
from django.utils import timezone

from fraudui.users.models import Token, User


def user(role: str) -> User:
    return User.objects.filter(username=role).first() or User.objects.create_user(role, role=role)


def signed_in(role: str) -> Client:
    client = Client()
    client.force_login(user(role))
    return client


def with_token(role: str) -> Client:
    _, secret = Token.objects.generate(user=user(role), last_used=timezone.now())
    return Client(headers={"Authorization": f"Bearer {secret}"})
