"""The Celery app. Messages only wake workers: PostgreSQL holds the work, and the sweep finds what was missed."""

import os
import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from celery import Celery
from celery.signals import celeryd_init, task_prerun
from django.conf import settings
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fraudui.settings")
# Django's checks would import every view into every worker.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

QUEUES = ("default", "slow")


def _schedules() -> Iterator[tuple[str, dict[str, Any]]]:
    """An app's `schedule.py` lists its periodic tasks in `EVERY`: each name, with its seconds and its queue."""
    for name in settings.INSTALLED_APPS:
        if name.startswith("fraudui.") and find_spec(f"{name}.schedule"):
            for task, (seconds, queue) in import_module(f"{name}.schedule").EVERY.items():
                # They expire, or they would pile up while no worker runs.
                yield task, {"task": task, "schedule": seconds, "options": {"queue": queue, "expires": 600}}


app = Celery("fraudui")
app.conf.update(
    broker_url=settings.BROKER_URL,
    # A sender gives up at once. A worker waits for the broker for ever, and starts afresh after losing it.
    # Acknowledgements are off: each one that a dying broker missed would take one of a worker's slots for good.
    broker_transport_options={
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_timeout": 5,
        "ack_emulation": False,
    },
    broker_connection_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    accept_content=["json"],
    task_serializer="json",
    task_ignore_result=True,
    task_default_queue="default",
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    # Celery would log a traceback in thousands of fragments.
    worker_redirect_stdouts=False,
    worker_enable_remote_control=False,
    # The default scheduler keeps a file, and one fixed interval needs no memory of past runs.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule=dict(_schedules()),
    # Celery would reconnect to PostgreSQL for every task; `check_connection` does so only where needed.
    CELERY_DB_REUSE_MAX=sys.maxsize,
)


@celeryd_init.connect
def load_tasks(**_: object) -> None:
    """Only in workers: the scheduler sends by name, and need not hold the scoring engine in memory."""
    app.autodiscover_tasks(force=True)


@task_prerun.connect
def check_connection(**_: object) -> None:
    close_old_connections()
