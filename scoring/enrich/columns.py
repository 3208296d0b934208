"""Working on a column once for each distinct value."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def distinct(column: pa.Array | pa.ChunkedArray) -> tuple[pa.Array, pa.Array]:
    """The column's distinct values, and each row's place among them (null for null)."""
    encoded = pc.dictionary_encode(column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column)
    return encoded.dictionary, encoded.indices


def per_value(column: pa.Array | pa.ChunkedArray, convert: Callable[[str], str | None]) -> pa.Array:
    values, places = distinct(column)
    return pa.array(map(convert, values.to_pylist()), pa.string(), size=len(values)).take(places)


def per_odd_value(column: pa.Array, tidy: pa.Array, convert: Callable[[str], str | None]) -> pa.Array:
    """Converts only the values that are not `tidy` already, which as a rule is nearly all of them."""
    odd = pc.invert(tidy).fill_null(False)
    if not odd.true_count:
        return column
    return pc.replace_with_mask(column, odd, per_value(column.filter(odd), convert))


def matches(column: pa.Array, pattern: str) -> pa.Array:
    """True where the whole value matches; false for null."""
    return pc.match_substring_regex(column, f"^(?:{pattern})$").fill_null(False)


def only(condition: pa.Array | np.ndarray, column: pa.Array) -> pa.Array:
    return pc.if_else(condition, column, pa.scalar(None, column.type))
