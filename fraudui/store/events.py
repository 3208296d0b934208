"""Reading and writing events in bulk."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fraudui.store import bulk, partitions
from scoring.clock import DAY, to_datetime, to_micros
from scoring.columns import to_array
from scoring.reconcile import REACH, event_schema
from scoring.reconcile.identity import talk_span
from scoring.streams import Stream

EVENTS_AT_ONCE = 100_000


def events_with_keys_of(stream: Stream, records: pa.Table, longest_event: timedelta) -> pa.Table:
    """Each month that is searched costs a look-up for every key, so only those within the records' reach are."""
    since = to_array(records["time"]).min() - REACH - longest_event // timedelta(microseconds=1)
    first, last = partitions.months_of(np.array([since, talk_span(stream, records)[1].max() + REACH]))
    return _select(
        stream,
        "store_event e WHERE e.key = ANY(%(keys)s) AND e.time >= %(since)s AND e.time < %(until)s",
        keys=np.sort(to_array(records["key"].unique())),
        since=partitions.start_of(first),
        until=partitions.start_of(last + 1),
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
    """In the order in which they ended, in one or more parts, and without their `parts`.

    One sorted query would have PostgreSQL write them all to disk, while every commit waited for that disk.
    """
    schema = event_schema(stream)
    schema = schema.remove(schema.get_field_index("parts"))
    going_on = schema.empty_table()
    partitions.summarise_times(stream, since, until)
    for events, end in _by_start(stream, schema, to_micros(since), to_micros(until) + 1):
        events = pa.concat_tables([going_on, events]).sort_by([("ended", "ascending"), ("key", "ascending")])
        ended = int(np.searchsorted(to_array(events["ended"]), end))
        going_on = events[ended:]
        if ended:
            yield events[:ended]
    yield going_on


def _by_start(stream: Stream, schema: pa.Schema, start: int, end: int) -> Iterator[tuple[pa.Table, int]]:
    """The events of one stretch of time after another, each with its end. A stretch is fitted to EVENTS_AT_ONCE."""
    source, length = "store_event WHERE stream = %s AND time >= %s AND time < %s", end - start
    while start < end:
        length = min(length, end - start)
        stretch = [stream.name, to_datetime(start), to_datetime(start + length)]
        ((count,),) = bulk.fetch(f"SELECT count(*) FROM (SELECT FROM {source} LIMIT {EVENTS_AT_ONCE}) e", stretch)
        if count == EVENTS_AT_ONCE and length > 1:
            length = max(length // 3, 1)
            continue
        start += length
        if count:
            query = f"SELECT {bulk.column_list(schema.names)} FROM {source}"
            yield pa.concat_tables(bulk.stream_tables(query, stretch, schema)), start
        length *= 2 if count < EVENTS_AT_ONCE // 3 else 1


def events_by_account(stream: Stream, since: datetime, until: datetime) -> tuple[np.ndarray, np.ndarray]:
    """The accounts in order, and how many events each has."""
    query = """SELECT account_key, count(*) FROM store_event
               WHERE stream = %s AND time BETWEEN %s AND %s GROUP BY 1 ORDER BY 1"""
    schema = pa.schema({"account_key": pa.int64(), "events": pa.int64()})
    counted = bulk.fetch_table(query, [stream.name, since, until], schema)
    return to_array(counted["account_key"]), to_array(counted["events"])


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
        for month in np.unique(partitions.months_of(np.unique(to_array(events["time"]) // DAY) * DAY)):
            partitions.ensure(stream, month)
        # An account's events then share pages, of the table and of its index, which speeds writing and reading.
        by_account = np.argsort(to_array(events["account_key"]), kind="stable")
        bulk.insert("store_event", events.take(by_account), stream=stream.name)


def _moment(micros: str) -> str:
    # Whole seconds and the rest go separately, because an interval is scaled in floating point.
    return f"(to_timestamp({micros} / 1000000) + mod({micros}, 1000000) * interval '1 microsecond')"


def _select(stream: Stream, source: str, **parameters: object) -> pa.Table:
    schema = event_schema(stream)
    query = f"SELECT {bulk.column_list(schema.names, 'e.')} FROM {source} AND e.stream = %(stream)s"
    return bulk.fetch_table(query, {**parameters, "stream": stream.name}, schema)
