from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone


class Topic(models.TextChoices):
    OPENED = "opened", "A case opens"
    SUSTAINED = "sustained", "A high risk is sustained"
    # One topic, so that nobody hears of a block and not of its unblock.
    VERDICT = "verdict", "A verdict is given or taken back"
    QUIET = "quiet", "A source goes quiet"
    REJECTS = "rejects", "Rejects spike, or a source's columns change"
    STALLED = "stalled", "Scoring stalls"


class Targets(models.QuerySet["Target"]):
    def current(self) -> "Targets":
        return self.filter(removed=False)

    def wanting(self, *topics: str) -> "Targets":
        return self.current().filter(topics__overlap=list(topics))


class Target(models.Model):
    """Where alerts go."""

    class Kind(models.TextChoices):
        PEOPLE = "people", "Mail or chat"
        WEBHOOK = "webhook", "Webhook"

    name = models.TextField()
    kind = models.TextField(choices=Kind)
    sealed_address = models.TextField()
    sealed_signing_secret = models.TextField(blank=True)
    service = models.TextField(help_text="All of the address that may be shown.")
    topics = ArrayField(models.TextField(choices=Topic))
    customer_data = models.BooleanField(default=False)
    sustained_risk = models.FloatField(default=99.99)
    sustained_minutes = models.IntegerField(default=15)
    paused = models.BooleanField(default=False)
    removed = models.BooleanField(default=False, help_text="The row stays: a verdict may be writing an alert for it.")
    created = models.DateTimeField(auto_now_add=True)

    failures = models.IntegerField(default=0, help_text="How many times in a row it could not be reached.")
    rests_until = models.DateTimeField(default=timezone.now)

    objects = Targets.as_manager()

    def __str__(self) -> str:
        return self.name


class Delivery(models.Model):
    """One alert on its way to one target. Ids give the order."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"

    target = models.ForeignKey(Target, models.PROTECT, related_name="deliveries", db_index=False)
    alert = models.UUIDField(help_text="The same for every target and every attempt.")
    type = models.TextField()
    subject = models.TextField(help_text="Alerts with the same subject, such as an account, keep their order.")
    case = models.ForeignKey("cases.Case", models.CASCADE, null=True, related_name="+")
    time = models.DateTimeField(default=timezone.now)
    data = models.JSONField(null=True, help_text="Null until the transaction that opened the case has ended.")
    customer_data = models.JSONField(default=dict)

    state = models.TextField(choices=State, default=State.WAITING)
    attempts = models.IntegerField(default=0)
    attempted = models.DateTimeField(null=True)
    next_attempt = models.DateTimeField(default=timezone.now)
    outcome = models.TextField(blank=True, help_text="Always in our own words, which cannot hold a secret.")

    class Meta:
        indexes = [
            models.Index(fields=["target", "state", "id"], name="delivery_order"),
            models.Index(fields=["subject", "target", "id"], name="delivery_by_subject"),
        ]

    def __str__(self) -> str:
        return f"delivery {self.pk}"


class OpenProblem(models.Model):
    """A problem that has been announced, and has not ended."""

    subject = models.TextField(primary_key=True)
    type = models.TextField()
    data = models.JSONField()

    def __str__(self) -> str:
        return self.subject


class Sighting(models.Model):
    """A position of a stream's log, and when it was first seen waiting to be scored."""

    pk = models.CompositePrimaryKey("stream", "position")
    stream = models.TextField()
    position = models.BigIntegerField()
    time = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.stream} at {self.position}"
