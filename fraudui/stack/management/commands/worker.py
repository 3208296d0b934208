import os
import warnings
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from celery.exceptions import SecurityWarning
from django.db import connections

from fraudui.celery import QUEUES, app
from fraudui.stack.command import DatabaseCommand
from fraudui.stack.kernels import ensure_compiled
from fraudui.stack.options import add_processes

NICENESS = 10


class Command(DatabaseCommand):
    help = "Run a Celery worker. For more throughput, run more of them, on any host."
    needs_broker = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, help="take only this queue (default: both)")
        add_processes(parser)

    def handle(self, *, queue: str | None, processes: int, **_: Any) -> None:
        ensure_compiled()
        if queue == "slow":
            _give_way()
        # Celery warns root about pickled messages; only JSON is accepted.
        warnings.simplefilter("ignore", SecurityWarning)
        connections.close_all()  # a connection cannot be shared with forks
        options = [f"--queues={queue or ','.join(QUEUES)}", f"--concurrency={processes}"]
        app.start(["--quiet", "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"])


def _give_way() -> None:
    os.nice(NICENESS)
    # Linux may share the processor between sessions first, and heed a process's niceness only within its own.
    if os.getsid(0) == os.getpid():
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text(str(NICENESS))
