"""Tests and conversions of a column of text, with Python's work done once for each distinct value."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import Column, whole

NO_TEXT = pa.scalar(None, pa.string())

_SAMPLE = 256
_FEWEST_ROWS_TO_SAMPLE = 16 * _SAMPLE


def flags(values: Column) -> np.ndarray:
    """Null counts as false."""
    return whole(values.fill_null(False) if values.null_count else values).to_numpy(zero_copy_only=False)


def present(values: Column) -> np.ndarray:
    return flags(values.is_valid()) if values.null_count else np.ones(len(values), np.bool_)


def only(condition: pa.Array | np.ndarray, column: pa.Array) -> pa.Array:
    condition = pa.array(condition) if isinstance(condition, np.ndarray) else condition
    if isinstance(condition, pa.Array) and condition.true_count == len(column):
        return column
    return pc.if_else(condition, column, pa.scalar(None, column.type))


def characters(text: pa.Array) -> bytes:
    """The values end to end, with whatever lies under the nulls: a quick way to see that no value holds something."""
    starts, data = _starts(text), text.buffers()[2]
    return data[starts[0] : starts[-1]].to_pybytes() if data else b""


def sizes(text: pa.Array) -> np.ndarray:
    """In bytes, likewise."""
    starts = _starts(text)
    return starts[1:] - starts[:-1]


def _starts(text: pa.Array) -> np.ndarray:
    if not len(text):
        return np.zeros(1, np.int32)
    kind = np.int64 if pa.types.is_large_string(text.type) else np.int32
    return np.frombuffer(text.buffers()[1], kind, text.offset + len(text) + 1)[text.offset :]


def has_any(text: bytes, members: bytes) -> bool:
    return any(member in text for member in members)


def trimmed(text: pa.Array) -> pa.Array:
    return pc.ascii_trim_whitespace(text) if has_any(characters(text), b" \t\n\r\v\f") else text


def without(text: pa.Array, placeholders: Sequence[str]) -> pa.Array:
    """Null in place of each of these values."""
    if text.null_count == len(text) or sizes(text).min() > max(len(each.encode()) for each in placeholders):
        return text
    return only(pc.invert(pc.is_in(text, pa.array(placeholders, pa.string()))), text)


def without_nul(text: pa.Array) -> pa.Array:
    """PostgreSQL refuses that character."""
    return pc.replace_substring(text, "\0", "") if b"\0" in characters(text) else text


def contains(text: Column, pattern: str) -> np.ndarray:
    """True where the pattern is found in the value; false for null."""
    return flags(_search(text, pattern))


def each_contains(columns: Sequence[pa.Array], pattern: str) -> list[np.ndarray]:
    """Short columns are searched as one, since Arrow compiles the pattern anew for each search."""
    if not columns or len(columns[0]) >= _FEWEST_ROWS_TO_SAMPLE:
        return [contains(column, pattern) for column in columns]
    return np.split(flags(pc.match_substring_regex(pa.concat_arrays(columns), pattern)), len(columns))


def matches(text: pa.Array, pattern: str) -> pa.Array:
    """True where the whole value matches; false for null."""
    found = _search(text, f"^(?:{pattern})$")
    return found.fill_null(False) if found.null_count else found


def _search(text: Column, pattern: str) -> pa.Array:
    if text.null_count == len(text):
        return pa.nulls(len(text), pa.bool_())
    if len(text) < _FEWEST_ROWS_TO_SAMPLE or 4 * len(text[:_SAMPLE].unique()) > 3 * _SAMPLE:
        return pc.match_substring_regex(text, pattern)
    values, places = distinct(text)
    return pc.match_substring_regex(values, pattern).take(places)


def distinct(column: Column) -> tuple[pa.Array, pa.Array]:
    """The column's distinct values, and each row's place among them (null for null)."""
    encoded = whole(column).dictionary_encode()
    return encoded.dictionary, encoded.indices


def per_value(text: Column, convert: Callable[[str], Any], kind: pa.DataType | None = None) -> pa.Array:
    """Calls `convert` once for each distinct value. Nulls stay null."""
    values, places = distinct(text)
    converted = pa.array([convert(value) for value in values.to_pylist()], kind or pa.string())
    return whole(text) if converted.equals(values) else converted.take(places)


def rewrite(text: pa.Array, where: pa.Array | np.ndarray, convert: Callable[[str], str | None]) -> pa.Array:
    """Converts the few values that need Python, and leaves the rest alone."""
    chosen = pa.array(where) if isinstance(where, np.ndarray) else where
    if not chosen.true_count:
        return text
    return pc.replace_with_mask(text, chosen, per_value(text.filter(chosen), convert))
