"""The embedded database. Its socket is inside its private data directory, which is why it needs no password."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import psutil
from django.conf import settings
from psycopg import pq

from fraudui.stack import binaries, places
from fraudui.stack.server import Server
from fraudui.stack.unprivileged import handed_over

# Written once, when the database is created; after that the file is the operator's. Durability is left alone.
TUNING = """
# Set by fraudui
max_connections = 200
shared_buffers = {shared_buffers}MB
work_mem = 32MB
maintenance_work_mem = 256MB
max_wal_size = 4GB                  # bulk imports would otherwise checkpoint all the time
checkpoint_timeout = 15min
max_locks_per_transaction = 256     # one for each partition and index touched
random_page_cost = 1.1
jit = off                           # compiling takes longer than the queries it would speed up
timezone = 'UTC'
log_timezone = 'UTC'
log_checkpoints = off
log_min_error_statement = panic     # statements and error details can hold customers' data
log_error_verbosity = terse
"""
# The caller's PG* variables describe some other server, and on macOS PostgreSQL needs a valid locale to start.
ENVIRONMENT = {"PATH": os.defpath, "LC_ALL": "C"}


class Postgres(Server):
    def __init__(self) -> None:
        # SIGINT is the fast shutdown: it ends sessions, then writes a checkpoint.
        super().__init__("postgres", signal.SIGINT, patience=600)

    @property
    def data(self) -> Path:
        return (settings.HOME / places.POSTGRES_SOCKET).parent

    def launch(self) -> None:
        if self.data.exists():
            programs = binaries.postgres(int((self.data / "PG_VERSION").read_text()))
        else:
            programs = binaries.postgres(None)
            self._create(programs)
        # We know that the last server is gone. PostgreSQL only compares pids, and a zombie or a reboot misleads it.
        for stale in (self.data / "postmaster.pid", settings.HOME / f"{places.POSTGRES_SOCKET}.lock"):
            stale.unlink(missing_ok=True)
        # "-k ." puts the socket in the data directory, however long its path is.
        private = ["-h", "", "-p", "5432", "-k", ".", "-c", "unix_socket_permissions=0700"]
        with handed_over(self.data) as (path, as_owner), self.open_log() as log:
            command: list[str | Path] = [programs / "postgres", "-D", path, *private]
            self.start(command, cwd="/", env=ENVIRONMENT, stdout=log, stderr=log, **as_owner)

    def answers(self) -> bool:
        return pq.PGconn.ping(places.database_url(settings.HOME).encode()) == pq.Ping.OK

    def _create(self, programs: Path) -> None:
        """Builds the directory under another name, so an interrupted first start leaves no half a database."""
        draft = self.data.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        with handed_over(places.make_private(draft)) as (path, as_owner), self.open_log() as log:

            def run(program: str, *arguments: str, script: str = "") -> None:
                options = {"cwd": "/", "env": ENVIRONMENT, "stdout": log, "stderr": log, **as_owner}
                if subprocess.run([programs / program, *arguments], input=script.encode(), **options).returncode:
                    raise self.failure()

            run("initdb", "-D", path, "-U", places.DATABASE_USER, "--auth=trust", "--encoding=UTF8", "--locale=C")
            run("postgres", "--single", "-D", path, "postgres", script=f"CREATE DATABASE {places.DATABASE_NAME}\n")
        with (draft / "postgresql.conf").open("a") as configuration:
            configuration.write(TUNING.format(shared_buffers=min(psutil.virtual_memory().total // 2**20 // 8, 2048)))
        draft.rename(self.data)
