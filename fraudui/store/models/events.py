# ruff: noqa: DJ001 - a field that the source lacks is null, as it is in the engine's tables.
from django.db import models


class Event(models.Model):
    """One call, login or payment. A column for each field of each stream; `scoring.streams` says which apply.

    The table is partitioned by stream and month, so filter on `stream`, and on `time` where you can.
    Only the sequencer writes to it.
    """

    pk = models.CompositePrimaryKey("key", "time")
    stream = models.TextField()
    namespace = models.TextField()
    account_key = models.BigIntegerField()
    key = models.BigIntegerField()
    known = models.DateTimeField()
    ended = models.DateTimeField()
    parts = models.BinaryField()

    id = models.TextField(null=True)
    account = models.TextField()
    time = models.DateTimeField()
    updated = models.DateTimeField(null=True)
    customer = models.TextField(null=True)
    segment = models.TextField(null=True)
    status = models.TextField(null=True)
    currency = models.TextField(null=True)
    country = models.TextField(null=True)
    ip = models.TextField(null=True)
    extra = models.TextField(null=True)

    number = models.TextField(null=True)
    direction = models.TextField(null=True)
    duration = models.FloatField(null=True)
    cost = models.FloatField(null=True)
    origin = models.TextField(null=True)
    number_type = models.TextField(null=True)
    international = models.BooleanField(null=True)
    dear = models.BooleanField(null=True)
    estimated = models.BooleanField(null=True)

    asn = models.TextField(null=True)
    user_agent = models.TextField(null=True)
    device = models.TextField(null=True)
    browser = models.TextField(null=True)
    system = models.TextField(null=True)

    amount = models.FloatField(null=True)
    merchant = models.TextField(null=True)

    class Meta:
        managed = False

    def __str__(self) -> str:
        return f"{self.stream} event {self.key}"
