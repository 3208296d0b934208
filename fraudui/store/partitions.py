"""The events' table has a partition for each stream and month."""

from contextlib import suppress
from datetime import datetime

import numpy as np
import psycopg
from django.db import transaction

from fraudui.store import bulk
from scoring.clock import to_datetime, to_micros
from scoring.streams import Stream


def summarise_times(stream: Stream, since: datetime, until: datetime) -> None:
    """Brings the index on time up to date. Until autovacuum does, a search by time reads all that was added."""
    first, last = months_of(np.array([to_micros(since), to_micros(until)]))
    for month in np.arange(first, last + 1):
        with suppress(psycopg.errors.LockNotAvailable), transaction.atomic():
            bulk.execute("SET LOCAL lock_timeout = 1")
            bulk.fetch("SELECT brin_summarize_new_values(to_regclass(%s))", [f"{_name(stream, month)}_time_idx"])
            # The summaries stay, and the setting and the locks go.
            transaction.set_rollback(True)


def months_of(micros: np.ndarray) -> np.ndarray:
    return micros.astype("datetime64[us]").astype("datetime64[M]")


def start_of(month: np.datetime64) -> datetime:
    return to_datetime(month.astype("datetime64[us]").astype(np.int64))


def _name(stream: Stream, month: np.datetime64) -> str:
    return f"store_event_{stream.name}_{month}".replace("-", "_")


def ensure(stream: Stream, month: np.datetime64) -> None:
    name = _name(stream, month)
    if bulk.fetch("SELECT to_regclass(%s) IS NULL", [name])[0][0]:
        # Attaching takes a lighter lock than creating in place, so pages can go on reading.
        bulk.execute(f"CREATE TABLE {name} (LIKE store_event_{stream.name})")
        bulk.execute(
            f"""ALTER TABLE store_event_{stream.name} ATTACH PARTITION {name}
                FOR VALUES FROM ('{start_of(month)}') TO ('{start_of(month + 1)}')"""
        )
