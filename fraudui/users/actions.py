"""`by` is who asked for the change; None is a command on the server."""

import secrets
from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.users.models import Role, Token, Tokens, User
from fraudui.users.throttling import forget_failures

LONGEST_TOKEN_DAYS = 3650


@transaction.atomic
def add_user(name: str, role: str, password: str | None = None, *, identity: str = "", by: User | None = None) -> User:
    """Raises ValidationError. A user with no password cannot sign in with one, but can hold tokens."""
    user = User(username=name, role=role, identity=identity)
    if password is not None:
        _check_password(user, password)
    user.set_password(password)
    user.full_clean()
    user.save()
    audit(by, "user.added", user, role=role)
    return user


def new_password() -> str:
    return secrets.token_urlsafe(15)


@transaction.atomic
def set_password(user: User, password: str, by: User | None) -> None:
    """Ends the user's sessions, which are tied to the password, and lifts any lock-out."""
    _check_password(user, password)
    user.set_password(password)
    user.save(update_fields=["password"])
    forget_failures(user)
    audit(by, "user.password_changed" if by == user else "user.password_reset", user)


@transaction.atomic
def set_role(user: User, role: str, by: User | None) -> None:
    _refuse_own(user, by)
    if role != user.role:
        audit(by, "user.role_changed", user, was=user.role, role=role)
        user.role = role
        user.save(update_fields=["role"])


@transaction.atomic
def set_active(user: User, active: bool, by: User | None) -> None:
    """Users are never deleted, since verdicts name them."""
    _refuse_own(user, by)
    if active != user.is_active:
        user.is_active = active
        user.save(update_fields=["is_active"])
        audit(by, "user.enabled" if active else "user.disabled", user)
    if not active:
        revoke_tokens(Token.objects.filter(user=user), by)


@transaction.atomic
def issue_token(
    user: User,
    name: str = "",
    *,
    scope: str = "",
    read_only: bool = False,
    days: int | None = None,
    by: User | None = None,
) -> str:
    """Returns the secret, which cannot be read again."""
    if scope and not user.acts_as(scope):
        raise ValidationError(f"{user} cannot act as {scope}, so neither can their token.")
    if days is not None and not 1 <= days <= LONGEST_TOKEN_DAYS:
        raise ValidationError(f"A token lasts from 1 to {LONGEST_TOKEN_DAYS} days, or has no end.")
    expires = timezone.now() + timedelta(days=days) if days else None
    token, secret = Token.objects.generate(user=user, name=name, scope=scope, read_only=read_only, expires=expires)
    audit(by, "token.issued", user, token=token.pk, name=name, scope=scope or user.role, read_only=read_only, days=days)
    return secret


@transaction.atomic
def revoke_tokens(tokens: Tokens, by: User | None) -> None:
    for token in tokens.usable().select_related("user"):
        token.revoked = timezone.now()
        token.save(update_fields=["revoked"])
        audit(by, "token.revoked", token.user, token=token.pk, name=token.name)


def _check_password(user: User, password: str) -> None:
    if user.role == Role.INGEST:
        raise ValidationError("An ingest user cannot sign in, so it takes no password. Give it a token.")
    if user.identity:
        raise ValidationError(f"{user} uses single sign-on, and has no password here.")
    if not password:
        raise ValidationError("The password is empty.")
    validate_password(password, user)


def _refuse_own(user: User, by: User | None) -> None:
    """So that the last administrator cannot shut everyone out."""
    if user == by:
        raise ValidationError("Ask another administrator to change your own access.")
