import hashlib

from django.contrib.auth.models import AbstractUser
from django.db import models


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

    def acts_as(self, *roles: str) -> bool:
        """Whether the user may do what any one of these roles may."""
        return not ACTS_AS.get(self.role, set()).isdisjoint(roles)

    @property
    def is_lead(self) -> bool:
        return self.acts_as(Role.LEAD)


class Token(models.Model):
    """An API token. Only its digest is kept, so a copy of the database opens nothing."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.TextField(blank=True)
    digest = models.TextField(unique=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name or f"token {self.pk}"

    @staticmethod
    def digest_of(secret: str) -> str:
        # A token is 256 random bits, so a slow hash would add nothing but latency to each request.
        return hashlib.sha256(secret.encode()).hexdigest()
