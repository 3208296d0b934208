"""The lists as scoring uses them. Each process indexes them once, and a large import outlasts small edits beside it."""

from datetime import datetime
from uuid import UUID

import pyarrow as pa

from fraudui.store import bulk
from scoring.lists import ENTRIES, Lists

LARGE = 10_000
STANDING = """FROM lists_entry WHERE stream = %(stream)s AND position <= %(now)s
              AND coalesce(removed_position > %(now)s, true)"""

_loaded: dict[str, tuple[UUID, Lists]] = {}
_large: dict[str, dict[tuple[int, int, datetime], Lists]] = {}


def lists_at(stream: str, position: int, token: UUID | None) -> Lists:
    """`token` changes whenever the lists do, and is None while there have been none."""
    if token is None:
        return Lists()
    if stream not in _loaded or _loaded[stream][0] != token:
        given = {"stream": stream, "now": position}
        batches = bulk.fetch(f"SELECT position, count(*), max(created) {STANDING} GROUP BY 1 ORDER BY 1", given)
        lists = _load(stream, position, [batch for batch, size, _ in batches if size < LARGE])
        before = _large.get(stream, {})
        large = [batch for batch in batches if batch[1] >= LARGE]
        _large[stream] = {batch: before.get(batch) or _load(stream, position, [batch[0]]) for batch in large}
        lists = sum(_large[stream].values(), lists)
        _loaded[stream] = token, lists
    return _loaded[stream][1]


def _load(stream: str, position: int, batches: list[int]) -> Lists:
    query = f"SELECT kind, field, value, expires {STANDING} AND position = ANY(%(batches)s::bigint[]) ORDER BY id"
    tables = bulk.stream_tables(query, {"stream": stream, "now": position, "batches": batches}, ENTRIES)
    return Lists.of(pa.concat_tables(tables))
