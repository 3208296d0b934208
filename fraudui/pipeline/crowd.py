"""Keeps a stream's crowd in PostgreSQL, as a snapshot and a journal of the observations since.

It is too large to write at each step. A process holds its own copy, and reads only the parts that others have added.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from uuid import UUID, uuid4

import numpy as np
import pyarrow as pa

from fraudui.pipeline.formats import check_crowd
from fraudui.store import bulk
from fraudui.store.payloads import pack_quickly, unpack
from scoring.columns import from_binary, to_binary
from scoring.population import Crowd
from scoring.population.layout import FORMAT, OBSERVATION
from scoring.population.observe import observe
from scoring.streams import Stream

LONGEST_JOURNAL = 500_000
MOST_PARTS = 2_000


@dataclass
class Copy:
    stream: Stream
    crowd: Crowd
    token: UUID | None = None
    """Of the last part that it holds. Ids would recur after a rollback or a restore."""
    journalled: int = 0
    parts: int = 0

    def record(self, observations: np.ndarray) -> None:
        """For observations that the crowd has just learned. Only the sequencer may."""
        self.journalled, self.parts = self.journalled + len(observations), self.parts + 1
        self._append(pack_quickly(pa.table({"seen": to_binary(observations)})), is_snapshot=False)
        if self.journalled > LONGEST_JOURNAL or self.parts > MOST_PARTS:
            # The journal's end stays, so that the other workers go on from it, and need not load the snapshot.
            self._snapshot(parts_kept=self.parts // 4)

    def replace(self, crowd: Crowd) -> None:
        self.crowd = crowd
        self._snapshot(parts_kept=0)

    def _snapshot(self, parts_kept: int) -> None:
        bulk.execute(
            """DELETE FROM store_crowdpart WHERE id IN
               (SELECT id FROM store_crowdpart WHERE stream = %s ORDER BY id DESC OFFSET %s)""",
            [self.stream.name, parts_kept],
        )
        self.journalled, self.parts = 0, 0
        self._append(self.crowd.to_bytes(), is_snapshot=True)

    def _append(self, payload: bytes, is_snapshot: bool) -> None:
        self.token = uuid4()
        query = "INSERT INTO store_crowdpart (stream, token, format, is_snapshot, payload) VALUES (%s, %s, %s, %s, %b)"
        bulk.execute(query, [self.stream.name, self.token, FORMAT, is_snapshot, payload])


_copies: dict[str, Copy] = {}


@contextmanager
def borrowed(stream: Stream) -> Iterator[Copy]:
    """A block that fails loses the copy. After a rollback its token is not found, so it is read anew."""
    copy = _caught_up(stream, _copies.pop(stream.name, None))
    yield copy
    _copies[stream.name] = copy


def _caught_up(stream: Stream, copy: Copy | None) -> Copy:
    token = copy and copy.token
    parts = bulk.fetch(
        """SELECT token, format, is_snapshot, CASE WHEN held IS NULL OR (id > held AND NOT is_snapshot) THEN payload END
           FROM store_crowdpart, (SELECT (SELECT id FROM store_crowdpart WHERE token = %(token)s::uuid)) AS own(held)
           WHERE stream = %(stream)s AND id >= coalesce(
               held, (SELECT max(id) FROM store_crowdpart WHERE stream = %(stream)s AND is_snapshot), 0)
           ORDER BY id""",
        {"stream": stream.name, "token": token},
    )
    if copy is None or not parts or parts[0][0] != token:
        copy = Copy(stream, Crowd.blank())
    for copy.token, stored_format, is_snapshot, payload in parts:
        check_crowd(stored_format)
        if is_snapshot:
            copy.crowd = copy.crowd if payload is None else Crowd.from_bytes(payload)
            copy.journalled = copy.parts = 0
        elif payload is not None:
            observations = from_binary(unpack(payload)["seen"], OBSERVATION)
            observe(stream, copy.crowd, observations)
            copy.journalled, copy.parts = copy.journalled + len(observations), copy.parts + 1
    return copy
