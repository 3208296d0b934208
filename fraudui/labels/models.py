from django.conf import settings
from django.db import models


class Labels(models.QuerySet["Label"]):
    def standing(self) -> "Labels":
        return self.filter(retracted_position__isnull=True)


class Label(models.Model):
    """What is known about an account's events that began from `start` to `end`, both included."""

    class Value(models.TextChoices):
        FRAUD = "fraud"
        LEGIT = "legit"
        NONPAYMENT = "nonpayment"

    class Source(models.TextChoices):
        CASE = "case"
        REPORT = "report"
        FILE = "file"
        AUDIT = "audit"

    class Holder(models.TextChoices):
        COMPROMISED = "compromised"
        FRAUDULENT = "fraudulent"

    stream = models.TextField()
    namespace = models.TextField(blank=True)
    account = models.TextField()
    account_key = models.BigIntegerField(db_index=True)
    label = models.TextField(choices=Value)
    source = models.TextField(choices=Source, default=Source.CASE)
    kind = models.TextField(blank=True)
    holder = models.TextField(choices=Holder, blank=True, help_text="Whether the account was a victim or the culprit.")
    loss = models.FloatField(null=True)
    currency = models.TextField(blank=True)
    event_id = models.TextField(blank=True, help_text="Where it is about one event, which began at `start`.")
    start = models.DateTimeField()
    end = models.DateTimeField()
    known_at = models.DateTimeField()
    case = models.ForeignKey("cases.Case", models.PROTECT, null=True, related_name="labels")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    position = models.BigIntegerField(null=True, help_text="The log position from which scoring knows of it.")
    retracted_position = models.BigIntegerField(null=True, help_text="The position from which it no longer holds.")

    objects = Labels.as_manager()

    class Meta:
        indexes = [models.Index(fields=["known_at"], name="label_known_at")]

    def __str__(self) -> str:
        return f"{self.label} label {self.pk}"
