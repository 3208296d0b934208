from django.conf import settings
from django.db import models


class Import(models.Model):
    """One delivery of records: a file, a request's body, or what a watched file has gained."""

    class State(models.TextChoices):
        ACCEPTING = "accepting"
        ACCEPTED = "accepted"
        WITHDRAWN = "withdrawn"

    class Channel(models.TextChoices):
        COMMAND = "command"
        UPLOAD = "upload"
        API = "api", "API"
        WATCH = "watch"

    stream = models.TextField()
    name = models.TextField()
    channel = models.TextField(choices=Channel)
    source = models.ForeignKey("ingest.Source", models.PROTECT, null=True, related_name="imports")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    received = models.DateTimeField()
    backfill = models.BooleanField(default=False)
    state = models.TextField(choices=State, default=State.ACCEPTING)

    reading = models.JSONField()
    format = models.TextField()
    columns = models.JSONField()
    warnings = models.JSONField(default=list)
    sees_calls_in_progress = models.BooleanField(default=False)

    # rows = rejected + skipped + records, and each sequenced record is an event, merged or a duplicate.
    rows = models.BigIntegerField()
    rejected = models.BigIntegerField()
    skipped = models.BigIntegerField()
    events = models.BigIntegerField(default=0)
    merged = models.BigIntegerField(default=0)
    duplicates = models.BigIntegerField(default=0)
    late = models.BigIntegerField(default=0)

    earliest = models.DateTimeField(null=True)
    latest = models.DateTimeField(null=True)
    gaps = models.JSONField(default=list)
    first_position = models.BigIntegerField(null=True)
    last_position = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def records(self) -> int:
        return self.rows - self.rejected - self.skipped

    @property
    def sequenced(self) -> int:
        return self.events + self.merged + self.duplicates


class RawBlock(models.Model):
    """Consecutive rows of an import as the source wrote them, masked and compressed."""

    pk = models.CompositePrimaryKey("origin", "first_row")
    origin = models.ForeignKey(Import, models.CASCADE, related_name="blocks", db_index=False)
    first_row = models.BigIntegerField()
    payload = models.BinaryField()

    def __str__(self) -> str:
        return f"import {self.origin_id} from row {self.first_row}"


class Reject(models.Model):
    """A row that was set aside. Its cells are in the import's raw blocks."""

    pk = models.CompositePrimaryKey("origin", "row")
    origin = models.ForeignKey(Import, models.CASCADE, related_name="rejects", db_index=False)
    row = models.BigIntegerField()
    line = models.BigIntegerField()
    cause = models.TextField()

    def __str__(self) -> str:
        return f"line {self.line}: {self.cause}"
