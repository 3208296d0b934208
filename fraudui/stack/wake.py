"""Telling workers that there is work. A message may be lost: the sweep finds the work anyway."""

import time

from django.conf import settings

from fraudui.stack import places

PAUSE_SECONDS = 5
_paused_until = 0.0


def wake(task_name: str, *args: object, queue: str = "default") -> None:
    global _paused_until
    if settings.EMBEDDED_BROKER and not (settings.HOME / places.VALKEY_SOCKET).exists():
        return
    if time.monotonic() < _paused_until:
        return
    # Imported late, so that a command with nobody to wake does not load Celery.
    from kombu.exceptions import OperationalError
    from redis import RedisError

    from fraudui.celery import app

    try:
        app.send_task(task_name, args, queue=queue, retry=False)
    except (OperationalError, RedisError, OSError):
        # A silent host costs a timeout for each attempt, so do not pay it on every request.
        _paused_until = time.monotonic() + PAUSE_SECONDS
