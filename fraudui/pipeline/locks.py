"""Who may work on what. These are PostgreSQL's advisory locks, so they end with their holder's connection."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from fraudui.store import bulk

SHARDS = 8
SEQUENCER = SHARDS
BULK_IMPORT = SHARDS + 1
CAMPAIGNS = SHARDS + 2
LONGEST_SILENCE = "5 minutes"

_HELD = """pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND granted
           AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""


def _stream_key(stream: str) -> int:
    return zlib.crc32(stream.encode()) >> 1


def try_lock(stream: str, part: int) -> bool:
    """Takes a shard, or the SEQUENCER, until the transaction ends."""
    return bulk.fetch("SELECT pg_try_advisory_xact_lock(%s::int, %s::int)", [_stream_key(stream), part])[0][0]


def wait_for(stream: str, part: int) -> None:
    bulk.fetch("SELECT pg_advisory_xact_lock(%s::int, %s::int)", [_stream_key(stream), part])


@contextmanager
def bulk_import(stream: str) -> Iterator[None]:
    """Says that more chunks are coming, so that replays can wait and be done once."""
    bulk.fetch("SELECT pg_advisory_lock_shared(%s::int, %s::int)", [_stream_key(stream), BULK_IMPORT])
    try:
        yield
    finally:
        bulk.fetch("SELECT pg_advisory_unlock_shared(%s::int, %s::int)", [_stream_key(stream), BULK_IMPORT])


def is_importing(stream: str) -> bool:
    query = f"SELECT 1 FROM {_HELD} AND classid::bigint = %s AND objid::bigint = %s"
    return bool(bulk.fetch(query, [_stream_key(stream), BULK_IMPORT]))


def end_stuck_sessions(streams: list[str], silence: str = LONGEST_SILENCE) -> None:
    """A frozen worker would hold its shard for ever. Its transaction rolls back, and another worker takes over."""
    bulk.fetch(
        f"""SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE state_change < now() - %s::interval AND (state = 'idle in transaction' OR wait_event_type = 'Client')
            AND pid IN (SELECT pid FROM {_HELD} AND classid::bigint = ANY(%s) AND objid::bigint <= %s)""",
        [silence, [_stream_key(stream) for stream in streams], SEQUENCER],
    )
