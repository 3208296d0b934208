"""An xlsx file in which text is never taken for a formula, a number or a link."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
from xlsxwriter import Workbook

ROWS_A_SHEET = 1_048_575
CHUNK_BYTES = 2**20


def encode_workbook(tables: Iterator[pa.Table]) -> Iterator[bytes]:
    """The format cannot be sent as it is written, so it grows in a private folder instead of in memory."""
    with TemporaryDirectory(prefix="fraudui-") as folder:
        path = Path(folder, "export.xlsx")
        with Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as book:
            _fill(book, tables)
        with path.open("rb") as file:
            yield from iter(lambda: file.read(CHUNK_BYTES), b"")


def _fill(book: Workbook, tables: Iterator[pa.Table]) -> None:
    first = next(tables)
    sheet, line = _add_sheet(book, first.column_names), 0
    # With this format a cell stays text even after someone edits it.
    as_text = book.add_format({"num_format": "@"})
    for table in chain([first], tables):
        for row in zip(*table.to_pydict().values(), strict=True):
            if line == ROWS_A_SHEET:
                sheet, line = _add_sheet(book, first.column_names), 0
            line += 1
            for column, value in enumerate(row):
                if isinstance(value, str):
                    sheet.write_string(line, column, value, as_text)
                elif value is not None:
                    sheet.write(line, column, value)


def _add_sheet(book: Workbook, names: list[str]) -> Any:
    sheet = book.add_worksheet()
    sheet.set_column(0, len(names) - 1, 21)
    sheet.freeze_panes(1, 0)
    sheet.write_row(0, 0, names, book.add_format({"bold": True}))
    return sheet
