import os
import sys
import time
import warnings
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from celery.exceptions import SecurityWarning
from celery.signals import worker_shutting_down
from django.db import OperationalError, connection, connections
from kombu.exceptions import OperationalError as BrokerError

from fraudui.celery import QUEUES, app
from fraudui.stack.command import DatabaseCommand
from fraudui.stack.kernels import ensure_compiled
from fraudui.stack.options import add_processes
from fraudui.stack.priority import give_way


class Command(DatabaseCommand):
    help = "Run a Celery worker. For more throughput, run more of them, on any host."
    needs_broker = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", choices=QUEUES, help="take only this queue (default: both)")
        add_processes(parser)

    def handle(self, *, queue: str | None, processes: int, **_: Any) -> None:
        ensure_compiled()
        if queue == "slow":
            give_way()
        # Celery warns root about pickled messages; only JSON is accepted.
        warnings.simplefilter("ignore", SecurityWarning)
        connections.close_all()  # a connection cannot be shared with forks
        options = [f"--queues={queue or ','.join(QUEUES)}", f"--concurrency={processes}"]
        asked_to_stop = []
        worker_shutting_down.connect(lambda **_: asked_to_stop.append(True), weak=False)
        app.start(["--quiet", "worker", *options, "--without-gossip", "--without-mingle", "--without-heartbeat"])
        # It lost its broker. Celery can reconnect, but its pool then sometimes never takes another task.
        while not asked_to_stop:
            # Started without the servers, it would end, or launch embedded ones at its own low priority.
            with suppress(OperationalError, BrokerError), app.connection_for_read() as broker:
                broker.ensure_connection(max_retries=0)
                connection.ensure_connection()
                os.execv(sys.executable, sys.orig_argv)
            time.sleep(1)
