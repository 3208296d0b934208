"""Taking rows out of the tables that are stored compressed: the log's records and the raw blocks."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db.models import QuerySet

from fraudui.store.models import FailedWork, LogEntry, RawBlock
from fraudui.store.payloads import pack, unpack, unpack_if_whole
from scoring.reading import DAMAGE, LINE
from scoring.reconcile import ROW_BITS

PAYLOADS_AT_ONCE = 20


def logged_records(entries: QuerySet[LogEntry]) -> Iterator[tuple[LogEntry, pa.Table]]:
    for entry in entries.filter(kind=LogEntry.Kind.RECORDS).order_by("position").iterator(PAYLOADS_AT_ONCE):
        yield entry, unpack(entry.payload or b"")


def failed_records(stream: str) -> Iterator[tuple[FailedWork, pa.Table]]:
    """Those that the sequencer took out of the log."""
    for work in FailedWork.objects.filter(stream=stream, payload__isnull=False).iterator(PAYLOADS_AT_ONCE):
        if (records := unpack_if_whole(work.payload or b"")) is not None:
            yield work, records


def raw_blocks(blocks: QuerySet[RawBlock]) -> Iterator[tuple[RawBlock, pa.Table, np.ndarray]]:
    """Each with its rows, and their pointers."""
    for block in blocks.iterator(PAYLOADS_AT_ONCE):
        rows = unpack(block.payload)
        yield block, rows, (block.origin_id << ROW_BITS) + block.first_row + np.arange(len(rows))


def blank_rows(block: RawBlock, rows: pa.Table, chosen: np.ndarray, why: str) -> None:
    """The rows stay in place, empty, since events point to their neighbours by number."""
    emptied = pa.table(
        [
            cells if name == LINE else pc.if_else(chosen, pa.scalar(why if name == DAMAGE else None, cells.type), cells)
            for name, cells in zip(rows.column_names, rows.columns, strict=True)
        ],
        schema=rows.schema,
    )
    if not emptied.equals(rows):
        # Arrow may keep a null's old text in its buffer. Taking the rows copies only what shows.
        block.payload = pack(emptied.take(np.arange(len(rows))))
        block.save(update_fields=["payload"])
