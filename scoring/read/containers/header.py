"""Finds the header of a sheet among its title rows, and applies it."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import takewhile

import pyarrow as pa
import pyarrow.compute as pc

from scoring.read import limits, names
from scoring.read.containers.rows import distinct_names
from scoring.reading import DAMAGE, LINE
from scoring.texts import flags

ROWS_SEARCHED = 50
_FEWEST_CELLS_UNDER_A_TITLE = 8

_VALUE = re.compile(r"^[-+($€£]*\d[\d\s.,:/()TZ+-]*$|\d:\d\d")


@dataclass(frozen=True)
class Header:
    cells: Sequence[str] | None
    """None for a file with no header row."""
    preamble: frozenset[int]
    """The rows, by index, that are titles or the header itself."""
    width: int

    def column_names(self, width: int) -> list[str]:
        return distinct_names(self.cells or [""] * width)

    @property
    def named_width(self) -> int:
        """Without the empty cells that a trailing separator leaves."""
        return max((place for place, cell in enumerate(self.cells or (), 1) if cell.strip()), default=0)


@dataclass(frozen=True)
class _Row:
    filled: int
    values: int
    known: int

    @classmethod
    def of(cls, cells: Sequence[str], familiar: Set[str]) -> "_Row":
        filled = [cell[:200] for cell in map(str.strip, cells) if cell]
        values = sum(map(bool, map(_VALUE.search, filled)))
        known = {names.key_without_unit(cell) for cell in filled} & familiar if values <= 1 else ()
        return cls(len(filled), values, len(known))


def find_header(first_rows: Sequence[Sequence[str]], familiar: Set[str] = names.KNOWN_NAMES) -> Header:
    widths = Counter(len(cells) for cells in first_rows if any(cells))
    limits.check_shape(1, max(widths, default=0))
    rows = [_Row.of(cells, familiar) for cells in first_rows]
    fullest = max((row.filled for row in rows), default=0)
    records = [index for index, row in enumerate(rows) if row.values and row.filled > max(1, fullest / 2)]
    first_record = records[0] if records else len(rows)
    # A line such as "From,1 May,To,31 May" passes for a record, so familiar names count wherever they are.
    candidates = [
        index
        for index, row in enumerate(rows)
        if (row.known >= 2 and (not row.values or index <= first_record))
        or (index < first_record and not row.values and row.filled > fullest / 2)
    ]
    if not candidates:
        width = max(widths, key=lambda each: (widths[each], each), default=0)
        # A switch's file has no header, but may have gained a title. A cut-off record has values, and is none.
        titles = takewhile(lambda index: 0 < rows[index].filled <= 2 and not rows[index].values, range(first_record))
        return Header(None, frozenset(titles if fullest >= _FEWEST_CELLS_UNDER_A_TITLE else ()), width)
    best = max(candidates, key=lambda index: (rows[index].known, rows[index].filled, -index))
    cells = first_rows[best]
    early_records = {index for index in records if index < best and len(first_rows[index]) == len(cells)}
    return Header(cells, frozenset(range(best + 1)) - early_records, len(cells))


def tidy(rows: pa.Table, header: Header) -> pa.Table:
    """Leaves out repeats of the header, and columns with neither a name nor a value."""
    if header.cells is None:
        return rows
    repeats = flags(rows[DAMAGE].is_null())
    for cell, column in zip(header.cells, rows.columns, strict=False):
        if cell.strip() and repeats.any():
            repeats &= flags(pc.equal(pc.utf8_trim_whitespace(column), cell.strip()))
    void = [
        name
        for cell, name in zip(header.cells, rows.column_names, strict=False)
        if not cell.strip() and name not in (LINE, DAMAGE) and not pc.max(pc.binary_length(rows[name])).as_py()
    ]
    return (rows.filter(~repeats) if repeats.any() else rows).drop_columns(void)
