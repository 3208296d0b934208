from django.conf import settings
from django.db import models


class Job(models.Model):
    """Reading that a worker does: of an upload, or of an earlier import under other settings."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    name = models.TextField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    source = models.ForeignKey("ingest.Source", models.PROTECT, null=True, related_name="jobs")
    replaces = models.ForeignKey("store.Import", models.CASCADE, null=True, related_name="+")
    reading = models.JSONField()
    backfill = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    state = models.TextField(choices=State, default=State.WAITING, db_index=True)
    attempts = models.SmallIntegerField(default=0)
    error = models.TextField(default="", blank=True)
    imports = models.ManyToManyField("store.Import", related_name="+")

    def __str__(self) -> str:
        return self.name


class StagedFile(models.Model):
    """An upload's rows, masked and compressed, until they are imported."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="files")
    name = models.TextField()
    payload = models.BinaryField()

    def __str__(self) -> str:
        return self.name


class Provenance(models.Model):
    """What reading an import again needs besides its rows and settings. Most imports have none."""

    origin = models.OneToOneField("store.Import", models.CASCADE, primary_key=True, related_name="+")
    rates = models.BinaryField(null=True, help_text="A rate deck that was given for this import alone.")
    repeats = models.JSONField(default=dict, help_text="By row, how many equal rows its file had before this part.")
    successor = models.ForeignKey(
        "store.Import", models.SET_NULL, null=True, related_name="+", help_text="What it became when read again."
    )

    def __str__(self) -> str:
        return f"provenance of import {self.origin_id}"
