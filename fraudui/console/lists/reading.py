"""Typed lines and list files, as columns of text."""

import re
from io import BytesIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from scoring.csv_output import without_guard
from scoring.read import limits
from scoring.read.containers import archives, parquet, workbook
from scoring.read.containers.text import to_utf8
from scoring.reading import LINE, ReadError, TooLarge

MOST_ENTRIES = 3_000_000
SPELLINGS = {
    "value": "value number numbers testnumber e164 range ip address network cidr asn device merchant account",
    "prefix": "prefix prefixes",
    "low": "from start low first rangestart startnumber",
    "high": "to end high last rangeend endnumber",
    "expires": "expires",
    "note": "note",
    "field": "field",
}
COLUMNS = {spelling: name for name, spellings in SPELLINGS.items() for spelling in spellings.split()}
SEPARATORS = ",;\t|"


def lines_of(text: str | bytes) -> pa.Table:
    """A `value` and its LINE for each line that is neither empty nor a comment."""
    lines = pc.split_pattern_regex(pa.array([text], pa.large_string()), r"\r\n|\n|\r").flatten().cast(pa.string())
    table = pa.table({"value": lines, LINE: np.arange(1, len(lines) + 1)})
    return table.filter(pc.invert(pc.match_substring_regex(lines, r"^\s*(#|$)")))


def rows_of_file(data: bytes, name: str) -> pa.Table:
    """`value` and LINE, and `expires`, `note` and `field` where the file has them. Raises ReadError."""
    limits.check_file(len(data))
    members = [content for _, content in archives.unpack(data, name)]
    if len(members) != 1:
        raise ReadError(f"The archive holds {len(members)} files. Import one list at a time.")
    binary = next((each for each in (parquet, workbook) if each.recognises(members[0])), None)
    rows = _named(binary.read(members[0])) if binary else _from_text(to_utf8(members[0], None))
    if len(rows) > MOST_ENTRIES:
        raise TooLarge(f"An import takes at most {MOST_ENTRIES:,} entries, and this has {len(rows):,}. Split the file.")
    return rows


def _from_text(text: bytes) -> pa.Table:
    lines = lines_of(text)
    first = lines["value"][0].as_py() if len(lines) else ""
    separator = max(SEPARATORS, key=first.count)
    if not any(_column(cell) for cell in first.split(separator)):
        return lines
    header = lines[LINE][0].as_py()
    try:
        options = (
            pyarrow.csv.ReadOptions(skip_rows=header - 1),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
        )
        names = pyarrow.csv.open_csv(BytesIO(text), *options).schema.names
        as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()))
        table = pyarrow.csv.read_csv(BytesIO(text), *options, as_text)
    except pa.ArrowInvalid:
        raise ReadError("The file has a header, and not every row has as many cells.") from None
    table = pa.table([without_guard(cells) for cells in table.columns], names)
    return _named(table.append_column(LINE, pa.array(np.arange(len(table)) + header + 1)))


def _named(table: pa.Table) -> pa.Table:
    found: dict[str, pa.ChunkedArray] = {}
    for header, cells in zip(table.column_names, table.columns, strict=True):
        if name := _column(header):
            found.setdefault(name, pc.utf8_trim_whitespace(cells).fill_null(""))
    if "value" not in found and "prefix" in found:
        found["value"] = pc.replace_substring_regex(found["prefix"], r"(\d)$", r"\1*")
    if "low" in found and "high" in found and "value" not in found:
        found["value"] = pc.binary_join_element_wise(found["low"], found["high"], "-")
    if "value" not in found:
        raise ReadError("The file needs a column named value or prefix, or two named from and to.")
    return pa.table(
        {name: found[name] for name in ("value", "expires", "note", "field") if name in found} | {LINE: table[LINE]}
    )


def _column(header: str) -> str | None:
    return COLUMNS.get(re.sub(r"[^a-z0-9]", "", header.lower()))
