from django.conf import settings
from django.db import models

from scoring.version import DEFAULT_CUT


class Version(models.Model):
    """A scoring configuration. It acts from its place in the log on, and never changes once it has its reference."""

    stream = models.TextField()
    weights = models.JSONField(default=dict, help_text='Segment, then metric, to weight. "" is every other segment.')
    cut = models.FloatField(default=DEFAULT_CUT, help_text="The risk at which a case opens.")
    reference = models.JSONField(null=True, help_text="Fitted once everything before this version is scored.")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", help_text="Null for a recalibration."
    )
    position = models.BigIntegerField(null=True, help_text="Where in the log it began to act.")
    note = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"version {self.pk}"
