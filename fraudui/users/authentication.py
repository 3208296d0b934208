from rest_framework.authentication import BasicAuthentication, get_authorization_header
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from fraudui.users.models import Token, User


class BearerToken(BasicAuthentication):
    """`Authorization: Bearer TOKEN`, or the token as the password of HTTP Basic: all that some switches can send."""

    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _, secret = get_authorization_header(request).decode("latin-1").partition(" ")
        if scheme.lower() == "bearer":
            return self.authenticate_credentials("", secret.strip())
        return super().authenticate(request)

    def authenticate_credentials(self, userid: str, password: str, request: object = None) -> tuple[User, Token]:
        tokens = Token.objects.select_related("user").filter(user__is_active=True)
        token = tokens.filter(digest=Token.digest_of(password)).first()
        if token is None:
            raise AuthenticationFailed("That token is not valid. `fraudui token NAME` makes one.")
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        # libcurl sends its Basic credentials only once challenged. A browser would answer with a password box.
        from_browser = "text/html" in request.headers.get("Accept", "")
        return 'Bearer realm="fraudui"' if from_browser else 'Bearer realm="fraudui", Basic realm="fraudui"'
