import hashlib
import secrets
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

# Lets secret scanners and people recognise a leaked token.
TOKEN_PREFIX = "fraudui_"


class Role(models.TextChoices):
    ANALYST = "analyst"
    LEAD = "lead"
    ADMIN = "admin"
    INGEST = "ingest"


ACTS_AS: dict[str, set[Role]] = {
    Role.INGEST: {Role.INGEST},
    Role.ANALYST: {Role.ANALYST},
    Role.LEAD: {Role.ANALYST, Role.LEAD},
    Role.ADMIN: set(Role),
}


class User(AbstractUser):
    role = models.TextField(choices=Role)
    identity = models.TextField(blank=True, default="", help_text="Under single sign-on, the issuer and its subject.")

    scope = ""
    """For the length of a request, the role that its token is limited to."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["identity"], condition=~models.Q(identity=""), name="one_user_an_identity")
        ]

    def acts_as(self, *roles: str) -> bool:
        """Whether the user may do what any one of these roles may."""
        allowed = ACTS_AS.get(self.role, set()) & ACTS_AS.get(self.scope or self.role, set())
        return not allowed.isdisjoint(roles)

    @property
    def is_lead(self) -> bool:
        return self.acts_as(Role.LEAD)

    @property
    def is_admin(self) -> bool:
        return self.acts_as(Role.ADMIN)

    @property
    def uses_password(self) -> bool:
        return not self.identity and self.role != Role.INGEST


class Tokens(models.QuerySet["Token"]):
    def usable(self) -> "Tokens":
        return self.filter(revoked=None).exclude(expires__lte=timezone.now())

    def generate(self, **fields: Any) -> tuple["Token", str]:
        secret = TOKEN_PREFIX + secrets.token_urlsafe(32)
        return self.create(digest=Token.digest_of(secret), **fields), secret


class Token(models.Model):
    """An API token. Only its digest is kept, so a copy of the database opens nothing."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.TextField(blank=True)
    digest = models.TextField(unique=True)
    scope = models.TextField(choices=Role, blank=True, default="", help_text="It never does more than its user may.")
    read_only = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True)
    revoked = models.DateTimeField(null=True)
    last_used = models.DateTimeField(null=True, help_text="To the hour.")

    objects = Tokens.as_manager()

    def __str__(self) -> str:
        return self.name or f"token {self.pk}"

    @staticmethod
    def digest_of(secret: str) -> str:
        # A token is 256 random bits, so a slow hash would add nothing but latency to each request.
        return hashlib.sha256(secret.encode()).hexdigest()
