from typing import Any

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication, BasicAuthentication, get_authorization_header
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.settings import api_settings

from fraudui.ingest.models import Source
from fraudui.ingest.sources.actions import TOKEN_PREFIX
from fraudui.users.authentication import BearerToken
from fraudui.users.models import Token
from fraudui.users.permissions import HasRole


class SourceToken(BasicAuthentication):
    """A source's own token, as a bearer token or as the password of HTTP Basic. It stands for no user."""

    def authenticate(self, request: Request) -> tuple[AnonymousUser, Source] | None:
        scheme, _, secret = get_authorization_header(request).decode("latin-1").partition(" ")
        if scheme.lower() == "bearer":
            return self.authenticate_credentials("", secret.strip())
        return super().authenticate(request)

    def authenticate_credentials(
        self, userid: str, password: str, request: object = None
    ) -> tuple[AnonymousUser, Source] | None:
        if not password.startswith(TOKEN_PREFIX):
            return None
        source = Source.objects.filter(token_digest=Token.digest_of(password)).first()
        if source is None:
            raise AuthenticationFailed("That token is not valid. `fraudui source token NAME` makes one.")
        return AnonymousUser(), source

    def authenticate_header(self, request: Request) -> str:
        return BearerToken().authenticate_header(request)


class SourceTokenScheme(OpenApiAuthenticationExtension):
    target_class = SourceToken
    name = "sourceToken"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "From `fraudui source token NAME`."}


class IsSourceOrHasRole(HasRole):
    def has_permission(self, request: Any, view: object) -> bool:
        return isinstance(request.auth, Source) or super().has_permission(request, view)


WITH_SOURCES: list[type[BaseAuthentication]] = [SourceToken, *api_settings.DEFAULT_AUTHENTICATION_CLASSES]
