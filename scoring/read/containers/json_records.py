"""Flattens JSON objects into rows.

Arrow reads each block of objects whose keys are already known. A block with a broken line, or with a new key that
its longest objects do not show, is read one object at a time, and teaches its keys to the blocks after it.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from scoring.read import limits
from scoring.read.containers import rows
from scoring.read.containers.json_scan import quote_values
from scoring.read.containers.text import join_lines
from scoring.reading import TooLarge
from scoring.texts import contains, sizes

CHECKER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)
"""Decodes without the cost, or the length limit, of making numbers."""

Shape = dict[str, Any]
"""Each key seen, with the Shape of its object, or None for text."""

_FIRST_BLOCK = 16
_BLOCK_BYTES = 1_000_000
_UNSTORABLE_ESCAPE = re.compile(rb"\\u(?:0000|[dD][89a-fA-F])")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def read(objects: pa.Array, lines: np.ndarray, shape: Shape) -> pa.Table:
    """Adds the keys that it meets to `shape`."""
    parts: list[pa.Table] = []
    damaged: list[rows.Damaged] = []
    step = max(1, _BLOCK_BYTES * len(objects) // max(1, objects.nbytes))
    starts = [0, *range(_FIRST_BLOCK, len(objects), step)]
    for start, end in zip(starts, [*starts[1:], len(objects)], strict=True):
        block, numbers = objects[start:end], lines[start:end]
        part = _read_with_arrow(block, numbers, shape) if shape else None
        if part is None and len(block) > 4 * _FIRST_BLOCK:
            limits.check_shape(len(objects), _learn_from_longest(block, numbers, shape))
            part = _read_with_arrow(block, numbers, shape) if shape else None
        parts.append(_read_each(block, numbers, shape, damaged) if part is None else part)
        limits.check_shape(len(objects), parts[-1].num_columns - 2)
    return rows.join(parts, damaged)


def _learn_from_longest(block: pa.Array, numbers: np.ndarray, shape: Shape) -> int:
    """A key that few objects have is likeliest in the longest. Returns how many columns these have."""
    longest = np.sort(np.argsort(sizes(block), kind="stable")[-_FIRST_BLOCK:])
    return _read_each(block.take(longest), numbers[longest], shape, damaged=[]).num_columns - 2


def _read_with_arrow(block: pa.Array, numbers: np.ndarray, shape: Shape) -> pa.Table | None:
    text = join_lines(block).to_pybytes()
    if (b"\\" in text and b"\\u0000" in text) or not contains(block, r"^\s*\{").all():
        return None
    try:
        text = quote_values(text)
        table = pyarrow.json.read_json(
            pa.BufferReader(text),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(text) + 1),
            pyarrow.json.ParseOptions(
                newlines_in_values=True, explicit_schema=pa.schema(_fields(shape)), unexpected_field_behavior="error"
            ),
        )
        table.validate(full=True)
    except (pa.ArrowException, TooLarge):  # Broken lines can add up to a depth that none of them has.
        return None
    if len(table) != len(block):
        return None
    columns: dict[str, pa.ChunkedArray] = {}
    for name, column in _leaves(table.column_names, table.columns):
        columns[name] = pc.coalesce(column, columns[name]) if name in columns else column
    return rows.build(columns, numbers)


def _read_each(block: pa.Array, numbers: np.ndarray, shape: Shape, damaged: list[rows.Damaged]) -> pa.Table:
    sound = {}
    for number, line in zip(numbers.tolist(), block.to_pylist(), strict=True):
        try:
            is_object = isinstance(CHECKER.decode(line), dict)
        except ValueError:
            damaged.append(rows.Damaged(number, line, "the line is not complete JSON"))
            continue
        if is_object:
            sound[number] = line.encode()
        else:
            damaged.append(rows.Damaged(number, line, "the record is not a JSON object"))
    records = _decode(list(sound.values()))
    table = rows.from_records([_flatten(record) for record in records], list(sound))
    for record in records:
        _learn(shape, record)
    return table


def _learn(shape: Shape, record: dict[str, Any]) -> None:
    for name, value in record.items():
        if isinstance(value, dict):
            if not isinstance(shape.get(name), dict):
                shape[name] = {}
            _learn(shape[name], value)
        else:
            shape.setdefault(name, None)


def _fields(shape: Shape) -> list[tuple[str, pa.DataType]]:
    return [(name, pa.string() if inner is None else pa.struct(_fields(inner))) for name, inner in shape.items()]


def _leaves(names: list[str], columns: list[pa.ChunkedArray]) -> Iterator[tuple[str, pa.ChunkedArray]]:
    for name, column in zip(names, columns, strict=True):
        if pa.types.is_struct(column.type):
            yield from _leaves([f"{name}.{field.name}" for field in column.type], column.flatten())
        else:
            yield name, column


def _decode(objects: Sequence[bytes]) -> list[dict[str, Any]]:
    """Sound JSON objects as dictionaries whose values are text, None or more dictionaries."""
    text = quote_values(b",".join(objects))
    if _UNSTORABLE_ESCAPE.search(text):
        return json.loads(b"[%b]" % text, strict=False, object_hook=_storable)
    return json.loads(b"[%b]" % text, strict=False)


def _flatten(record: dict[str, Any], prefix: str = "") -> dict[str, str | None]:
    flat: dict[str, str | None] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat.update(_flatten(value, f"{prefix}{name}."))
        elif value is not None or prefix + name not in flat:
            flat[prefix + name] = value
    return flat


def _storable(record: dict[str, Any]) -> dict[str, Any]:
    return {
        _UNSTORABLE.sub("", name): _UNSTORABLE.sub("", value) if isinstance(value, str) else value
        for name, value in record.items()
    }
