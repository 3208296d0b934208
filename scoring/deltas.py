"""What each record changed in its account's usage: one signed delta a record."""

import numpy as np
import pyarrow as pa

from scoring.clock import SECOND
from scoring.columns import holds, to_array, to_binary
from scoring.hashing import hash_column
from scoring.reconcile import DUPLICATE, Reconciled
from scoring.streams import Stream

DESCRIPTION = ("namespace", "account", "customer", "segment")


def deltas_of(stream: Stream, reconciled: Reconciled) -> pa.Table:
    """In the records' order. A record that changes no metric has none.

    Counts belong to `start`. Sums accrued from `since` to `until`. `record` is the record's index.
    """
    return _deltas(stream, reconciled.states, reconciled.before, reconciled.outcomes != DUPLICATE)


def replayed_deltas(stream: Stream, events: pa.Table) -> pa.Table:
    """Stored events as if each had come as one record, at its end."""
    events = events.sort_by([("ended", "ascending"), ("key", "ascending")])
    events = events.drop_columns("known").append_column("known", events["ended"])
    return _deltas(stream, events, np.full(len(events), -1), np.ones(len(events), bool))


def _deltas(stream: Stream, states: pa.Table, before: np.ndarray, counts: np.ndarray) -> pa.Table:
    usage, marks = _measure(stream, states)
    after = len(states) - len(before) + np.arange(len(before))
    # A last row of zeros stands for "no event yet", which `before` gives as -1.
    change = usage[after] - usage[before]
    new_marks = np.where(marks[after] == marks[before], 0, marks[after]).astype(np.uint16)
    record = np.flatnonzero(counts & (change.any(axis=1) | new_marks.any(axis=1)))
    after, before = after[record], before[record]

    start, until = to_array(states["time"])[after], to_array(states["ended"])[after]
    since = start
    if stream.has_duration:
        talk = np.append(to_array(states["duration"], missing=0) * SECOND, 0).astype(np.int64)
        grown = talk[after] - talk[before]
        since = until - np.where(grown > 0, grown, talk[after])
    described = {name: states[name].take(after) for name in ("account_key", "key", *DESCRIPTION)}
    return pa.table(
        {
            **described,
            "currency": states["currency"].take(after) if stream.money else pa.nulls(len(after), pa.string()),
            "record": record,
            "known": to_array(states["known"])[after],
            "start": start,
            "since": since,
            "until": until,
            "usage": to_binary(change[record].astype(np.float32)),
            "marks": to_binary(new_marks[record]),
            "legit": np.zeros(len(record), bool),
        }
    )


def _measure(stream: Stream, events: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """Each event's amount of each metric, and its non-zero 16-bit mark of each value that may be new."""
    usage = np.zeros((len(events) + 1, len(stream.metrics)))
    marks = np.zeros(usage.shape, np.uint16)
    for index, metric in enumerate(stream.metrics):
        applies = holds(metric.where, events)
        if metric.new:
            applies &= to_array(events[metric.new].is_valid())
            marks[:-1, index] = applies * (hash_column(events[metric.new]) % 0xFFFF + 1)
        elif metric.sums:
            # A refund must not make room for more spending.
            usage[:-1, index] = applies * to_array(events[metric.sums], missing=0).clip(min=0)
        else:
            usage[:-1, index] = applies
    return usage, marks
