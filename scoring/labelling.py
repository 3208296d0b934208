"""What labels tell a profile: it forgets a fraudulent period, and takes a legitimate one as normal."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import DAY
from scoring.columns import to_array, to_times, with_columns
from scoring.streams import TIMESTAMP

LABELS = pa.schema(
    [
        ("account_key", pa.int64()),
        ("label", pa.string()),
        ("start", TIMESTAMP),
        ("end", TIMESTAMP),
        ("known_at", TIMESTAMP),
        ("kind", pa.string()),
    ]
)
"""A label covers the account's events that began from `start` to `end`, both included."""


def covered(accounts: np.ndarray, times: np.ndarray, labels: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of a row and a label that covers it, in the labels' order."""
    keys, since, until = (to_array(labels[name]) for name in ("account_key", "start", "end"))
    rows = np.flatnonzero(np.isin(accounts, keys))
    # The labels' ends are sorted in among the rows: a start before the rows of its moment, and an end after them.
    side = np.repeat([0, 1, 2], [len(keys), len(rows), len(keys)])
    order = np.lexsort(
        (side, np.concatenate([since, times[rows], until]), np.concatenate([keys, accounts[rows], keys]))
    )
    is_row = side[order] == 1
    rows_before = np.empty(len(order), np.int64)
    rows_before[order] = np.cumsum(is_row)
    first, count = rows_before[side == 0], np.maximum(rows_before[side == 2] - rows_before[side == 0], 0)
    place = np.arange(count.sum()) + np.repeat(first - (np.cumsum(count) - count), count)
    return rows[order[is_row] - len(keys)][place], np.repeat(np.arange(len(keys)), count)


def label_of(deltas: pa.Table, labels: pa.Table) -> np.ndarray:
    """Each delta's label, or -1. A later label overrules."""
    rows, label = covered(to_array(deltas["account_key"]), to_array(deltas["start"]), labels)
    found = np.full(len(deltas), -1)
    np.maximum.at(found, rows, label)
    return found


def on_labelled_days(accounts: np.ndarray, days: np.ndarray, labels: pa.Table, after: int = 0) -> np.ndarray:
    """Whether a label touches each account-day, or ended at most `after` before it."""
    start, end = to_array(labels["start"]) // DAY * DAY, to_array(labels["end"]) + after
    widened = with_columns(labels, start=to_times(start), end=to_times(end))
    return np.isin(np.arange(len(days)), covered(accounts, days.astype(np.int64) * DAY, widened)[0])


def only(labels: pa.Table, *verdicts: str) -> pa.Table:
    return labels.filter(pc.field("label").isin(verdicts))


def known_before(labels: pa.Table, time: int) -> pa.Table:
    return labels.filter(to_array(labels["known_at"]) < time)


def are(labels: pa.Table, verdict: str) -> np.ndarray:
    """Ends in a False, for the label -1."""
    return np.append(to_array(pc.equal(labels["label"], verdict)), False)


def apply_labels(deltas: pa.Table, labels: pa.Table) -> pa.Table:
    label = label_of(deltas, labels)
    return with_columns(deltas, legit=are(labels, "legit")[label], fraud=are(labels, "fraud")[label])
