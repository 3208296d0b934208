from datetime import timedelta

from django.utils import timezone
from rest_framework.authentication import BasicAuthentication, get_authorization_header
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from fraudui.users.models import Token, User

# A write on every request would make a busy producer's requests queue for one row.
USE_NOTED_EVERY = timedelta(hours=1)


class BearerToken(BasicAuthentication):
    """`Authorization: Bearer TOKEN`, or the token as the password of HTTP Basic: all that some switches can send."""

    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _, secret = get_authorization_header(request).decode("latin-1").partition(" ")
        if scheme.lower() == "bearer":
            return self.authenticate_credentials("", secret.strip(), request)
        return super().authenticate(request)

    def authenticate_credentials(self, userid: str, password: str, request: Request) -> tuple[User, Token]:
        tokens = Token.objects.usable().select_related("user").filter(user__is_active=True)
        token = tokens.filter(digest=Token.digest_of(password)).first()
        if token is None:
            raise AuthenticationFailed("That token is not valid. `fraudui token NAME` makes one.")
        if token.read_only and request.method not in SAFE_METHODS:
            raise PermissionDenied("That token can only read.")
        if token.last_used is None or token.last_used < timezone.now() - USE_NOTED_EVERY:
            Token.objects.filter(pk=token.pk).update(last_used=timezone.now())
        token.user.scope = token.scope
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        # libcurl sends its Basic credentials only once challenged. A browser would answer with a password box.
        from_browser = "text/html" in request.headers.get("Accept", "")
        return 'Bearer realm="fraudui"' if from_browser else 'Bearer realm="fraudui", Basic realm="fraudui"'
