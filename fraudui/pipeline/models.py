from django.db import models


class Attempt(models.Model):
    """Who last began a step of a shard or sequencer. The table is unlogged, so writing it never waits for the disk."""

    pk = models.CompositePrimaryKey("stream", "part")
    stream = models.TextField()
    part = models.SmallIntegerField()
    session = models.IntegerField(null=True, help_text="PostgreSQL's process id. Null once the step has ended.")
    deaths = models.IntegerField(help_text="How many steps in a row never ended.")

    def __str__(self) -> str:
        return f"{self.stream} part {self.part}"
