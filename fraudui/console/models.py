from django.conf import settings
from django.db import models


class Run(models.Model):
    """A study of the stored past, done by a worker. Its result names accounts only by key, so erasure leaves none."""

    class Kind(models.TextChoices):
        """Each is a module of `studies`. A worker takes them in this order, those that a lead waits for first."""

        WHAT_IF = "what_if", "What-if"
        SEGMENTS = "segments", "Segment preview"
        SPOT_CHECKS = "spot_checks", "Audit sample"
        WEIGHTS = "weights", "Suggested weights"
        MINING = "mining", "Mined rules"
        TRAINING = "training", "Training"
        SHADOW = "shadow", "Shadow"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    stream = models.TextField()
    kind = models.TextField(choices=Kind)
    given = models.JSONField(default=dict)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", help_text="Null if it was scheduled."
    )
    state = models.TextField(choices=State, default=State.WAITING)
    attempts = models.IntegerField(default=0)
    stage = models.TextField(blank=True)
    progress = models.FloatField(default=0)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["stream", "kind", "-id"], name="run_newest")]

    def __str__(self) -> str:
        return f"{self.kind} run {self.pk}"

    @property
    def is_unfinished(self) -> bool:
        return self.state in (Run.State.WAITING, Run.State.RUNNING)

    @property
    def is_done(self) -> bool:
        return self.state == Run.State.DONE


class SpotRound(models.Model):
    """A random sample of a week's account-days that opened no case."""

    stream = models.TextField()
    first_day = models.DateField()
    last_day = models.DateField()
    sizes = models.JSONField(help_text="How many such account-days each band of risk had.")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"audit sample {self.pk}"


class SpotCheck(models.Model):
    round = models.ForeignKey(SpotRound, models.CASCADE, related_name="checks")
    account_key = models.BigIntegerField(db_index=True)
    day = models.DateField(help_text="In UTC.")
    band = models.SmallIntegerField()
    verdict = models.TextField(blank=True)
    label = models.ForeignKey("labels.Label", models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return f"spot check {self.pk}"


class LabelImport(models.Model):
    name = models.TextField()
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    counts = models.JSONField()
    warnings = models.JSONField(default=list)
    positions = models.JSONField(default=dict, help_text="For each stream, the first and last of its labels'.")
    withdrawn = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
