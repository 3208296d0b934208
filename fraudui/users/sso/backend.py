from django.contrib.auth.backends import BaseBackend
from django.http import HttpRequest

from fraudui.users.models import User


class SingleSignOn(BaseBackend):
    """Django builds every backend at every sign-in, and passwords must work while the provider is down."""

    def authenticate(self, request: HttpRequest, nonce: str, code_verifier: str) -> User | None:  # type: ignore[override]
        from fraudui.users.sso.client import Client

        return Client().authenticate(request, nonce=nonce, code_verifier=code_verifier)
