"""Who may work on what. These are PostgreSQL's advisory locks, so they end with their holder's connection."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from fraudui.store import bulk

SHARDS = 8
SEQUENCER = SHARDS
BULK_IMPORT = SHARDS + 1
CAMPAIGNS = SHARDS + 2
EXAMINATIONS = 100
"""Plus the shard, or the SEQUENCER."""

_HELD = """pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND granted
           AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"""
_LIMIT_SILENCE = "set_config('idle_in_transaction_session_timeout', %s, true)"


def stream_key(stream: str) -> int:
    return zlib.crc32(stream.encode()) >> 1


def try_lock(stream: str, part: int) -> bool:
    """Takes a shard, or the SEQUENCER, until the transaction ends."""
    query = f"SELECT pg_try_advisory_xact_lock(%s::int, %s::int), {_LIMIT_SILENCE}"
    return bulk.fetch(query, [stream_key(stream), part, f"{settings.FROZEN_SECONDS}s"])[0][0]


def limit_silence(more_seconds: int = 0) -> None:
    """PostgreSQL rolls this transaction back if its worker freezes, even if no other worker is left to sweep."""
    bulk.fetch(f"SELECT {_LIMIT_SILENCE}", [f"{settings.FROZEN_SECONDS + more_seconds}s"])


def wait_for(stream: str, part: int) -> None:
    bulk.fetch("SELECT pg_advisory_xact_lock(%s::int, %s::int)", [stream_key(stream), part])


def keep(stream: str, part: int) -> None:
    """Waits for it, and holds it until the session ends."""
    bulk.fetch("SELECT pg_advisory_lock(%s::int, %s::int)", [stream_key(stream), part])


@contextmanager
def bulk_import(stream: str) -> Iterator[None]:
    """Says that more chunks are coming, so that replays can wait and be done once."""
    bulk.fetch("SELECT pg_advisory_lock_shared(%s::int, %s::int)", [stream_key(stream), BULK_IMPORT])
    try:
        yield
    finally:
        bulk.fetch("SELECT pg_advisory_unlock_shared(%s::int, %s::int)", [stream_key(stream), BULK_IMPORT])


def is_importing(stream: str) -> bool:
    query = f"SELECT 1 FROM {_HELD} AND classid::bigint = %s AND objid::bigint = %s"
    return bool(bulk.fetch(query, [stream_key(stream), BULK_IMPORT]))


def end_stuck_sessions(streams: list[str], silence: str = "") -> None:
    """A worker that freezes in the middle of a COPY is not idle, so `limit_silence` would never free its shard."""
    bulk.fetch(
        f"""SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE state_change < now() - %s::interval AND (state = 'idle in transaction' OR wait_event_type = 'Client')
            AND pid IN (SELECT pid FROM {_HELD} AND classid::bigint = ANY(%s) AND objid::bigint <= %s)""",
        [silence or f"{settings.FROZEN_SECONDS} seconds", [stream_key(stream) for stream in streams], SEQUENCER],
    )
