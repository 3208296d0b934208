from typing import Any

from django.db import connections

from fraudui.celery import app
from fraudui.stack.command import DatabaseCommand


class Command(DatabaseCommand):
    help = "Run only the scheduler, which has workers sweep for missed work. An install needs one."
    needs_broker = True

    def handle(self, **_: Any) -> None:
        connections.close_all()  # only the start-up needed one
        app.start(["--quiet", "beat"])
