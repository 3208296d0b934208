"""Each stream's log, and the work that flows from it."""

from datetime import timedelta

from django.db import models


class LogHead(models.Model):
    """The last position given out. Locking it orders commits, which a serial id would not."""

    stream = models.TextField(primary_key=True)
    position = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.stream} at {self.position}"


class LogEntry(models.Model):
    class Kind(models.TextChoices):
        RECORDS = "records"
        LABEL = "label"
        VERSION = "version"
        LISTS = "lists"
        WITHDRAWAL = "withdrawal"

    pk = models.CompositePrimaryKey("stream", "position")
    stream = models.TextField()
    position = models.BigIntegerField()
    kind = models.TextField(choices=Kind)
    subject = models.BigIntegerField(null=True, help_text="The id of the label, version or import.")
    payload = models.BinaryField(null=True)
    size = models.BigIntegerField(default=1, help_text="How many records wait until this entry is scored.")
    earliest = models.DateTimeField(null=True)
    latest = models.DateTimeField(null=True)
    backfill = models.BooleanField(default=False)
    clock = models.DateTimeField(null=True, help_text="For a label, the sequencer's clock when it took effect.")

    def __str__(self) -> str:
        return f"{self.stream} {self.position}: {self.kind}"


class Sequencer(models.Model):
    """How far a stream's log has been reconciled."""

    stream = models.TextField(primary_key=True)
    position = models.BigIntegerField(default=0)
    events = models.BigIntegerField(default=0)
    clock = models.DateTimeField(null=True, help_text="When the newest record was known.")
    version = models.ForeignKey("tuning.Version", models.PROTECT, null=True, related_name="+")
    calibrated_at = models.BigIntegerField(default=0, help_text="The count of events at the last recalibration.")
    longest_event = models.DurationField(default=timedelta, help_text="No stored event's records span more.")
    lists_token = models.UUIDField(null=True, help_text="New with each change to the lists.")

    def __str__(self) -> str:
        return f"{self.stream} at {self.position}"


class ShardBatch(models.Model):
    """Deltas that wait for their shard. One sequencer writes a stream's batches, so ids are in order."""

    stream = models.TextField()
    shard = models.SmallIntegerField()
    position = models.BigIntegerField(help_text="The first log position that these deltas come from.")
    version = models.ForeignKey("tuning.Version", models.PROTECT, related_name="+", db_index=False)
    replay = models.BooleanField(default=False)
    backfill = models.BooleanField(default=False)
    size = models.BigIntegerField()
    payload = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["stream", "shard", "id"], name="shard_batch_order")]

    def __str__(self) -> str:
        return f"{self.stream} shard {self.shard} at {self.position}"


class ReplayRequest(models.Model):
    """An account whose events in a span must be scored again. Requests for one account merge while they wait."""

    account_key = models.BigIntegerField(primary_key=True)
    stream = models.TextField()
    since = models.DateTimeField()
    until = models.DateTimeField()
    backfill = models.BooleanField()
    requested = models.DateTimeField()

    def __str__(self) -> str:
        return f"replay of {self.account_key}"


class FailedWork(models.Model):
    """Work that failed at every try, and was set aside so that the rest could go on."""

    stream = models.TextField()
    kind = models.TextField(help_text="That of its log entry, or `scoring` for an account's stored events.")
    size = models.BigIntegerField(default=1)
    backfill = models.BooleanField()
    cause = models.TextField(help_text="The error's type and place. Its message could quote a record.")
    time = models.DateTimeField(auto_now_add=True)

    position = models.BigIntegerField(null=True)
    subject = models.BigIntegerField(null=True)
    payload = models.BinaryField(null=True)

    account_key = models.BigIntegerField(null=True)
    since = models.DateTimeField(null=True)
    until = models.DateTimeField(null=True)

    SCORING = "scoring"

    def __str__(self) -> str:
        return f"{self.stream} {self.kind}: {self.cause}"
