"""Asterisk's call detail records: Master.csv in all its widths, and tables that name the same columns."""

import pyarrow as pa
import pyarrow.compute as pc

from scoring.formats.asterisk_records import DISPOSITIONS, translate_records
from scoring.formats.cells import SAMPLE, Cells, among, by_position, every, mostly, some
from scoring.formats.format import Format, Translation
from scoring.reading import Reading
from scoring.streams import CALLS
from scoring.texts import matches, only

CALL = ("channel", "dstchannel", "lastapp", "lastdata", "start", "answer", "end", "duration", "billsec", "disposition")
MASTER = ("accountcode", "src", "dst", "dcontext", "clid", *CALL, "amaflags")
CUSTOM = ("clid", "src", "dst", "dcontext", *CALL, "amaflags", "accountcode", "uniqueid", "userfield")
"""The sample mapping of cdr_custom, whose file is also called Master.csv."""
UNIQUE_ID = r"(?:.+-)?\d{9,10}\.\d+"


def recognises(table: pa.Table) -> bool:
    cells = Cells(table.slice(0, SAMPLE))
    named = cells.has("dst", "channel", "billsec", "disposition", "start")
    return named or (cells.has("16") and (_disposition_in(cells, MASTER) or _disposition_in(cells, CUSTOM)))


def translate(table: pa.Table, reading: Reading) -> Translation:
    if Cells(table).has("billsec"):
        return translate_records(Cells(table), reading)
    if _disposition_in(Cells(table.slice(0, SAMPLE)), CUSTOM):
        return translate_records(Cells(by_position(table, CUSTOM)), reading)
    named = by_position(table, MASTER)
    for name, column in _optional_columns(table).items():
        named = named.append_column(name, column)
    return translate_records(Cells(named), reading)


def _disposition_in(cells: Cells, layout: tuple[str, ...]) -> bool:
    return mostly(among(cells(str(layout.index("disposition") + 1)), DISPOSITIONS))


def _optional_columns(table: pa.Table) -> dict[str, pa.Array]:
    """Three options each append columns, and can be switched on in the middle of a file, so every row is looked at.

    A spreadsheet pads all rows to one width, so the width is told by where `sequence`, always a number, stands.
    """
    cells = Cells(table)
    column = {place: cells(str(place)) for place in range(17, 22)}
    wide = {21: column[21].is_valid()}
    wide[20] = pc.and_not(column[20].is_valid(), wide[21])
    wide[19] = pc.and_not(column[19].is_valid(), some(wide[20], wide[21]))
    # With only one of them, column 17 is the unique id or the user field, and only its shape says which.
    certain = some(wide[21], every(column[18].is_valid(), column[19].is_null()))
    has_id = pc.and_not(pc.or_(certain, matches(column[17], UNIQUE_ID)), wide[19])
    return {
        "uniqueid": only(has_id, column[17]),
        "peeraccount": pc.coalesce(*(only(rows, column[width - 2]) for width, rows in wide.items())),
        "linkedid": pc.coalesce(*(only(rows, column[width - 1]) for width, rows in wide.items())),
    }


ASTERISK = Format("asterisk", "Asterisk call detail records", CALLS, recognises, translate)
