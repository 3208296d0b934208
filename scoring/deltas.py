"""What each record changed in its account's usage: one signed delta a record."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from scoring.clock import SECOND
from scoring.columns import Matcher, to_array, to_binary
from scoring.derived import with_shared_values
from scoring.hashing import hash_rows
from scoring.profile.layout import MARK_BITS
from scoring.reconcile import DUPLICATE, Reconciled
from scoring.streams import Stream

DESCRIPTION = ("account_key", "key", "namespace", "account", "customer", "segment", "extra")
LARGEST_AMOUNT = 1e15
"""Keeps every sum and ratio finite in single precision."""


def deltas_of(stream: Stream, reconciled: Reconciled) -> pa.Table:
    """In the records' order, each with its event's fields. A record that changes no metric has none.

    Counts belong to `start`. Sums accrued from `since` to `until`. `record` is the record's index.
    A delta is `fresh` if its event, or the event's other party, is new with it.
    """
    return _deltas(stream, reconciled.states, reconciled.before, reconciled.outcomes != DUPLICATE, reconciled.changes)


def replayed_deltas(stream: Stream, events: pa.Table) -> pa.Table:
    """Stored events as if each had come as one record, at its end."""
    events = events.sort_by([("ended", "ascending"), ("key", "ascending")])
    events = events.drop_columns("known").append_column("known", events["ended"])
    return _deltas(stream, events, np.full(len(events), -1), np.ones(len(events), bool), lambda amounts: amounts)


def _deltas(
    stream: Stream, states: pa.Table, before: np.ndarray, counts: np.ndarray, changes: Callable[..., np.ndarray]
) -> pa.Table:
    carried = with_shared_values(stream, states.select([*DESCRIPTION, *stream.own_event_fields]))
    matches = Matcher(carried)
    change, marks = changes(_usage(stream, carried, matches)), _marks(stream, carried, matches)
    after = len(states) - len(before) + np.arange(len(before))
    new_marks = marks[after]
    merged = np.flatnonzero(before >= 0)
    new_marks[merged] *= new_marks[merged] != marks[before[merged]]
    record = np.flatnonzero(counts & ((before < 0) | change.any(axis=1) | new_marks.any(axis=1)))
    after, before = after[record], before[record]

    start, until = to_array(states["time"])[after], to_array(states["ended"])[after]
    since = start
    if stream.has_duration:
        # A last zero stands for "no event yet", which `before` gives as -1.
        talk = np.append(to_array(states["duration"], missing=0) * SECOND, 0).astype(np.int64)
        grown = talk[after] - talk[before]
        since = until - np.where(grown > 0, grown, talk[after])
    carried = carried if len(after) == len(states) else carried.take(after)
    return pa.table(
        {
            "currency": pa.nulls(len(after), pa.string()),
            **{name: carried[name] for name in carried.column_names},
            "record": record,
            "known": to_array(states["known"])[after],
            "start": start,
            "since": since,
            "until": until,
            "usage": to_binary(change[record].astype(np.float32)),
            "marks": to_binary(new_marks[record]),
            "contact": marks[after, 0],
            "fresh": (before < 0) | (new_marks[record, 0] > 0),
            "legit": np.zeros(len(record), bool),
        }
    )


def _usage(stream: Stream, events: pa.Table, matches: Matcher) -> np.ndarray:
    usage = np.zeros((len(stream.metrics), len(events)))
    for index, metric in enumerate(stream.metrics):
        if not metric.new:
            # A refund must not make room for more spending.
            amount = to_array(events[metric.sums], missing=0).clip(0, LARGEST_AMOUNT) if metric.sums else 1
            usage[index] = matches(metric.where) * amount
    return usage.T


def _marks(stream: Stream, events: pa.Table, matches: Matcher) -> np.ndarray:
    """A short, non-zero hash of each value that a profile may remember."""
    marks = np.zeros((len(events), len(stream.memories)), np.uint16)
    for index, memory in enumerate(stream.memories):
        applies = matches(memory.where) & to_array(events[memory.fields[0]].is_valid())
        hashes = hash_rows((events[name] for name in memory.fields), np.zeros(len(events), np.int64))
        marks[:, index] = applies * np.maximum(hashes & MARK_BITS, 1)
    return marks
