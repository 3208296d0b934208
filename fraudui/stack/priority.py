"""Long work runs at a low priority, so that live scoring and pages pass it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from django.db.backends.signals import connection_created

NICENESS = 10


def give_way() -> None:
    """For this process, its children and their database sessions."""
    _lower(psutil.Process())
    connection_created.connect(_lower_session)


def _lower_session(connection: Any, **_: Any) -> None:
    session = connection.connection
    session.execute("SET max_parallel_workers_per_gather = 0")
    # A server on a Unix socket, as the embedded one is, shares this machine's cores.
    with suppress(psutil.Error):
        if (
            session.info.host.startswith("/")
            and (backend := psutil.Process(session.info.backend_pid)).name() == "postgres"
        ):
            _lower(backend)


def _lower(process: psutil.Process) -> None:
    process.nice(max(process.nice(), NICENESS))
    # Linux may share the processor between sessions first, and heed a process's niceness only within its own.
    with suppress(OSError):
        if os.getsid(process.pid) == process.pid:
            Path(f"/proc/{process.pid}/autogroup").write_text(str(NICENESS))
