"""A real install in a home of its own: `fraudui serve`, with its embedded PostgreSQL and Valkey."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import psutil
import psycopg

from fraudui.stack import places

USER, PASSWORD = "benchmark", "only for this benchmark"
PATIENCE_SECONDS = 180
KEPT_SETTINGS = {"FRAUDUI_CACHE", "FRAUDUI_CONDA_CHANNEL", "FRAUDUI_SERVERS", "FRAUDUI_SERVICE_USER"}
T = TypeVar("T")


def wait_for(what: str, probe: Callable[[], T | None], pause: float = 0.1) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {PATIENCE_SECONDS} s for {what}.")
        time.sleep(pause)
    return result


@dataclass(frozen=True)
class Install:
    home: Path
    url: str
    token: str
    supervisor: psutil.Process

    def query(self, text: str, *parameters: object) -> list[tuple[Any, ...]]:
        """Waits for a database that is restarting."""

        def attempt() -> list[list[tuple[Any, ...]]] | None:
            with suppress(psycopg.OperationalError), psycopg.connect(places.database_url(self.home)) as database:
                return [database.execute(text.encode(), parameters or None).fetchall()]
            return None

        return wait_for("the database", attempt)[0]

    def process(self, role: str) -> psutil.Process:
        """Only ever a descendant of our own `serve`, so nothing else on the machine can be signalled."""

        def find() -> psutil.Process | None:
            pid = (self.home / "run" / f"{role}.pid").read_text()
            with suppress(psutil.NoSuchProcess):
                alive = (
                    child
                    for child in self.supervisor.children(recursive=True)
                    if child.status() != psutil.STATUS_ZOMBIE
                )
                return next((child for child in alive if str(child.pid) == pid), None)
            return None

        return wait_for(f"the {role} to run", find)


@contextmanager
def serving(home: Path, settings: dict[str, str]) -> Iterator[Install]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    ours = {"FRAUDUI_HOME": str(home)} | settings
    environment = ours | {name: value for name, value in os.environ.items() if _is_passed_on(name)}
    program = [sys.executable, "-m", "fraudui"]

    def run(*arguments: str) -> str:
        options: dict[str, Any] = {"env": environment, "input": PASSWORD, "text": True, "stderr": log}
        return subprocess.check_output([*program, *arguments], **options).strip()

    command = [*program, "serve", f"--port={port}"]
    with (
        home.with_suffix(".log").open("w") as log,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log) as server,
    ):
        try:
            if not (server.stdout and server.stdout.readline()):
                raise RuntimeError(f"fraudui did not start. See {log.name}.")
            run("user", "add", USER, "--role=admin", "--password-stdin")
            yield Install(home, f"http://127.0.0.1:{port}", run("token", USER), psutil.Process(server.pid))
        finally:
            server.terminate()


def _is_passed_on(name: str) -> bool:
    """No setting may lead the faults to a real database or broker."""
    return name in KEPT_SETTINGS or not name.startswith(("FRAUDUI_", "DATABASE_URL", "BROKER_URL"))
