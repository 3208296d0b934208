import secrets

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from fraudui.users.models import Role, Token, User

# Lets secret scanners and people recognise a leaked token.
TOKEN_PREFIX = "fraudui_"


def add_user(name: str, role: str, password: str | None = None) -> User:
    """Raises ValidationError. A user with no password cannot sign in, but can hold tokens."""
    user = User(username=name, role=role)
    if password is not None:
        if role == Role.INGEST:
            raise ValidationError("An ingest user cannot sign in, so it takes no password. Give it a token.")
        if not password:
            raise ValidationError("The password is empty.")
        validate_password(password, user)
    user.set_password(password)
    user.full_clean()
    user.save()
    return user


def new_password() -> str:
    return secrets.token_urlsafe(15)


def issue_token(user: User, name: str = "") -> str:
    """Returns the secret, which cannot be read again."""
    secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
    Token.objects.create(user=user, name=name, digest=Token.digest_of(secret))
    return secret
