"""PostgreSQL's own programs, aimed at our database."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import connection

from fraudui.stack import binaries


def server_major() -> int:
    connection.ensure_connection()
    return connection.connection.info.server_version // 10_000


def find(program: str) -> Path:
    with suppress(CommandError):
        return binaries.postgres(server_major()) / program
    if found := shutil.which(program):
        return Path(found)
    raise CommandError(f"{program} is not on this machine. Install PostgreSQL {server_major()}'s client programs.")


@contextmanager
def running(program: Path, *arguments: str, **pipes: Any) -> Iterator[subprocess.Popen[bytes]]:
    info = connection.connection.info
    # The password goes in the environment, since any user of the machine can read a command line.
    environment = os.environ | ({"PGPASSWORD": info.password} if info.password else {})
    command: list[str | Path] = [program, "--no-password", "--dbname", info.dsn, *arguments]
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        with suppress(BrokenPipeError), subprocess.Popen(command, env=environment, stderr=errors, **pipes) as process:
            yield process
        if process.wait():
            errors.seek(0)
            # Later lines can quote a row.
            raise CommandError(errors.readline().strip() or f"{program.name} was stopped.")
