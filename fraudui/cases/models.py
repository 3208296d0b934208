from django.conf import settings
from django.db import models


class Verdict(models.TextChoices):
    FRAUD = "fraud"
    LEGIT = "legit"
    INCONCLUSIVE = "inconclusive"


class Case(models.Model):
    """An account to review, or a campaign: a link that touches many accounts.

    Its risk, reason and period are those of its strongest evidence.
    """

    class State(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"
        WITHDRAWN = "withdrawn"

    stream = models.TextField()
    namespace = models.TextField(blank=True)
    link = models.TextField(blank=True, help_text="For a campaign, the kind of link, such as `range` or `merchant`.")
    account = models.TextField(help_text="For a campaign, the link's value.")
    account_key = models.BigIntegerField(db_index=True)
    customer = models.TextField(blank=True)
    segment = models.TextField(blank=True)

    state = models.TextField(choices=State, default=State.OPEN)
    verdict = models.TextField(choices=Verdict, blank=True)
    risk = models.FloatField()
    score = models.FloatField()
    reason = models.TextField()
    detector = models.TextField(default="ratios", help_text="The one with the largest share of the risk.")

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


class Touch(models.Model):
    """An event of a campaign."""

    pk = models.CompositePrimaryKey("case", "key", "time")
    case = models.ForeignKey(Case, models.CASCADE, related_name="touches", db_index=False)
    key = models.BigIntegerField()
    time = models.DateTimeField()
    account_key = models.BigIntegerField(db_index=True)
    namespace = models.TextField(blank=True)
    account = models.TextField()
    hit = models.BooleanField(help_text="The account called back, was entered or paid. If not, it was only targeted.")

    def __str__(self) -> str:
        return f"event {self.key} of case {self.case_id}"


class HistoryEntry(models.Model):
    class Kind(models.TextChoices):
        OPENED = "opened"
        DECIDED = "decided"
        REVERSED = "reversed"
        REOPENED = "reopened"
        WITHDRAWN = "withdrawn"

    case = models.ForeignKey(Case, models.CASCADE, related_name="history")
    kind = models.TextField(choices=Kind)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    time = models.DateTimeField(auto_now_add=True)
    note = models.TextField(blank=True)
    details = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"case {self.case_id} {self.kind}"
