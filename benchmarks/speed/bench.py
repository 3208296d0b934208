"""What the parts share: sizes, a directory, the servers and the preloaded databases. Each is made at first use."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from pathlib import Path

import pyarrow as pa
from django.conf import settings
from django.db import connection

from benchmarks.speed import base, cloning, inputs
from benchmarks.speed.installation import Installation
from fraudui.stack import places
from fraudui.stack.embedded import embedded_services
from fraudui.stack.kernels import ensure_compiled
from fraudui.stack.schema import migrate_if_needed
from scoring.csv_output import write_csv

FULL_EVENTS = 20_000_000


class Bench(ExitStack):
    def __init__(self, scale: float, directory: Path) -> None:
        super().__init__()
        self.scale, self.directory = scale, directory
        self.notes: list[str] = []
        ensure_compiled()

    def sized(self, full: int, least: int = 1) -> int:
        return max(round(full * self.scale), least)

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def csv(self, name: str, records: pa.Table) -> Path:
        path = self.directory / f"{name}.csv"
        with path.open("wb") as file:
            write_csv(records, file)
        return path

    @cached_property
    def server(self) -> Installation:
        """The embedded PostgreSQL and Valkey as the product sets them up, durability included."""
        self.enter_context(embedded_services(broker=True))
        self.callback(connection.close)
        server = Installation(places.database_url(settings.HOME), settings.BROKER_URL, self.directory)
        self.note(f"PostgreSQL {server.value('SHOW server_version')}, embedded, on the same cores as everything else.")
        return server

    @cached_property
    def base(self) -> Installation:
        name = f"base_{self.sized(FULL_EVENTS)}"
        if not self.server.has_database(name):
            draft = self.server.new_database("draft")
            base.fill(draft, self.csv, max(self.scale, 0.1))
            cloning.set_originals_aside(draft)
            self.server.sql(f"ALTER DATABASE draft RENAME TO {name}")
        self.note(base.described(self.server.database(name)))
        return self.server.database(name)

    @contextmanager
    def scratch(self, *, empty: bool = False) -> Iterator[Installation]:
        """A copy of the base, or a database with nothing in it."""
        try:
            yield self.server.new_database("scratch", None if empty else self.base)
        finally:
            self.server.sql("DROP DATABASE IF EXISTS scratch WITH (FORCE)")

    def import_rate(self, records: pa.Table, *command: object, stream: str = "calls") -> float:
        """Onto a copy of the base. The start of a process is left out, or it would hide most of any difference."""
        with self.scratch() as installation:
            warm = inputs.simulated(stream, 500, 50, inputs.EPOCH, "W")
            installation.call("import", self.csv("warm", warm), f"--stream={stream}")
            return installation.rate(records, partial(installation.call, *command, f"--stream={stream}"))

    def tenth(self) -> Installation:
        return self._preloaded("tenth", 0.1)

    def large(self, share: float = 1) -> Installation:
        """One database that only grows, to this share of the full size."""
        return self._preloaded("large", share)

    def _preloaded(self, kind: str, share: float) -> Installation:
        name = f"{kind}_{self.sized(FULL_EVENTS)}"
        found = self.server.database(name) if self.server.has_database(name) else None
        installation = found or self.server.new_database(name, self.base)
        with installation.in_process():
            migrate_if_needed()  # a kept preload may be older than the code
        cloning.grow(installation, round(self.sized(FULL_EVENTS) * share))
        self.note(base.described(self.base))
        self.note(cloning.METHOD)
        return installation
