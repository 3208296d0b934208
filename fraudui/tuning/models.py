from typing import TYPE_CHECKING

from django.conf import settings as project
from django.db import models

# The engine is imported late, so that a command that scores nothing does not wait for Numba.
if TYPE_CHECKING:
    from scoring.configuration import Configuration
    from scoring.version import Settings


class TrainedModel(models.Model):
    """What one run of training made. It scores nothing until a version names it."""

    stream = models.TextField()
    payload = models.BinaryField(help_text="A `scoring.models.Models`.")
    facts = models.JSONField(default=dict, help_text="Its label counts, features and figures.")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"model {self.pk}"


class Version(models.Model):
    """A scoring configuration. It acts from its place in the log on, and never changes once it has its reference."""

    stream = models.TextField()
    settings = models.JSONField(default=dict, help_text="A `scoring.version.Settings`.")
    model = models.ForeignKey(TrainedModel, models.PROTECT, null=True, related_name="versions")
    reference = models.JSONField(null=True, help_text="Fitted once everything before this version is scored.")
    author = models.ForeignKey(
        project.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", help_text="Null for a recalibration."
    )
    position = models.BigIntegerField(null=True, help_text="Where in the log it began to act.")
    note = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"version {self.pk}"

    @property
    def chosen(self) -> "Settings":
        from scoring.version import Settings

        return Settings.from_json(self.settings)

    def configuration(self) -> "Configuration":
        from scoring.configuration import Configuration, Reference
        from scoring.models import Models

        trained = Models.from_bytes(bytes(self.model.payload)) if self.model else Models()
        return Configuration(self.chosen, Reference.from_json(self.reference or {}), trained)
