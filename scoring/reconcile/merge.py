"""Merges records into the events that are already stored."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from scoring.columns import byte_runs, to_array, to_binary, to_times
from scoring.reconcile.fold import DUPLICATE, PART, assign_events, fold
from scoring.reconcile.parts import copied_fields, parts_of
from scoring.streams import TIMESTAMP, Stream

KEYS = ("namespace", "account_key", "key")


def event_schema(stream: Stream) -> pa.Schema:
    keys = [("namespace", pa.string()), ("account_key", pa.int64()), ("key", pa.int64())]
    fields = [stream.schema.field(name) for name in stream.event_fields]
    return pa.schema([*keys, ("known", TIMESTAMP), ("ended", TIMESTAMP), *fields, ("parts", pa.large_binary())])


@dataclass(frozen=True)
class Reconciled:
    outcomes: np.ndarray
    """NEW, MERGED or DUPLICATE, for each record."""
    states: pa.Table
    """Each stored event as it was, then each record's event just after that record."""
    before: np.ndarray
    """For each record, the row of `states` that holds its event just before it, or -1."""
    events: pa.Table
    """The events that are new or changed."""
    event_of: np.ndarray
    """For each record, its row of `events`. It means nothing for a duplicate."""
    replaced: np.ndarray
    """The rows of the stored events that those replace."""


def reconcile(stream: Stream, records: pa.Table, stored: pa.Table | None = None) -> Reconciled:
    """`records` come from `identify`. `stored` must hold every event that one of them could belong to."""
    stored = event_schema(stream).empty_table() if stored is None else stored
    data, offsets = byte_runs(stored["parts"])
    old_parts = np.repeat(np.arange(len(stored)), np.diff(offsets) // PART.itemsize)
    # A row is a stored event or a record, in that order.
    row = np.concatenate([old_parts, len(stored) + np.arange(len(records))])
    parts = np.concatenate([data.view(PART), parts_of(stream, records)])
    copied = [*KEYS, *copied_fields(stream)]
    values = pa.concat_tables([stored.select(copied), records.select(copied)]).combine_chunks()

    event = _events_of_parts(to_array(values["key"])[row], parts, old_parts, len(stored))
    order = np.argsort(event, kind="stable")
    event, parts, row = event[order], parts.take(order), row[order]
    outcome, summaries, sources = fold(event, parts, len(copied) - len(KEYS))

    last_part = np.empty(len(values), np.int64)
    last_part[row] = np.arange(len(row))
    states = _states(stream, values, summaries.take(last_part), row, sources[last_part])
    at = last_part[len(stored) :]
    before = np.where((at > 0) & (event[at - 1] == event[at]), row[at - 1], -1)

    changed = np.zeros(len(values), bool)
    changed[event[at[outcome[at] != DUPLICATE]]] = True
    kept = np.flatnonzero(changed[event] & (outcome != DUPLICATE))
    starts = np.append(np.flatnonzero(np.diff(event[kept], prepend=-1)), len(kept))
    events = states.take(row[kept[starts[1:] - 1]]).append_column("parts", to_binary(parts.take(kept), starts))
    replaced = np.flatnonzero(changed[: len(stored)])
    event_of = np.cumsum(changed)[event[at]] - 1
    return Reconciled(outcome[at], states, before, events.select(event_schema(stream).names), event_of, replaced)


def _events_of_parts(key: np.ndarray, parts: np.ndarray, old_parts: np.ndarray, stored: int) -> np.ndarray:
    order = np.argsort(key, kind="stable")
    event = np.concatenate([old_parts, np.full(len(parts) - len(old_parts), -1)])[order]
    assign_events(key[order], parts.take(order), event, stored)
    result = np.empty_like(event)
    result[order] = event
    return result


def _states(stream: Stream, values: pa.Table, summary: np.ndarray, row: np.ndarray, sources: np.ndarray) -> pa.Table:
    columns = {name: values[name] for name in KEYS}
    own = np.arange(len(values))
    for index, name in enumerate(copied_fields(stream)):
        source = row[sources[:, index]]
        columns[name] = values[name] if np.array_equal(source, own) else values[name].take(source)
    status = pa.array(summary["status"].copy(), mask=summary["status"] < 0)
    columns |= {name: to_times(summary[name]) for name in ("time", "ended", "known")}
    columns["updated"] = to_times(summary["known"], ~summary["touched"])
    columns["status"] = pa.array(stream.fields["status"].choices).take(status)
    if stream.money:
        columns[stream.money] = pa.array(summary["money"].round(9), mask=np.isnan(summary["money"]))
    if stream.has_duration:
        columns["duration"] = pa.array(summary["duration"].round(6), mask=np.isnan(summary["duration"]))
        columns["estimated"] = pa.array(summary["estimated"].copy(), mask=np.isnan(summary["money"]))
    return pa.table(columns)
