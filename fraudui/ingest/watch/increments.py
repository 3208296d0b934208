"""Reads what a file has gained as it would be read within the whole file."""

from dataclasses import replace
from datetime import datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fraudui.ingest.intake import Intake
from scoring.columns import to_array
from scoring.reading import LINE, Parsed, RawTable


def read_increment(
    before: bytes, gained: bytes, lines_before: int, name: str, intake: Intake, received: datetime
) -> tuple[RawTable, Parsed] | None:
    """`before` is the file's opening and its latest rows. None if it has gained no row.

    A row alone shows neither its header, nor its date order, nor which way the clocks went, nor a call's other rows.
    """
    if not gained.strip(b"\0 \t\r\n"):
        return None
    (raw,) = intake.load(before + gained, name)
    old = int(np.searchsorted(to_array(raw.rows[LINE]), len(before.splitlines()), "right"))
    if old == len(raw.rows):
        return None
    parsed = intake.parse(raw, received)
    shift = lines_before - before.count(b"\n")
    rows = _shifted(raw.rows[old:], LINE, shift)
    records, rejects = (
        _shifted(table.filter(pc.field("row") >= old), "row", -old) for table in (parsed.records, parsed.rejects)
    )
    skipped = len(rows) - len(records) - len(rejects)
    return replace(raw, rows=rows), replace(
        parsed, records=records, rejects=_shifted(rejects, "line", shift), skipped=skipped
    )


def _shifted(table: pa.Table, column: str, by: int) -> pa.Table:
    return table.set_column(table.column_names.index(column), column, pc.add(table[column], by))
