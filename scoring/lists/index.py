"""Entries of one field, flattened so that a look-up is one binary search however they overlap."""

import numpy as np
import pyarrow as pa

from scoring.clock import FOREVER
from scoring.columns import Column, to_array
from scoring.compiled import kernel
from scoring.lists.intervals import intervals_of, ipv6_keys, keys_of


class Index:
    def __init__(self, field: str, entries: pa.Table) -> None:
        low, high, narrow = intervals_of(field, entries["value"])
        self.field, self.values, self.narrow = field, entries["value"].combine_chunks(), narrow
        self.expires = to_array(entries["expires"], missing=FOREVER)
        self.edges = np.unique(np.concatenate([low, high + 1]))
        # Where entries overlap, the one that lasts longest holds the place, and then the narrowest.
        order = np.lexsort((high - low, -self.expires))
        self.holder = _paint(
            len(self.edges), np.searchsorted(self.edges, low), np.searchsorted(self.edges, high + 1), order
        )

    def find(self, values: Column, times: np.ndarray) -> np.ndarray:
        """Each value's entry, or -1."""
        entry = self._holding(keys_of(self.field, values), times)
        if self.field == "ip":
            rows, keys = ipv6_keys(values)
            entry[rows] = np.where(entry[rows] >= 0, entry[rows], self._holding(keys, times[rows]))
        return np.where(to_array(values.is_valid()), entry, -1)

    def _holding(self, keys: np.ndarray, times: np.ndarray) -> np.ndarray:
        # Sorted keys walk the edges in order, which a large list's cache misses make worth it.
        order = np.argsort(keys)
        entry = np.empty(len(keys), np.int64)
        entry[order] = self.holder[np.searchsorted(self.edges, keys[order], "right") - 1]
        return np.where(times < self.expires[entry], entry, -1)


@kernel
def _paint(places: int, first: np.ndarray, end: np.ndarray, order: np.ndarray) -> np.ndarray:
    holder, next_free = np.full(places, -1), np.arange(places + 1)
    for entry in order:
        at = first[entry]
        while at < end[entry]:
            if holder[at] < 0:
                holder[at], next_free[at] = entry, at + 1
            following = next_free[at]
            next_free[at] = max(following, end[entry])
            at = following
    return holder
