"""Small steps between Arrow and NumPy."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

NO_TEXT = pa.scalar(None, pa.string())


def whole(values: pa.Array | pa.ChunkedArray) -> pa.Array:
    if not isinstance(values, pa.ChunkedArray):
        return values
    return values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()


def flags(values: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Null counts as false."""
    return whole(values.fill_null(False) if values.null_count else values).to_numpy(zero_copy_only=False)


def present(values: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return flags(values.is_valid())


def matches(text: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(text, pattern))


def per_value(text: pa.Array, convert: Callable[[str], Any], kind: pa.DataType | None = None) -> pa.Array:
    """Calls `convert` once for each distinct value. Nulls stay null."""
    encoded = text.dictionary_encode()
    converted = [convert(value) for value in encoded.dictionary.to_pylist()]
    return pa.array(converted, kind or pa.string()).take(encoded.indices)


def rewrite(text: pa.Array, where: np.ndarray, convert: Callable[[str], str | None]) -> pa.Array:
    """Converts the few values that need Python, and leaves the rest alone."""
    if not where.any():
        return text
    chosen = pa.array(where)
    return pc.replace_with_mask(text, chosen, per_value(text.filter(chosen), convert))
