"""Spreadsheets. The table is on the sheet whose header has most of the names that we know."""

import io
import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Any

import pyarrow as pa

from scoring.read import limits, names
from scoring.read.containers import rows
from scoring.read.containers.archives import OLD_OFFICE, ZIP
from scoring.read.containers.header import ROWS_SEARCHED, Header, find_header, tidy
from scoring.read.values.numbers import AMBIGUOUS
from scoring.reading import ReadError

_MOST_EXACT_DIGITS = 15

Line = tuple[int, list[Any]]


def recognises(data: bytes) -> bool:
    return data.startswith((*ZIP, OLD_OFFICE))


def read(data: bytes) -> pa.Table:
    sheets = [(lines, find_header([_texts(cells) for _, cells in lines[:ROWS_SEARCHED]])) for lines in _sheets(data)]
    if not sheets:
        raise ReadError("The workbook is empty.")
    _, header = max(sheets, key=lambda sheet: (_known_names(sheet[1]), len(sheet[0])))
    # A long export runs on over several sheets. Its lines are then counted through them all.
    same = [(lines, each) for lines, each in sheets if each is header or (each.cells and each.cells == header.cells)]
    parts, before = [], 0
    for lines, each in same:
        body = [line for place, line in enumerate(lines) if place not in each.preamble]
        columns = {
            name: pa.array([_text(cells[place]) for _, cells in body], pa.string())
            for place, name in enumerate(header.column_names(header.width))
        }
        parts.append(rows.build(columns, [before + number for number, _ in body]))
        before += lines[-1][0]
    table = tidy(rows.join(parts), header)
    typed = (cell for lines, _ in same for _, cells in lines for cell in cells if isinstance(cell, str))
    return table if any(map(re.compile(AMBIGUOUS).match, typed)) else rows.with_point_decimals(table)


def _sheets(data: bytes) -> list[list[Line]]:
    from python_calamine import CalamineError, CalamineWorkbook

    sheets = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            limits.check_shape(sheet.height, sheet.width)
            cells_by_line = enumerate(sheet.to_python(skip_empty_area=False), 1)
            sheets.append([(number, cells) for number, cells in cells_by_line if cells.count("") < len(cells)])
    except (CalamineError, OSError, ValueError, OverflowError) as error:
        raise ReadError(f"The workbook cannot be read: {error}. Save it again as xlsx or CSV.") from None
    return [lines for lines in sheets if lines]


def _known_names(header: Header) -> int:
    return len(names.KNOWN_NAMES.intersection(map(names.key_without_unit, header.cells or ())))


def _texts(cells: Sequence[Any]) -> list[str]:
    return [_text(cell) for cell in cells]


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.replace("\0", "")
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float | int):
        # A spreadsheet has already lost the end of a longer number. Say so, rather than show wrong digits.
        return f"{cell:.{_MOST_EXACT_DIGITS}g}" if abs(cell) < 10**_MOST_EXACT_DIGITS else f"{cell:.5E}"
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds():.15g}s"
    return cell.isoformat() if isinstance(cell, datetime | time) else str(cell)
