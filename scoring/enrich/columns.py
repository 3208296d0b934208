"""Working on a column once for each distinct value."""

from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc


def distinct(column: pa.Array | pa.ChunkedArray) -> tuple[pa.Array, pa.Array]:
    """The column's distinct values, and each row's place among them (null for null)."""
    encoded = pc.dictionary_encode(column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column)
    return encoded.dictionary, encoded.indices


def per_value(column: pa.Array | pa.ChunkedArray, convert: Callable[[str], str | None]) -> pa.Array:
    values, places = distinct(column)
    return pa.array(map(convert, values.to_pylist()), pa.string(), size=len(values)).take(places)
