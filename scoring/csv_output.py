"""Tables as CSV that is safe to open in a spreadsheet."""

import json
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from scoring.columns import Column

# A spreadsheet runs what starts like a formula. A signed number, such as a phone number, runs nothing.
FORMULA = r"^[=+\-@\t\r]"
SIGNED_NUMBER = r"^[+\-][0-9]+(\.[0-9]+)?$"


def write_csv(table: pa.Table, output: BinaryIO) -> None:
    header = _inert(pa.array(table.column_names)).to_pylist()
    pyarrow.csv.write_csv(pa.table([_cells(column) for column in table.columns], header), output)


def with_extra_columns(events: pa.Table) -> pa.Table:
    """Gives each of the source's other columns a column of its own again."""
    extras = (
        [json.loads(text or "{}") for text in events["extra"].to_pylist()]
        if events["extra"].null_count < len(events)
        else []
    )
    events = events.drop_columns("extra")
    for name in dict.fromkeys(name for extra in extras for name in extra):
        header = f"source {name}" if name in events.column_names else name
        events = events.append_column(header, pa.array([extra.get(name) for extra in extras], pa.string()))
    return events


def _cells(column: Column) -> Column:
    if pa.types.is_timestamp(column.type):
        text = pc.replace_substring(column.cast(pa.timestamp("us")).cast(pa.string()), " ", "T")
        return pc.binary_join_element_wise(pc.replace_substring(text, ".000000", ""), "Z", "")
    return _inert(column) if pa.types.is_string(column.type) else column


def _inert(text: Column) -> Column:
    risky = pc.and_not(pc.match_substring_regex(text, FORMULA), pc.match_substring_regex(text, SIGNED_NUMBER))
    return pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)
