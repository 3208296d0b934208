"""Builds the table that every container gives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.read import limits
from scoring.reading import DAMAGE, LINE
from scoring.texts import flags, present

_POINT_DECIMALS = {b"decimal": b"."}
_OPTIONAL_COLUMNS = {b"columns": b"optional"}


class Damaged(NamedTuple):
    line: int
    text: str
    cause: str


def build(columns: Mapping[str, pa.Array], lines: Sequence[int] | np.ndarray) -> pa.Table:
    limits.check_shape(len(lines), len(columns))
    return pa.table(
        [*columns.values(), pa.array(lines, pa.int64()), pa.nulls(len(lines), pa.string())],
        [*distinct_names(list(columns)), LINE, DAMAGE],
    )


def from_records(records: Sequence[Mapping[str, str | None]], lines: Sequence[int] | np.ndarray) -> pa.Table:
    headers = list({name: None for record in records for name in record})
    limits.check_shape(len(records), len(headers))
    return build({name: pa.array([record.get(name) for record in records], pa.string()) for name in headers}, lines)


def join(parts: Sequence[pa.Table], damaged: Sequence[Damaged] = ()) -> pa.Table:
    """One table in the file's order. A damaged row has its whole text in the first column."""
    headers = list({name: None for part in parts for name in part.column_names if name not in (LINE, DAMAGE)})
    if damaged:
        headers = headers or ["1"]
        lines, texts, causes = zip(*damaged, strict=True)
        parts = [*parts, pa.table({headers[0]: texts, LINE: lines, DAMAGE: causes})]
    if len(parts) <= 1:
        return parts[0] if parts else build({}, [])
    limits.check_shape(sum(map(len, parts)), len(headers))
    table = pa.concat_tables(parts, promote_options="default").select([*headers, LINE, DAMAGE])
    return table if (np.diff(table[LINE].to_numpy()) >= 0).all() else table.sort_by(LINE)


def shifted(table: pa.Table, column: str, by: int) -> pa.Table:
    return table.set_column(table.column_names.index(column), column, pc.add(table[column], by)) if by else table


def text_columns(rows: pa.Table) -> pa.Table:
    return rows.drop_columns([LINE, DAMAGE])


def distinct_names(headers: Sequence[str]) -> list[str]:
    """A column with no name gets its number, and a repeated name gets `(2)`."""
    taken = dict.fromkeys((LINE, DAMAGE))
    for place, header in enumerate(headers, 1):
        name = first_choice = header.replace("\0", "").strip() or str(place)
        copy = 1
        while name in taken:
            copy += 1
            name = f"{first_choice} ({copy})"
        taken[name] = None
    return list(taken)[2:]


def without_blank_rows(rows: pa.Table) -> pa.Table:
    blank = ~present(rows[DAMAGE])
    for column in text_columns(rows).columns:
        if not blank.any():
            break
        blank &= ~flags(pc.not_equal(pc.utf8_trim_whitespace(column), ""))
    return rows.filter(~blank) if blank.any() else rows


def with_point_decimals(rows: pa.Table) -> pa.Table:
    """Notes that the file had real numbers, so that the text 1.234 cannot mean a thousand and more."""
    return rows.replace_schema_metadata((rows.schema.metadata or {}) | _POINT_DECIMALS)


def has_point_decimals(rows: pa.Table) -> bool:
    return _POINT_DECIMALS.items() <= (rows.schema.metadata or {}).items()


def with_optional_columns(rows: pa.Table) -> pa.Table:
    """Notes that each record names its own columns, so that the next file may well have others."""
    return rows.replace_schema_metadata((rows.schema.metadata or {}) | _OPTIONAL_COLUMNS)


def has_optional_columns(rows: pa.Table) -> bool:
    return _OPTIONAL_COLUMNS.items() <= (rows.schema.metadata or {}).items()
