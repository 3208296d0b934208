"""What labels tell a profile: it forgets a fraudulent period, and takes a legitimate one as normal."""

import numpy as np
import pyarrow as pa

from scoring.columns import to_array, with_columns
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
    order = np.lexsort((side, np.concatenate([since, times[rows], until]), np.concatenate([keys, accounts[rows], keys])))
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


def are(labels: pa.Table, verdict: str) -> np.ndarray:
    """Ends in a False, for the label -1."""
    return np.append(to_array(labels["label"]) == verdict, False)


def apply_labels(deltas: pa.Table, labels: pa.Table) -> pa.Table:
    label = label_of(deltas, labels)
    return with_columns(deltas, legit=are(labels, "legit")[label], fraud=are(labels, "fraud")[label])
