"""The first step: make a file's records durable, in the order in which they became known."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from fraudui.store import bulk, log
from fraudui.store.models import Import, LogEntry
from fraudui.store.payloads import pack
from fraudui.store.raw import store_raw
from scoring.clock import to_datetime
from scoring.columns import to_array
from scoring.gaps import find_gaps, telling_times
from scoring.read.raw_file import RawFile
from scoring.reading import DAMAGE, LINE, Parsed, RawTable, Reading
from scoring.reconcile import ROW_BITS, identify
from scoring.reconcile.backlog import Backlog, known_order_chunks
from scoring.spool import Spool
from scoring.streams import STREAMS

CHUNK_RECORDS, CHUNKS_AHEAD = 50_000, 2
BESIDE_A_FEED = 4_000
"""A live record waits for the chunks ahead of it, so beside a feed a bulk import gives up some speed for small ones."""
FEED_IS_LIVE_FOR = timedelta(minutes=2)


@dataclass(frozen=True)
class Delivery:
    """A file whose raw rows are stored, and whose records are ready for the log."""

    origin: Import
    records: pa.Table | Backlog


@transaction.atomic(savepoint=False)
def deliver(raw: RawTable, parsed: Parsed, reading: Reading, **details: Any) -> Delivery:
    """Stores the raw rows and the rejects. `details` are further fields of the Import."""
    origin = _new_import(raw, parsed, reading, details)
    _count(origin, raw, parsed)
    _describe_times(origin, to_array(parsed.records["time"]))
    origin.save()
    store_raw(origin, len(raw.rows), lambda start, stop: raw.rows[start:stop])
    _store_rejects(origin, parsed)
    return Delivery(origin, identify(parsed.stream, parsed.records, reading.namespace, origin.pk))


@transaction.atomic(savepoint=False)
def deliver_in_parts(
    file: RawFile, parts: Iterator[tuple[RawTable, Parsed]], reading: Reading, spool: Spool, **details: Any
) -> Delivery:
    """As `deliver`, but memory holds one part at a time, and the records wait on disk."""
    origin, times = None, np.empty(0, np.int64)
    for raw, parsed in parts:
        if origin is None:
            origin, backlog = _new_import(raw, parsed, reading, details), Backlog(parsed.stream, spool)
            origin.save()
        _count(origin, raw, parsed)
        _store_rejects(origin, parsed)
        times = telling_times(np.append(times, to_array(parsed.records["time"])))
        backlog.add(identify(parsed.stream, parsed.records, reading.namespace, origin.pk))
    assert origin, "a file has at least one part"
    backlog.close()
    _describe_times(origin, times)
    origin.save()
    store_raw(origin, len(file), file.between)
    return Delivery(origin, backlog)


def _new_import(raw: RawTable, parsed: Parsed, reading: Reading, details: dict[str, Any]) -> Import:
    described = {
        "stream": parsed.stream.name,
        "name": raw.name,
        "reading": asdict(reading),
        "format": parsed.format,
        "columns": [name for name in raw.rows.column_names if name not in (LINE, DAMAGE)],
    }
    return Import(rows=0, rejected=0, skipped=0, **described | details)


def _count(origin: Import, raw: RawTable, parsed: Parsed) -> None:
    origin.rows += len(raw.rows)
    origin.rejected += len(parsed.rejects)
    origin.skipped += len(raw.rows) - len(parsed.rejects) - len(parsed.records)
    origin.warnings = list(dict.fromkeys([*origin.warnings, *parsed.warnings]))
    origin.sees_calls_in_progress |= parsed.sees_calls_in_progress


def _describe_times(origin: Import, times: np.ndarray) -> None:
    if len(times):
        origin.earliest, origin.latest = to_datetime(times.min()), to_datetime(times.max())
        origin.gaps = find_gaps(times)


def _store_rejects(origin: Import, parsed: Parsed) -> None:
    if len(parsed.rejects):
        bulk.insert("store_reject", parsed.rejects.select(["row", "line", "cause"]), origin_id=origin.pk)


def append_records(deliveries: Sequence[Delivery], wait_for: Callable[[int], None] | None = None) -> None:
    """Appends files of one stream as one sequence.

    `wait_for` returns once a position is scored. It holds a bulk import back, so that live records pass it.
    """
    first = deliveries[0].origin
    imports = Import.objects.filter(pk__in=[delivery.origin.pk for delivery in deliveries])
    for chunk in known_order_chunks(STREAMS[first.stream], [each.records for each in deliveries], CHUNK_RECORDS):
        size, ahead = (BESIDE_A_FEED, 0) if wait_for and _has_live_feed(first.stream) else (len(chunk), CHUNKS_AHEAD)
        for start in range(0, len(chunk), size):
            position = append_chunk(first, chunk[start : start + size], imports)
            if position and wait_for:
                wait_for(position - ahead)
    imports.filter(state=Import.State.ACCEPTING).update(state=Import.State.ACCEPTED)


def _has_live_feed(stream: str) -> bool:
    newest = Import.objects.filter(pk__in=Import.objects.order_by("-pk")[:1_000])
    fed = newest.filter(stream=stream, channel__in=[Import.Channel.API, Import.Channel.WATCH], backfill=False)
    return fed.filter(received__gt=timezone.now() - FEED_IS_LIVE_FOR).exists()


@transaction.atomic(savepoint=False)
def append_chunk(first: Import, chunk: pa.Table, imports: QuerySet[Import]) -> int | None:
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
