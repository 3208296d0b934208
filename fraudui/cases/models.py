from datetime import UTC, datetime

from django.conf import settings
from django.db import models
from django.db.models.functions import Coalesce
from django.utils import timezone

# Sort keys that are never null, so that a page can start from one.
DUE_OR_NEVER = Coalesce("due", models.Value(datetime(9000, 1, 1, tzinfo=UTC)))
DECIDED_OR_CREATED = Coalesce("decided", "created")


class Verdict(models.TextChoices):
    FRAUD = "fraud"
    LEGIT = "legit"
    INCONCLUSIVE = "inconclusive"


OPEN_OR_FRAUD = models.Q(state="open") | models.Q(verdict=Verdict.FRAUD)


class Case(models.Model):
    """An account to review, or a campaign: a link that touches many accounts.

    Its risk, reason and period are those of its strongest evidence. A campaign's reason counts its touches.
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
    signals = models.JSONField(default=list, help_text="The name of each thing that its evidence found wrong.")

    # What the queue shows of its events, so that the queue reads none.
    stake = models.FloatField(default=0, help_text="The money of the suspicious periods, in `currency` only.")
    currency = models.TextField(blank=True, default="")
    estimated = models.BooleanField(default=False, help_text="Some of the stake came from a rate deck.")
    sparkline = models.JSONField(default=list, help_text="Money, or else events, for each day up to `end`.")
    calls_up_until = models.DateTimeField(null=True, help_text="When its calls in progress expire, in event time.")
    accounts_touched = models.IntegerField(default=0)
    accounts_hit = models.IntegerField(default=0)
    summary_lag = models.IntegerField(
        null=True, help_text="For a case too large to sum up while it is scored, the changes that these figures lack."
    )

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    escalated = models.BooleanField(default=False)

    # In event time.
    opened = models.DateTimeField()
    start = models.DateTimeField(help_text="The suspicious period: the episode that holds the peak.")
    end = models.DateTimeField()
    episodes = models.JSONField(help_text="Each suspicious period, as start and end in microseconds since 1970.")
    quiet_until = models.DateTimeField(null=True, help_text="After `legit`, more of the same opens no case until then.")
    reopened_after = models.DateTimeField(null=True, help_text="The end of what an earlier `fraud` verdict labelled.")

    # By the wall clock.
    created = models.DateTimeField(auto_now_add=True)
    due = models.DateTimeField(null=True)
    decided = models.DateTimeField(null=True)
    snoozed_until = models.DateTimeField(null=True)
    containment_asked = models.DateTimeField(null=True)
    containment_done = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["account_key"], condition=models.Q(state="open"), name="one_open_case")
        ]
        indexes = [
            models.Index(fields=["state", "-risk", "id"], name="queue_order"),
            models.Index(fields=["state", "-stake", "id"], name="queue_by_stake"),
            models.Index(fields=["state", "-opened", "id"], name="queue_by_newest"),
            models.Index("state", DUE_OR_NEVER, "id", name="queue_by_due"),
            models.Index("state", DECIDED_OR_CREATED.desc(), "id", name="queue_by_decided"),
            models.Index(fields=["snoozed_until"], condition=models.Q(state="open"), name="snoozed_cases"),
            models.Index(fields=["id"], condition=models.Q(state="open", escalated=True), name="escalated_cases"),
            models.Index(fields=["id"], condition=models.Q(summary_lag__gt=0), name="lagging_summaries"),
            # For reports, most of which then read no case. Strangers' text stays out: it may not fit in an index.
            models.Index(
                fields=["decided"],
                include=["id", "stream", "verdict", "opened", "created", "due"],
                condition=models.Q(state="closed"),
                name="decided_cases",
            ),
        ]

    def __str__(self) -> str:
        return f"case {self.pk}"

    @property
    def is_open(self) -> bool:
        return self.state == Case.State.OPEN

    @property
    def is_snoozed(self) -> bool:
        return self.is_open and self.snoozed_until is not None and self.snoozed_until > timezone.now()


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
    scored_as_hit = models.BooleanField(null=True, help_text="Null for an event that only the run-up found.")

    def __str__(self) -> str:
        return f"event {self.key} of case {self.case_id}"


class Contact(models.Model):
    """A number, address, device or merchant of a case's suspicious events. Events have no index to find them by."""

    pk = models.CompositePrimaryKey("case", "field", "value")
    case = models.ForeignKey(Case, models.CASCADE, related_name="contacts", db_index=False)
    field = models.TextField()
    value = models.TextField()
    events = models.IntegerField()
    new = models.BooleanField(help_text="The account had not used it in the weeks before.")

    class Meta:
        indexes = [models.Index(fields=["value"], opclasses=["text_pattern_ops"], name="contact_value")]

    def __str__(self) -> str:
        return self.value


class CustomerAccount(models.Model):
    """Which customer an account belongs to, for accounts whose records name one."""

    account_key = models.BigIntegerField(primary_key=True)
    customer_key = models.BigIntegerField(db_index=True, help_text="A hash of `customer`.")
    stream = models.TextField()
    namespace = models.TextField(blank=True)
    account = models.TextField()
    customer = models.TextField()

    def __str__(self) -> str:
        return self.account


class SavedView(models.Model):
    """A name for a query string of the queue."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.TextField()
    query = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="one_view_a_name")]

    def __str__(self) -> str:
        return self.name


class HistoryEntry(models.Model):
    class Kind(models.TextChoices):
        OPENED = "opened"
        DECIDED = "decided"
        REVERSED = "reversed"
        REOPENED = "reopened"
        WITHDRAWN = "withdrawn"
        ASSIGNED = "assigned"
        ESCALATED = "escalated"
        SNOOZED = "snoozed"
        WOKEN = "woken"
        CONTAINMENT = "containment"
        NOTED = "noted"
        UNDONE = "undone"

    case = models.ForeignKey(Case, models.CASCADE, related_name="history")
    kind = models.TextField(choices=Kind)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    time = models.DateTimeField(auto_now_add=True)
    note = models.TextField(blank=True)
    details = models.JSONField(default=dict)
    change = models.UUIDField(null=True, db_index=True, help_text="Shared by the entries that are undone together.")

    class Meta:
        indexes = [
            models.Index(
                fields=["kind", "time"], condition=models.Q(kind__in=["decided", "reversed"]), name="verdicts_by_time"
            )
        ]

    def __str__(self) -> str:
        return f"case {self.case_id} {self.kind}"
