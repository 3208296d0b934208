"""What the engine remembers between batches."""

from django.db import models


class Profile(models.Model):
    account_key = models.BigIntegerField(primary_key=True)
    state = models.BinaryField()

    def __str__(self) -> str:
        return f"profile of {self.account_key}"


class SegmentState(models.Model):
    """The cross-account state of one segment in one currency. Either is "" where records name none."""

    pk = models.CompositePrimaryKey("stream", "segment", "currency")
    stream = models.TextField()
    segment = models.TextField()
    currency = models.TextField()
    state = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.stream} segment {self.segment}"


class CrowdPart(models.Model):
    """A stream's links and reputations: a snapshot of them, or observations made since the part before."""

    stream = models.TextField()
    token = models.UUIDField(unique=True)
    format = models.SmallIntegerField(default=1, help_text="Of its payload, and of the stream's segment states.")
    is_snapshot = models.BooleanField()
    payload = models.BinaryField()

    def __str__(self) -> str:
        return f"part {self.pk} of the crowd of {self.stream}"


class Peak(models.Model):
    """An account-day's highest score. Reference ranks are fitted to these."""

    pk = models.CompositePrimaryKey("account_key", "day")
    account_key = models.BigIntegerField()
    day = models.IntegerField(help_text="UTC days since 1970.")
    stream = models.TextField()
    segment = models.TextField()
    score = models.FloatField()
    risk = models.FloatField()
    settled = models.BooleanField(help_text="Whether the account had enough history for every metric to count.")
    points = models.BinaryField(help_text="Each metric's part of the score before its segment's weight.")
    usual = models.BinaryField(
        db_default=b"", help_text="The account's baselines, which newcomers to its segment are held to."
    )
    habits = models.BinaryField(db_default=b"", help_text="Likewise, the shares of its events that have each habit.")
    # Each detector's highest, as `scoring.peaks` gives it.
    ratios = models.FloatField(db_default=-1)
    signature = models.FloatField(db_default=-1)
    shift = models.FloatField(db_default=-1)
    links = models.FloatField(db_default=-1)
    lists = models.FloatField(db_default=-1)
    patterns = models.FloatField(db_default=-1)
    xgboost = models.FloatField(db_default=-1)
    forest = models.FloatField(db_default=-1)

    class Meta:
        indexes = [models.Index(fields=["stream", "day"], name="peak_day")]

    def __str__(self) -> str:
        return f"peak of {self.account_key} on day {self.day}"
