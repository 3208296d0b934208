import socket

from celery import shared_task
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from fraudui.operations.models import Heartbeat
from fraudui.operations.retention import prune


@shared_task(name="operations.beat")
def beat(queue: str = "default") -> None:
    Heartbeat.objects.update_or_create(queue=queue, defaults={"host": socket.gethostname(), "time": timezone.now()})


@shared_task(name="operations.slow_beat")
def slow_beat() -> None:
    beat("slow")


@shared_task(name="operations.tidy")
def tidy() -> None:
    SessionStore.clear_expired()
    prune()
