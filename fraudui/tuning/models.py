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
    changes = models.JSONField(default=list, help_text="What differs from the version before: name, before and after.")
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


class Draft(models.Model):
    """The edits that a stream's leads have not published. They lie over whichever version is newest."""

    stream = models.TextField(primary_key=True)
    changes = models.JSONField(default=dict, help_text="Fields of a `Settings`, and perhaps `model_id`.")

    def __str__(self) -> str:
        return f"draft for {self.stream}"


class Shadow(models.Model):
    """A configuration that is scored beside the live one, and opens no case."""

    stream = models.TextField(primary_key=True)
    settings = models.JSONField()
    model = models.ForeignKey(TrainedModel, models.PROTECT, null=True, related_name="+")
    since = models.DateTimeField(help_text="The stream's clock when it began.")
    author = models.ForeignKey(project.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    note = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"shadow for {self.stream}"
