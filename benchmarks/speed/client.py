"""HTTP, with as little work on the client's side as possible: it shares the cores."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from http.client import HTTPConnection

import pyarrow as pa

from benchmarks.speed.processes import PATIENCE
from benchmarks.traffic import csv_of


class Refused(Exception):
    pass


@dataclass(frozen=True)
class Client:
    host: str
    port: int
    headers: Mapping[str, str]

    def request(self, path: str, body: bytes | None = None, kind: str = "application/json") -> bytes:
        with closing(HTTPConnection(self.host, self.port, timeout=PATIENCE)) as connection:
            connection.request("GET" if body is None else "POST", path, body, {**self.headers, "Content-Type": kind})
            response = connection.getresponse()
            content = response.read()
        if response.status >= 300:
            raise Refused(f"{path} answered {response.status}: {content[:300]!r}")
        return content

    def answers(self) -> bool:
        try:
            self.request("/api/v1/status/")
        except ConnectionError:
            return False
        return True

    def send(self, body: bytes) -> None:
        kind = "application/json" if body.startswith(b"[") else "text/csv"
        self.request("/api/v1/events/calls/", body, kind)

    def send_all(self, bodies: Iterable[bytes], at_once: int = 1) -> None:
        with ThreadPoolExecutor(at_once) as senders:
            list(senders.map(self.send, bodies))


def batches(records: pa.Table, size: int) -> list[bytes]:
    header, *lines = csv_of(records).splitlines(keepends=True)
    return [b"".join([header, *lines[first : first + size]]) for first in range(0, len(lines), size)]
