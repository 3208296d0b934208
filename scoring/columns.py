"""Between Arrow columns and the plain arrays that kernels take."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.streams import TIMESTAMP, Condition, Span

Column: TypeAlias = pa.Array | pa.ChunkedArray


def whole(column: Column) -> pa.Array:
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def to_array(column: Column, missing: float | None = None) -> np.ndarray:
    """Times become microseconds. Always a fresh writable array, so that a kernel is compiled for one type only."""
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.int64())
    if missing is not None and column.null_count:
        column = column.fill_null(missing)
    if pa.types.is_boolean(column.type) and len(column) and not column.null_count:
        # Quicker than Arrow's own conversion, which visits each flag.
        flags = whole(column)
        return np.unpackbits(np.frombuffer(flags.buffers()[1], np.uint8), bitorder="little")[
            flags.offset : flags.offset + len(flags)
        ].view(bool)
    return np.array(whole(column).to_numpy(zero_copy_only=False))


def to_times(micros: np.ndarray, missing: np.ndarray | None = None) -> pa.Array:
    return pa.array(np.ascontiguousarray(micros), TIMESTAMP, mask=missing)


def to_codes(column: Column) -> tuple[np.ndarray, list[str]]:
    """Each text's index in a list of the distinct texts. Null counts as ""."""
    encoded = whole(column).fill_null("").dictionary_encode()
    return to_array(encoded.indices).astype(np.int64), encoded.dictionary.to_pylist()


def numbered(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each key's index among the distinct keys, and those keys, in order of first appearance."""
    encoded = pa.array(keys).dictionary_encode()
    return to_array(encoded.indices).astype(np.int64), to_array(encoded.dictionary)


def as_bits(flags: Iterable[np.ndarray]) -> np.ndarray | int:
    """Up to 32 arrays of flags as one of numbers. The first gives the lowest bit."""
    return sum(each.astype(np.uint32) << bit for bit, each in enumerate(flags))


def to_binary(rows: np.ndarray, starts: np.ndarray | None = None) -> pa.Array:
    """The bytes of each row, or of each run of rows from one of `starts` to the next."""
    width = rows.dtype.itemsize * int(np.prod(rows.shape[1:]))
    offsets = (np.arange(len(rows) + 1) if starts is None else starts).astype(np.int64) * width
    data = np.ascontiguousarray(rows).reshape(-1).view(np.uint8)
    return pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(data)])


def byte_runs(column: Column) -> tuple[np.ndarray, np.ndarray]:
    """A text or binary column's bytes end to end, and where each value starts in them. They may be the column's own."""
    values = whole(column).cast(pa.large_binary())
    if values.null_count:
        values = values.fill_null(b"")
    if not len(values):
        return np.empty(0, np.uint8), np.zeros(1, np.int64)
    _, offsets, data = values.buffers()
    starts = np.frombuffer(offsets, np.int64)[values.offset : values.offset + len(values) + 1]
    return np.require(np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]], None, "W"), starts - starts[0]


def from_binary(column: Column, dtype: np.dtype | type) -> np.ndarray:
    return np.require(byte_runs(column)[0].view(dtype), None, "A")


def to_matrix(column: Column, dtype: np.dtype | type, width: int) -> np.ndarray:
    return from_binary(column, dtype).reshape(len(column), width)


def with_columns(table: pa.Table, **columns: Column | np.ndarray) -> pa.Table:
    return pa.table({name: table[name] for name in table.column_names} | columns)


class Matcher:
    """Tests conditions on a table, and each distinct clause only once."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self.codes: dict[str, pa.DictionaryArray] = {}
        self.clauses: dict[object, np.ndarray] = {}

    def __call__(self, condition: Condition) -> np.ndarray:
        result = np.ones(len(self.table), bool)
        for clause in condition.items():
            if clause not in self.clauses:
                self.clauses[clause] = self._test(*clause)
            result &= self.clauses[clause]
        return result

    def _test(self, name: str, wanted: tuple[object, ...] | Span) -> np.ndarray:
        column = self.table[name]
        if isinstance(wanted, Span):
            numbers = column.to_numpy()
            return (numbers >= wanted.low) & (numbers < wanted.high)
        if column.null_count == len(column):
            return np.full(len(column), None in wanted)
        if pa.types.is_string(column.type):
            # A few kinds of status or direction are asked about again and again.
            if name not in self.codes:
                self.codes[name] = whole(column).dictionary_encode(null_encoding="encode")
            chosen = np.array([value in wanted for value in self.codes[name].dictionary.to_pylist()])
            return chosen.take(self.codes[name].indices.to_numpy())
        if pa.types.is_boolean(column.type) and wanted == (True,):
            return to_array(column, missing=False)
        return to_array(pc.is_in(column, pa.array(wanted, column.type)))


def holds(condition: Condition, table: pa.Table) -> np.ndarray:
    return Matcher(table)(condition)
