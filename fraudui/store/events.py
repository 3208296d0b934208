"""Reading and writing events in bulk."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fraudui.store import bulk
from scoring.columns import to_array
from scoring.reconcile import event_schema
from scoring.streams import Stream

# An event starts at most its longest talk time, and the reach of an id, before a record that belongs to it.
LOOK_BACK = timedelta(days=35)


def events_with_keys_of(stream: Stream, records: pa.Table) -> pa.Table:
    times = pc.min_max(records["time"]).as_py()
    return _select(
        stream,
        "store_event e WHERE e.key = ANY(%(keys)s) AND e.time BETWEEN %(since)s AND %(until)s",
        keys=np.unique(to_array(records["key"])),
        since=times["min"] - LOOK_BACK,
        until=times["max"] + LOOK_BACK,
    )


def events_of_accounts(stream: Stream, accounts: np.ndarray, since: np.ndarray, until: np.ndarray) -> pa.Table:
    return _select(
        stream,
        f"""unnest(%(accounts)s, %(since)s, %(until)s) AS span(account_key, since, until)
            JOIN store_event e USING (account_key)
            WHERE e.time BETWEEN {_moment("span.since")} AND {_moment("span.until")}""",
        accounts=accounts,
        since=since,
        until=until,
    )


def events_between(stream: Stream, since: datetime, until: datetime) -> Iterator[pa.Table]:
    """In the order in which they ended, a part at a time, and without their `parts`."""
    schema = event_schema(stream)
    schema = schema.remove(schema.get_field_index("parts"))
    query = f"""SELECT {bulk.column_list(schema.names)} FROM store_event
                WHERE stream = %s AND time BETWEEN %s AND %s ORDER BY ended, key"""
    return bulk.stream_tables(query, [stream.name, since, until], schema)


def last_event_times(stream: Stream, accounts: np.ndarray, default: int) -> np.ndarray:
    rows = bulk.fetch(
        """SELECT (SELECT (extract(epoch FROM max(time)) * 1e6)::bigint FROM store_event
                   WHERE stream = %s AND account_key = wanted.account_key)
           FROM unnest(%s) WITH ORDINALITY AS wanted(account_key, place) ORDER BY place""",
        [stream.name, accounts],
    )
    return np.array([default if last is None else last for (last,) in rows], np.int64)


def delete_events(stream: Stream, events: pa.Table) -> None:
    if len(events):
        times = pc.min_max(events["time"]).as_py()
        bulk.execute(
            f"""DELETE FROM store_event e USING unnest(%s, %s) AS gone(key, time)
                WHERE e.stream = %s AND e.time BETWEEN %s AND %s
                AND e.key = gone.key AND e.time = {_moment("gone.time")}""",
            [to_array(events["key"]), to_array(events["time"]), stream.name, times["min"], times["max"]],
        )


def insert_events(stream: Stream, events: pa.Table) -> None:
    if len(events):
        for month in np.unique(to_array(events["time"]).astype("datetime64[us]").astype("datetime64[M]")):
            _ensure_partition(stream, month)
        bulk.insert("store_event", events, stream=stream.name)


def _ensure_partition(stream: Stream, month: np.datetime64) -> None:
    name = f"store_event_{stream.name}_{month}".replace("-", "_")
    if bulk.fetch("SELECT to_regclass(%s) IS NULL", [name])[0][0]:
        # Attaching takes a lighter lock than creating in place, so pages can go on reading.
        bulk.execute(f"CREATE TABLE {name} (LIKE store_event_{stream.name})")
        bulk.execute(
            f"""ALTER TABLE store_event_{stream.name} ATTACH PARTITION {name}
                FOR VALUES FROM ('{month}-01 00:00+00') TO ('{month + 1}-01 00:00+00')"""
        )


def _moment(micros: str) -> str:
    # Whole seconds and the rest go separately, because an interval is scaled in floating point.
    return f"(to_timestamp({micros} / 1000000) + mod({micros}, 1000000) * interval '1 microsecond')"


def _select(stream: Stream, source: str, **parameters: object) -> pa.Table:
    schema = event_schema(stream)
    query = f"SELECT {bulk.column_list(schema.names, 'e.')} FROM {source} AND e.stream = %(stream)s"
    return bulk.fetch_table(query, {**parameters, "stream": stream.name}, schema)
