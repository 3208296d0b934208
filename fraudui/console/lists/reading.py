"""Typed lines and list files, as columns of text."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.csv_output import without_guard
from scoring.read import limits
from scoring.read.containers import archives, delimited, parquet, workbook
from scoring.read.containers.header import ROWS_SEARCHED
from scoring.read.containers.rows import text_columns, without_blank_rows
from scoring.read.containers.text import to_utf8
from scoring.reading import DAMAGE, LINE, ReadError, TooLarge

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
SEPARATOR = r"[,;\t|]"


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
    if not _has_header(lines["value"][:ROWS_SEARCHED].to_pylist()):
        return lines
    table = delimited.read(text, COLUMNS.keys())
    if len(damaged := table.filter(table[DAMAGE].is_valid())):
        raise ReadError(f"Line {damaged[LINE][0]}: {damaged[DAMAGE][0]}. Nothing was added.")
    table = without_blank_rows(table)
    texts = text_columns(table)
    return _named(pa.table([*map(without_guard, texts.columns), table[LINE]], [*texts.column_names, LINE]))


def _has_header(opening: list[str]) -> bool:
    """Below a title, one familiar name is not enough: it could be a value."""
    counts = [sum(bool(_column(cell)) for cell in re.split(SEPARATOR, line)) for line in opening]
    return any(count >= (2 if place else 1) for place, count in enumerate(counts))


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
