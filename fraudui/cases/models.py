from django.conf import settings
from django.db import models


class Verdict(models.TextChoices):
    FRAUD = "fraud"
    LEGIT = "legit"
    INCONCLUSIVE = "inconclusive"


class Case(models.Model):
    """An account to review. Its risk, reason and period are those of its strongest evidence."""

    class State(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"
        WITHDRAWN = "withdrawn"

    stream = models.TextField()
    namespace = models.TextField(blank=True)
    account = models.TextField()
    account_key = models.BigIntegerField(db_index=True)
    customer = models.TextField(blank=True)
    segment = models.TextField(blank=True)

    state = models.TextField(choices=State, default=State.OPEN)
    verdict = models.TextField(choices=Verdict, blank=True)
    risk = models.FloatField()
    score = models.FloatField()
    reason = models.TextField()

    # In event time.
    opened = models.DateTimeField()
    start = models.DateTimeField(help_text="The suspicious period: the episode that holds the peak.")
    end = models.DateTimeField()
    episodes = models.JSONField(help_text="Each suspicious period, as start and end in microseconds since 1970.")

    # By the wall clock.
    created = models.DateTimeField(auto_now_add=True)
    due = models.DateTimeField(null=True)
    decided = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["account_key"], condition=models.Q(state="open"), name="one_open_case")
        ]
        indexes = [models.Index(fields=["state", "-risk", "id"], name="queue_order")]

    def __str__(self) -> str:
        return f"case {self.pk}"


class Evidence(models.Model):
    """The numbers behind a risk: those that opened the case, then each new peak. Never rewritten."""

    case = models.ForeignKey(Case, models.CASCADE, related_name="evidence")
    version = models.ForeignKey("tuning.Version", models.PROTECT, related_name="+")
    time = models.DateTimeField()
    risk = models.FloatField()
    breakdown = models.JSONField(help_text="A `scoring.breakdown.Breakdown`.")

    def __str__(self) -> str:
        return f"evidence {self.pk}"


class HistoryEntry(models.Model):
    class Kind(models.TextChoices):
        OPENED = "opened"
        DECIDED = "decided"
        WITHDRAWN = "withdrawn"

    case = models.ForeignKey(Case, models.CASCADE, related_name="history")
    kind = models.TextField(choices=Kind)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    time = models.DateTimeField(auto_now_add=True)
    note = models.TextField(blank=True)
    details = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"case {self.case_id} {self.kind}"
