"""FreePBX's CDR report and `cdr` table: Asterisk's records with `calldate` as their only time."""

import pyarrow as pa

from scoring.formats.asterisk_records import translate_records
from scoring.formats.cells import Cells
from scoring.formats.format import Format, Translation
from scoring.reading import Reading
from scoring.streams import CALLS

REPORT_LIMIT = 100
CUT_SHORT = (
    f"This export has exactly {REPORT_LIMIT} rows, which is where FreePBX's report stops by default. "
    "If there were more calls, raise the report's result limit and export again."
)


def recognises(table: pa.Table) -> bool:
    return Cells(table).has("calldate", "dst", "channel", "billsec", "disposition")


def translate(table: pa.Table, reading: Reading) -> Translation:
    return translate_records(Cells(table), reading, warnings=(CUT_SHORT,) if len(table) == REPORT_LIMIT else ())


FREEPBX = Format("freepbx", "FreePBX CDR report", CALLS, recognises, translate)
