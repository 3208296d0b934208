"""One database, and the product's commands on it."""

import os
import socket
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import psycopg
import pyarrow as pa
from django.core.management import call_command
from django.db import connection

from benchmarks.speed.client import Client
from benchmarks.speed.processes import Process, running, seconds, wait_until, within_patience
from fraudui.pipeline.waiting import helping
from fraudui.stack.schema import migrate_if_needed
from fraudui.store.queries import stream_status
from fraudui.users.actions import issue_token
from fraudui.users.models import Role, User
from scoring.streams import STREAMS


@dataclass(frozen=True)
class Installation:
    url: str
    """Empty, like `broker`, for servers that each command starts for itself."""
    broker: str
    directory: Path

    @property
    def name(self) -> str:
        return urlsplit(self.url).path.lstrip("/")

    @property
    def log(self) -> Path:
        return self.directory / "commands.log"

    def connect(self) -> psycopg.Connection[Any]:
        return psycopg.connect(self.url, autocommit=True)

    def sql(self, query: str, parameters: Sequence[object] | None = None) -> list[tuple[Any, ...]]:
        with self.connect() as session:
            cursor = session.execute(query, parameters)
            return cursor.fetchall() if cursor.description is not None else []

    def value(self, query: str, parameters: Sequence[object] | None = None) -> Any:
        return self.sql(query, parameters)[0][0]

    def clock(self) -> datetime:
        return self.value("SELECT clock FROM store_sequencer WHERE stream = 'calls'")

    def events(self) -> int:
        return int(self.value("SELECT coalesce(sum(events), 0) FROM store_sequencer"))

    @contextmanager
    def gaining(self, records: pa.Table) -> Iterator[None]:
        """Checks that the block stores them all. A rate would mean nothing if some were set aside."""
        expected = self.events() + len(records["id"].unique())
        yield
        if self.events() != expected:
            raise RuntimeError(f"There should be {expected:,} events, and there are {self.events():,}.")

    def cases(self) -> int:
        return self.value("SELECT count(*) FROM cases_case")

    def database(self, name: str) -> "Installation":
        return replace(self, url=urlsplit(self.url)._replace(path=f"/{name}").geturl())

    def has_database(self, name: str) -> bool:
        return bool(self.sql("SELECT FROM pg_database WHERE datname = %s", [name]))

    def new_database(self, name: str, like: "Installation | None" = None) -> "Installation":
        self.sql(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        self.sql(f"CREATE DATABASE {name} TEMPLATE {like.name if like else 'template0'} STRATEGY file_copy")
        with self.database(name).in_process():
            migrate_if_needed()
        return self.database(name)

    @contextmanager
    def in_process(self) -> Iterator[None]:
        """Points Django in this process at the database. The block's output goes to the log."""
        parsed = dict(dj_database_url.parse(self.url))
        connection.close()
        connection.settings_dict.update({name: parsed[name] for name in ("NAME", "USER", "PASSWORD", "HOST", "PORT")})
        try:
            with self.log.open("a") as log, redirect_stderr(log), redirect_stdout(log):
                yield
        finally:
            connection.close()

    def call(self, *arguments: object) -> None:
        """A command without the start of a process. It returns once everything is scored."""
        with self.in_process(), within_patience(f"fraudui {arguments[0]}"):
            call_command(*map(str, arguments))
            with helping(STREAMS["calls"]) as waiter:
                waiter.finish()

    def rate(self, records: pa.Table, work: Callable[[], object]) -> float:
        """Records a second."""
        with self.gaining(records):
            return len(records) / seconds(work)

    @contextmanager
    def start(self, *arguments: object, within: Sequence[str] = ()) -> Iterator[Process]:
        """`within` is a command that runs the rest, as on another host."""
        places = {"DATABASE_URL": self.url, "BROKER_URL": self.broker, "FRAUDUI_HOME": str(self.directory / "home")}
        command = [*within, sys.executable, "-m", "fraudui", *map(str, arguments)]
        with self.log.open("a") as log, running(command, env=os.environ | places, stdout=log, stderr=log) as process:
            yield process

    def run(self, *arguments: object) -> None:
        with self.start(*arguments) as process:
            wait_until(lambda: self.has_ended(process), f"fraudui {arguments[0]}", pause=0.01)

    def has_ended(self, process: Process) -> bool:
        if process.poll():
            raise RuntimeError(f"{process.args!r} failed. The log ends:\n{self.log.read_text()[-2000:]}")
        return process.returncode == 0

    def serving(self) -> AbstractContextManager[Client]:
        return self.listening("serve")

    @contextmanager
    def listening(self, command: str, host: str = "127.0.0.1", within: Sequence[str] = ()) -> Iterator[Client]:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        with self.in_process():
            client = Client(host, port, {"Authorization": f"Bearer {issue_token(user_named('lead'), 'benchmark')}"})
        with self.start(command, f"--host={host}", f"--port={port}", within=within) as process:
            wait_until(lambda: self.has_ended(process) or client.answers(), "the web server")
            yield client

    def wait_until_scored(self) -> None:
        with self.in_process():
            wait_until(is_scored, "the workers to score everything")


def is_scored() -> bool:
    return not any(counts["pending"] for counts in stream_status().values())


def user_named(name: str) -> User:
    return User.objects.get_or_create(username=name, defaults={"role": Role.LEAD})[0]
