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

    def __str__(self) -> str:
        return f"peak of {self.account_key} on day {self.day}"
