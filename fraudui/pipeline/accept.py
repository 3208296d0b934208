"""The first step: make a file's records durable, in the order in which they became known."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db import transaction
from django.db.models import QuerySet

from fraudui.store import bulk, log
from fraudui.store.models import Import, LogEntry
from fraudui.store.payloads import pack
from fraudui.store.raw import store_raw
from scoring.columns import to_array
from scoring.gaps import find_gaps
from scoring.reading import DAMAGE, LINE, Parsed, RawTable, Reading
from scoring.reconcile import ROW_BITS, identify, in_known_order
from scoring.streams import STREAMS

CHUNK_RECORDS = 50_000


@dataclass(frozen=True)
class Delivery:
    """A file whose raw rows are stored, and whose records are ready for the log."""

    origin: Import
    records: pa.Table


@transaction.atomic(savepoint=False)
def deliver(raw: RawTable, parsed: Parsed, reading: Reading, **details: Any) -> Delivery:
    """Stores the raw rows and the rejects. `details` are further fields of the Import."""
    times = pc.min_max(parsed.records["time"]).as_py()
    described = {
        "stream": parsed.stream.name,
        "name": raw.name,
        "reading": asdict(reading),
        "format": parsed.format,
        "columns": [name for name in raw.rows.column_names if name not in (LINE, DAMAGE)],
        "warnings": list(parsed.warnings),
        "sees_calls_in_progress": parsed.sees_calls_in_progress,
        "rows": len(raw.rows),
        "rejected": len(parsed.rejects),
        "skipped": len(raw.rows) - len(parsed.rejects) - len(parsed.records),
        "earliest": times["min"],
        "latest": times["max"],
        "gaps": find_gaps(to_array(parsed.records["time"])),
    }
    origin = Import.objects.create(**described | details)
    store_raw(origin, raw)
    if len(parsed.rejects):
        bulk.insert("store_reject", parsed.rejects.select(["row", "line", "cause"]), origin_id=origin.pk)
    return Delivery(origin, identify(parsed.stream, parsed.records, reading.namespace, origin.pk))


def append_records(deliveries: Sequence[Delivery], between_chunks: Callable[[int], None] | None = None) -> None:
    """Appends files of one stream as one sequence. `between_chunks` gets each position, and may wait for scoring."""
    first = deliveries[0].origin
    imports = Import.objects.filter(pk__in=[delivery.origin.pk for delivery in deliveries])
    for chunk in _chunks(first.stream, deliveries):
        position = _append(first, chunk, imports)
        if position and between_chunks:
            between_chunks(position)
    imports.filter(state=Import.State.ACCEPTING).update(state=Import.State.ACCEPTED)


@transaction.atomic(savepoint=False)
def _append(first: Import, chunk: pa.Table, imports: QuerySet[Import]) -> int | None:
    """Leaves out the records of an import that has been withdrawn meanwhile. None if that is all of them."""
    # Locked before the log, as a withdrawal does, so that no record can follow its import's withdrawal.
    standing = imports.exclude(state=Import.State.WITHDRAWN).order_by("pk").select_for_update(no_key=True)
    origin = to_array(chunk["pointer"]) >> ROW_BITS
    kept = np.isin(origin, list(standing.values_list("pk", flat=True)))
    if not kept.any():
        return None
    chunk = chunk if kept.all() else chunk.filter(kept)
    times = pc.min_max(chunk["time"]).as_py()
    position = log.append(
        first.stream,
        LogEntry.Kind.RECORDS,
        payload=pack(chunk),
        size=len(chunk),
        earliest=times["min"],
        latest=times["max"],
        backfill=first.backfill,
    )
    bulk.execute(
        """UPDATE store_import SET first_position = coalesce(first_position, %s), last_position = %s
           WHERE id = ANY(%s)""",
        [position, position, np.unique(origin[kept])],
    )
    return position


def _chunks(stream: str, deliveries: Sequence[Delivery]) -> Iterator[pa.Table]:
    records = in_known_order(STREAMS[stream], pa.concat_tables(delivery.records for delivery in deliveries))
    for first in range(0, len(records), CHUNK_RECORDS):
        yield records[first : first + CHUNK_RECORDS]
