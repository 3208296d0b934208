"""Reads what a file has gained as it would be read within the whole file."""

from dataclasses import replace
from datetime import datetime

import numpy as np

from fraudui.ingest.intake import Intake
from scoring.columns import to_array
from scoring.read.containers.rows import shifted
from scoring.read.parts import only_rows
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
    parsed = only_rows(intake.parse(raw, received), old, len(raw.rows) - old)
    shift = lines_before - before.count(b"\n")
    rows, rejects = shifted(raw.rows[old:], LINE, shift), shifted(parsed.rejects, "line", shift)
    return replace(raw, rows=rows), replace(parsed, rejects=rejects)
