"""Ways to make a small file and read it."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from scoring.read import load, parse
from scoring.reading import DAMAGE, LINE, Masking, Parsed, RawTable, Reading

MASKING = Masking(b"a key for tests")
RECEIVED = datetime(2025, 12, 1, tzinfo=UTC)
NOON = "2025-03-14T12:00:00Z"


def raw(content: str | bytes, masking: Masking = MASKING) -> RawTable:
    [table] = load(content.encode() if isinstance(content, str) else content, "file", masking)
    return table


def read(content: str | bytes, **reading: Any) -> Parsed:
    return parse(raw(content), Reading(**{"region": "GB", **reading}), RECEIVED)


def as_csv(rows: Iterable[Sequence[Any]], **dialect: Any) -> str:
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def with_column(name: str, values: Sequence[str], **reading: Any) -> Parsed:
    """Records that differ only in one column."""
    usual = {"account": "a", "time": NOON}
    rows = [{**usual, name: value}.values() for value in values]
    return read(as_csv([{**usual, name: ""}, *rows]), **{"stream": "calls", **reading})


def column(parsed: Parsed, field: str) -> list[Any]:
    return parsed.records[field].to_pylist()


def causes(parsed: Parsed) -> dict[int, str]:
    return {row["line"]: row["cause"] for row in parsed.rejects.to_pylist()}


def cells(table: RawTable) -> list[dict[str, str | None]]:
    return table.rows.drop_columns([LINE, DAMAGE]).to_pylist()


def lines(table: RawTable) -> list[int]:
    return table.rows[LINE].to_pylist()


def damaged_lines(table: RawTable) -> list[int]:
    return [row[LINE] for row in table.rows.to_pylist() if row[DAMAGE]]
