"""Tables as CSV that is safe to open in a spreadsheet."""

import json
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from scoring.columns import Column

# A spreadsheet runs what starts like a formula, so such text gets an apostrophe in front. Text that already looks
# guarded gets another, which makes the guard reversible. A signed number, such as a phone number, runs nothing.
FORMULA = r"'*[\s\p{Z}]*[=+\-@\t\r]"
SIGNED_NUMBER = r"^[+\-][0-9]+(\.[0-9]+)?$"


def write_csv(table: pa.Table, output: IO[bytes], header: bool = True) -> None:
    names = _guarded(pa.array(table.column_names)).to_pylist()
    cells = pa.table([_cells(column) for column in table.columns], names)
    pyarrow.csv.write_csv(cells, output, pyarrow.csv.WriteOptions(include_header=header))


def without_guard(text: Column) -> Column:
    """The text that `write_csv` was given."""
    return pc.replace_substring_regex(text, f"^'({FORMULA})", r"\1")


def times_as_text(column: Column) -> Column:
    """ISO 8601 in UTC. A column of anything else stays as it is."""
    if not pa.types.is_timestamp(column.type):
        return column
    text = pc.replace_substring(column.cast(pa.timestamp("us")).cast(pa.string()), " ", "T")
    return pc.binary_join_element_wise(pc.replace_substring(text, ".000000", ""), "Z", "")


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
    return _guarded(column) if pa.types.is_string(column.type) else times_as_text(column)


def _guarded(text: Column) -> Column:
    risky = pc.and_not(pc.match_substring_regex(text, f"^{FORMULA}"), pc.match_substring_regex(text, SIGNED_NUMBER))
    return pc.if_else(risky, pc.binary_join_element_wise("'", text, ""), text)
