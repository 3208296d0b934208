"""Writes the columns that are not fields as one JSON object for each row."""

import json
from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import whole
from scoring.texts import NO_TEXT, contains, rewrite

# Names repeat on every row, so the whole column can outgrow one Arrow array.
_ROWS_AT_ONCE = 65_536
_CONTROL_ESCAPES = {0: "", **{code: f"\\u{code:04x}" for code in range(1, 32)}}


def as_json(columns: Mapping[str, pa.Array], count: int) -> pa.ChunkedArray:
    """Empty cells are left out, and a row with none but those is null."""
    if not columns:
        return pa.chunked_array([pa.nulls(count, pa.string())])
    starts = range(0, count, _ROWS_AT_ONCE)
    pieces = ({name: values.slice(start, _ROWS_AT_ONCE) for name, values in columns.items()} for start in starts)
    return pa.chunked_array(map(_objects, pieces), pa.string())


def _objects(columns: Mapping[str, pa.Array]) -> pa.Array:
    members = [_members(name, values) for name, values in columns.items()]
    joined = pc.binary_join_element_wise(*members, "}", "", null_handling="replace")
    return pc.if_else(pc.equal(joined, "}"), NO_TEXT, pc.binary_replace_slice(joined, 0, 1, "{"))


def _members(name: str, values: pa.Array) -> pa.Array:
    """Each with a comma before it."""
    text = pc.utf8_trim_whitespace(whole(values).cast(pa.string()))
    text = pc.if_else(pc.equal(text, ""), NO_TEXT, text)
    if contains(text, r'[\x00-\x1f"\\]').any():
        text = pc.replace_substring(pc.replace_substring(text, "\\", "\\\\"), '"', '\\"')
        text = rewrite(text, contains(text, r"[\x00-\x1f]"), lambda value: value.translate(_CONTROL_ESCAPES))
    return pc.binary_join_element_wise(f',{json.dumps(name, ensure_ascii=False)}:"', text, '"', "")
