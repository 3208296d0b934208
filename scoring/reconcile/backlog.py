"""Identified records that wait on disk to be taken in known-time order."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from scoring.columns import to_array
from scoring.hashing import hash_rows
from scoring.reconcile import identity
from scoring.reconcile.runs import Run, in_chunks, merge, sorted_run
from scoring.spool import Fetch, Spool
from scoring.streams import Stream


class Backlog:
    """One file's records, added part by part. They get the keys that the whole file at once would give them."""

    def __init__(self, stream: Stream, spool: Spool) -> None:
        self.stream, self.runs = stream, list[Run]()
        self._spool = spool
        self._likenesses: list[Run] = []
        self._pointers = self._keys = np.empty(0, np.int64)

    def add(self, records: pa.Table) -> None:
        self.runs.append(sorted_run(records, partial(_known_order, self.stream), self._put))
        self._likenesses.append(sorted_run(identity.likenesses(self.stream, records), _alike_order, self._spool.put))

    def close(self) -> None:
        """Numbers equal rows, and counts the records of each id, across the parts."""
        pointers, keys = [self._pointers], [self._keys]
        last, seen = 0, 0
        for table in filter(len, merge(self._likenesses, _alike_order)):
            likeness, has_id = to_array(table["likeness"]), to_array(table["id"].is_valid())
            occurrence = identity.places_among_equals(likeness) + np.where(likeness == last, seen, 0)
            last, seen = likeness[-1], occurrence[-1] + 1
            if (crowded := has_id & (occurrence >= identity.MOST_RECORDS_OF_AN_EVENT)).any():
                raise identity.shared_id(table["id"][int(np.argmax(crowded))].as_py())
            key = hash_rows([occurrence], likeness)
            differs = ~has_id & (key != to_array(table["key"]))
            pointers.append(to_array(table["pointer"])[differs])
            keys.append(key[differs])
        order = np.argsort(np.concatenate(pointers))
        self._pointers, self._keys = np.concatenate(pointers)[order], np.concatenate(keys)[order]
        self._likenesses = []

    def _put(self, block: pa.Table) -> Fetch:
        fetch = self._spool.put(block)
        return lambda: self._renumbered(fetch())

    def _renumbered(self, block: pa.Table) -> pa.Table:
        if not len(self._pointers):
            return block
        pointer = to_array(block["pointer"])
        place = np.searchsorted(self._pointers, pointer).clip(max=len(self._pointers) - 1)
        key = np.where(self._pointers[place] == pointer, self._keys[place], to_array(block["key"]))
        return block.set_column(block.column_names.index("key"), "key", pa.array(key))


def known_order_chunks(stream: Stream, files: Sequence[pa.Table | Backlog], size: int) -> Iterator[pa.Table]:
    """The records of all the files as one sequence."""
    tables = [file for file in files if not isinstance(file, Backlog)]
    if len(tables) == len(files):
        return in_chunks([identity.in_known_order(stream, pa.concat_tables(tables))], size)
    order = partial(_known_order, stream)
    runs = [run for file in files if isinstance(file, Backlog) for run in file.runs]
    if tables:
        runs.append(sorted_run(pa.concat_tables(tables), order, lambda block: block.slice))
    return in_chunks(merge(runs, order), size)


def _known_order(stream: Stream, records: pa.Table) -> np.ndarray:
    return np.lexsort((to_array(records["pointer"]), *identity.known_order_keys(stream, records)))


def _alike_order(likenesses: pa.Table) -> np.ndarray:
    """Equal rows are rare, so only they are sorted by more than their likeness."""
    likeness = to_array(likenesses["likeness"])
    order = np.argsort(likeness)
    repeats = np.diff(likeness[order]) == 0
    tied = np.flatnonzero(np.append(repeats, False) | np.append(False, repeats))
    rows = order[tied]
    money, pointer = to_array(likenesses["money"])[rows], to_array(likenesses["pointer"])[rows]
    order[tied] = rows[np.lexsort((pointer, -money, likeness[rows]))]
    return order
