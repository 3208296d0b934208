"""Each format turns a run of tables with the same columns, of which there is at least one, into bytes."""

import io
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from fraudui.labels.export.workbook import encode_workbook
from scoring.csv_output import times_as_text, write_csv


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    content_type: str
    encode: Callable[[Iterator[pa.Table]], Iterator[bytes]]
    is_text: bool = False


class Sink(io.RawIOBase):
    """Lets a writer's output be sent on as it comes. It cannot seek, so no writer goes back to patch a header."""

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._parts.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        parts, self._parts = self._parts, []
        return b"".join(parts)


def _csv(tables: Iterator[pa.Table]) -> Iterator[bytes]:
    for place, table in enumerate(tables):
        write_csv(table, text := io.BytesIO(), header=place == 0)
        yield text.getvalue()


def _json_lines(tables: Iterator[pa.Table]) -> Iterator[bytes]:
    for table in tables:
        yield "".join(json.dumps(row) + "\n" for row in _with_text_times(table).to_pylist()).encode()


def _parquet(tables: Iterator[pa.Table]) -> Iterator[bytes]:
    sink, first = Sink(), next(tables)
    with pq.ParquetWriter(sink, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
            yield sink.take()
    yield sink.take()


def _xlsx(tables: Iterator[pa.Table]) -> Iterator[bytes]:
    # A spreadsheet's own times have no zone and no microseconds.
    return encode_workbook(map(_with_text_times, tables))


def _with_text_times(table: pa.Table) -> pa.Table:
    return pa.table([times_as_text(column) for column in table.columns], table.column_names)


FORMATS = {
    each.name: each
    for each in (
        Format("csv", "CSV", "text/csv; charset=utf-8", _csv, is_text=True),
        Format("xlsx", "Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _xlsx),
        Format("jsonl", "JSON Lines", "application/jsonl", _json_lines, is_text=True),
        Format("parquet", "Parquet", "application/vnd.apache.parquet", _parquet),
    )
}
