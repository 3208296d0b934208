from typing import Any

from jwt import InvalidAudienceError, InvalidIssuerError, InvalidTokenError
from mozilla_django_oidc.auth import OIDCAuthenticationBackend

from fraudui.users.models import User
from fraudui.users.sso.claims import user_for
from fraudui.users.sso.provider import Discovering


class Client(Discovering, OIDCAuthenticationBackend):
    def get_or_create_user(self, access_token: str, id_token: str, payload: dict[str, Any]) -> User:
        """The library has checked the signature, expiry and nonce, but not who wrote the token or for whom."""
        audience = payload.get("aud")
        if self.OIDC_RP_CLIENT_ID not in (audience if isinstance(audience, list) else [audience]):
            raise InvalidAudienceError
        if payload.get("iss") != self.get_settings("OIDC_OP_ISSUER"):
            raise InvalidIssuerError
        # Some providers put groups only in the token, others only here.
        details = self.get_userinfo(access_token, id_token, payload)
        if not payload.get("sub") or details.get("sub") != payload["sub"]:
            raise InvalidTokenError
        return user_for(details | payload)
