"""Tables into the engine the way that an operator's files go: as CSV, through the readers."""

from io import BytesIO

import pyarrow as pa

from scoring.clock import FOREVER, to_datetime
from scoring.csv_output import write_csv
from scoring.read import load, parse, read_labels
from scoring.reading import Masking, RawTable, Reading
from scoring.reconcile import identify

RECEIVED = to_datetime(FOREVER // 2**10)


def csv_of(table: pa.Table) -> bytes:
    write_csv(table, file := BytesIO())
    return file.getvalue()


def records_of(file: bytes, reading: Reading) -> pa.Table:
    parsed = parse(_loaded(file), reading, RECEIVED)
    return identify(parsed.stream, parsed.records)


def labels_of(table: pa.Table) -> pa.Table:
    return read_labels(_loaded(csv_of(table)), Reading(timezone="UTC"))


def _loaded(file: bytes) -> RawTable:
    return load(file, "benchmark.csv", Masking(b"benchmark"))[0]
