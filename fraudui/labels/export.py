"""Labelled incidents as a stream of bytes, in each format."""

import csv
import io
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice

from fraudui.labels.queries import INCIDENT_COLUMNS, Incident, incidents

ROWS_A_CHUNK = 5000

# A spreadsheet would run such a cell, or turn +44… into a number. The apostrophe is here too, so that
# taking one leading apostrophe off any cell gives back the text.
SPREADSHEET_TRIGGERS = ("=", "+", "-", "@", "'")


@dataclass(frozen=True)
class Format:
    title: str
    content_type: str
    encode: Callable[[Iterator[list[Incident]]], Iterator[bytes]]

    def chunks(self) -> Iterator[bytes]:
        rows = incidents()
        return self.encode(iter(lambda: list(islice(rows, ROWS_A_CHUNK)), []))


def _csv(batches: Iterator[list[Incident]]) -> Iterator[bytes]:
    yield ",".join(INCIDENT_COLUMNS).encode() + b"\r\n"
    for batch in batches:
        text = io.StringIO()
        csv.writer(text).writerows(map(_cell, row.values()) for row in batch)
        yield text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return _iso(value)
    if isinstance(value, str) and value.lstrip().startswith(SPREADSHEET_TRIGGERS):
        return f"'{value}"
    return value


def _json_lines(batches: Iterator[list[Incident]]) -> Iterator[bytes]:
    for batch in batches:
        yield "".join(json.dumps(row, default=_iso) + "\n" for row in batch).encode()


def _iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat().replace("+00:00", "Z")


def _parquet(batches: Iterator[list[Incident]]) -> Iterator[bytes]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    time = pa.timestamp("us", "UTC")
    schema = pa.schema((name, time if kind == "time" else kind) for name, kind in INCIDENT_COLUMNS.items())
    # Arrow counts the bytes that it has written, so the sink can be emptied after each row group.
    sink = io.BytesIO()
    with pq.ParquetWriter(sink, schema) as writer:
        for batch in batches:
            writer.write_table(pa.Table.from_pylist(batch, schema))
            yield sink.getvalue()
            sink.seek(0)
            sink.truncate()
    yield sink.getvalue()


FORMATS = {
    "csv": Format("CSV", "text/csv; charset=utf-8", _csv),
    "jsonl": Format("JSON Lines", "application/jsonl", _json_lines),
    "parquet": Format("Parquet", "application/vnd.apache.parquet", _parquet),
}
