from django.db import models
from django.utils import timezone


class Source(models.Model):
    """A saved way of reading one system's records."""

    name = models.SlugField(unique=True)
    reading = models.JSONField(default=dict, help_text="The fields of a `scoring.reading.Reading`.")
    drop = models.JSONField(default=list)
    mask = models.JSONField(default=list)
    encoding = models.TextField(default="", blank=True)
    rates = models.BinaryField(null=True)
    token_digest = models.TextField(null=True, unique=True)  # noqa: DJ001 - empty ones would collide
    quiet_hours = models.PositiveIntegerField(null=True, help_text="Null goes by its own rhythm, and 0 never warns.")
    changed = models.DateTimeField(default=timezone.now)

    refused = models.DateTimeField(null=True, help_text="Since when its deliveries have been unreadable.")
    refusal = models.TextField(default="", blank=True)

    def __str__(self) -> str:
        return self.name


class Feed(models.Model):
    """What a source has sent in one format. A switch's call records and its snapshots can fail apart."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="feeds", db_index=False)
    format = models.TextField()
    sees_calls_in_progress = models.BooleanField(default=False)
    received = models.DateTimeField()
    hours = models.JSONField(default=list, help_text="The recent hours, since 1970, in which it delivered.")
    columns = models.JSONField(default=dict, help_text="For each column, how many rows in a row have lacked it.")
    columns_changed = models.DateTimeField(null=True)
    change = models.TextField(default="", blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "format"], name="one_feed_a_format")]

    def __str__(self) -> str:
        return f"{self.format} from source {self.source_id}"
