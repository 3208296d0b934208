"""From what the provider says about someone to a user and a role."""

import re
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from fraudui.users.actions import add_user, revoke_tokens, set_role
from fraudui.users.models import Token, User


class Refused(Exception):
    """The provider knows this person, but they may not come in."""

    def __init__(self, name: str, cause: str) -> None:
        self.name, self.cause = name, cause


def user_for(claims: dict[str, Any]) -> User:
    """People are known by their subject. Names and mail addresses can be changed, and so could be borrowed."""
    identity = f"{claims['iss']} {claims['sub']}"
    user, role = User.objects.filter(identity=identity).first(), _role(claims)
    name = user.username if user else _name(claims)
    if role is None:
        revoke_tokens(Token.objects.filter(user__identity=identity), by=None)
        raise Refused(name, "none of your groups has a role here")
    if user is None:
        try:
            return add_user(name, role, identity=identity)
        except ValidationError:
            raise Refused(name, "another user already has your name") from None
    if not user.is_active:
        raise Refused(name, "your user is disabled")
    set_role(user, role, by=None)
    return user


def _name(claims: dict[str, Any]) -> str:
    name = claims.get("preferred_username") or claims.get("email") or claims["sub"]
    return re.sub(r"[^\w.@+-]", "_", str(name))[:150]


def _role(claims: dict[str, Any]) -> str | None:
    """The highest that any of their groups gives."""
    groups = _claim(claims, settings.OIDC_GROUPS_CLAIM)
    groups = groups if isinstance(groups, list) else [groups]
    return next((role for role, named in settings.OIDC_GROUPS.items() if any(g in named for g in groups)), None)


def _claim(claims: Any, path: str) -> Any:
    """A name may hold dots itself, as Auth0's do, or lead inwards, as Keycloak's `realm_access.roles` does."""
    if not isinstance(claims, dict):
        return None
    outer, _, inner = path.partition(".")
    return claims[path] if path in claims else _claim(claims.get(outer), inner)
