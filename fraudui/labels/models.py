from django.conf import settings
from django.db import models


class Label(models.Model):
    """What is known about an account's events that began from `start` to `end`, both included."""

    class Value(models.TextChoices):
        FRAUD = "fraud"
        LEGIT = "legit"

    stream = models.TextField()
    namespace = models.TextField(blank=True)
    account = models.TextField()
    account_key = models.BigIntegerField(db_index=True)
    label = models.TextField(choices=Value)
    kind = models.TextField(blank=True)
    start = models.DateTimeField()
    end = models.DateTimeField()
    known_at = models.DateTimeField()
    case = models.ForeignKey("cases.Case", models.PROTECT, null=True, related_name="labels")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    position = models.BigIntegerField(null=True, help_text="The log position from which scoring knows of it.")

    def __str__(self) -> str:
        return f"{self.label} label {self.pk}"
