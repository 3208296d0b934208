"""JSON Lines. Arrow reads each block whose keys are already known; a block with a new key or a broken line is read
line by line, and teaches its keys to the blocks after it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from scoring.read.arrays import flags
from scoring.read.containers import json_records, rows
from scoring.read.containers.json_scan import quote_values
from scoring.read.containers.text import join_lines, split_lines
from scoring.reading import TooLarge

_FIRST_BLOCK_LINES = 64
_BLOCK_BYTES = 1_000_000

Shape = dict[str, Any]
"""Each key seen, with the Shape of its object, or None for text."""


def read(text: bytes) -> pa.Table:
    lines = split_lines(text)
    filled = np.flatnonzero(flags(pc.not_equal(pc.ascii_trim_whitespace(lines), "")))
    parts: list[pa.Table] = []
    damaged: list[rows.Damaged] = []
    shape: Shape = {}
    step = max(1, _BLOCK_BYTES * len(filled) // len(text))
    for indices in np.split(filled, range(_FIRST_BLOCK_LINES, len(filled), step)):
        block, numbers = lines.take(indices), indices + 1
        part = _read_with_arrow(block, numbers, shape) if shape else None
        parts.append(_read_each(block, numbers, shape, damaged) if part is None else part)
    return rows.join(parts, damaged)


def _read_with_arrow(block: pa.Array, numbers: np.ndarray, shape: Shape) -> pa.Table | None:
    text = join_lines(block).to_pybytes()
    if b"\\u0000" in text or not pc.all(pc.starts_with(pc.ascii_ltrim_whitespace(block), "{")).as_py():
        return None
    try:
        text = quote_values(text)
        table = pyarrow.json.read_json(
            pa.BufferReader(text),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(text) + 1),
            pyarrow.json.ParseOptions(explicit_schema=pa.schema(_fields(shape)), unexpected_field_behavior="error"),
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
            is_object = isinstance(json_records.CHECKER.decode(line), dict)
        except ValueError:
            damaged.append(rows.Damaged(number, line, "the line is not complete JSON"))
            continue
        if is_object:
            sound[number] = line.encode()
        else:
            damaged.append(rows.Damaged(number, line, json_records.NOT_AN_OBJECT))
    records = json_records.decode(list(sound.values()))
    table = json_records.to_rows(records, list(sound))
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
