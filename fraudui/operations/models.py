from django.db import models


class Heartbeat(models.Model):
    """The last beat to get through a queue. It proves the scheduler, the broker and a worker at once."""

    queue = models.TextField(primary_key=True)
    host = models.TextField()
    time = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.queue} on {self.host}"
