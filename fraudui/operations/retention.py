"""Dropping what is older than the operator wants kept.

Events go first, with their records in the log; then the raw rows that no record points to any more. Each step is short
and starts from what is stored, so scoring goes on meanwhile and an interrupted run is finished by the next.
"""

from datetime import datetime, timedelta
from itertools import chain

import numpy as np
import pyarrow as pa
from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.operations.packed import blank_rows, failed_records, logged_records, raw_blocks
from fraudui.operations.pausing import paused
from fraudui.pipeline.accept import CHUNK_RECORDS
from fraudui.pipeline.locks import SEQUENCER
from fraudui.store import bulk
from fraudui.store.entries import keep_records
from fraudui.store.models import Import, LogEntry, RawBlock, Reject, Sequencer
from scoring.columns import to_array
from scoring.reconcile import ROW_BITS

ENTRIES_AT_ONCE = 500
DROPPED = "dropped by retention"

DROP_EVENTS = """
    DELETE FROM store_event e
    WHERE stream = %(stream)s AND key = ANY(%(keys)s) AND time BETWEEN %(since)s AND %(cutoff)s AND ended < %(cutoff)s
    AND NOT EXISTS (
        SELECT FROM cases_case c, jsonb_array_elements(c.episodes) AS episode
        WHERE c.account_key = e.account_key AND c.state <> 'withdrawn'
        AND e.ended >= to_timestamp((episode->>0)::bigint / 1e6) - interval '1 day'
        AND e.time <= to_timestamp((episode->>1)::bigint / 1e6) + interval '1 day')
    AND NOT EXISTS (
        SELECT FROM labels_label l WHERE l.account_key = e.account_key AND e.time BETWEEN l.start AND l."end")
    AND NOT EXISTS (SELECT FROM cases_touch t WHERE t.account_key = e.account_key AND t.key = e.key)"""

# An id that comes back after two days names another event, so a day either way is this one.
RECORDS_WITH_EVENTS = """
    SELECT DISTINCT place - 1 FROM unnest(%(keys)s, %(times)s) WITH ORDINALITY AS record(key, micros, place)
    JOIN store_event e USING (key) WHERE stream = %(stream)s AND time >= %(since)s
    AND to_timestamp(micros / 1e6) BETWEEN time - interval '1 day' AND ended + interval '1 day'"""


def prune() -> int:
    """Returns how many events it dropped."""
    if not settings.RETENTION_DAYS:
        return 0
    cutoff, dropped = timezone.now() - timedelta(days=settings.RETENTION_DAYS), 0
    for sequencer in Sequencer.objects.all():
        dropped += _drop_events(sequencer, cutoff)
        _drop_raw_rows(sequencer, cutoff)
    if dropped:
        audit(None, "retention.applied", events=dropped, before=cutoff.isoformat(timespec="seconds"))
    return dropped


def _drop_events(sequencer: Sequencer, cutoff: datetime) -> int:
    log = LogEntry.objects.filter(stream=sequencer.stream, position__lte=sequencer.position, earliest__lt=cutoff)
    done = dropped = 0
    while run := list(
        log.filter(position__gt=done).order_by("position").values_list("position", "size")[:ENTRIES_AT_ONCE]
    ):
        positions, sizes = np.array(run).T
        last = int(positions[min(np.searchsorted(sizes.cumsum(), CHUNK_RECORDS), len(run) - 1)])
        with paused(sequencer.stream, [SEQUENCER]):
            entries = logged_records(log.filter(position__gt=done, position__lte=last))
            count = sum(_drop_from(entry, records, cutoff, sequencer.longest_event) for entry, records in entries)
            Sequencer.objects.filter(pk=sequencer.pk).update(events=F("events") - count)
        done, dropped = last, dropped + count
    return dropped


def _drop_from(entry: LogEntry, records: pa.Table, cutoff: datetime, longest_event: timedelta) -> int:
    times = to_array(records["time"])
    kept = times >= cutoff.timestamp() * 1e6
    old = np.flatnonzero(~kept)
    parameters = {
        "stream": entry.stream,
        "keys": to_array(records["key"])[old],
        "times": times[old],
        "since": (entry.earliest or cutoff) - longest_event - timedelta(days=1),
        "cutoff": cutoff,
    }
    dropped = bulk.execute(DROP_EVENTS, parameters)
    kept[old[[place for (place,) in bulk.fetch(RECORDS_WITH_EVENTS, parameters)]]] = True
    if not kept.all():
        keep_records(entry, records.filter(kept), sequenced=entry.position)
    return dropped


def _drop_raw_rows(sequencer: Sequencer, cutoff: datetime) -> None:
    imports = Import.objects.filter(
        Q(earliest__lt=cutoff) | Q(received__lt=cutoff),
        Q(last_position=None) | Q(last_position__lte=sequencer.position),
        ~Q(state=Import.State.ACCEPTING) | Q(received__lt=cutoff),
        Exists(RawBlock.objects.filter(origin=OuterRef("pk"))),
        stream=sequencer.stream,
    )
    for origin in imports.only("stream", "received", "latest", "first_position", "last_position").iterator():
        rejects = Reject.objects.filter(origin=origin)
        # A row that was set aside has no time of its own, so it is as old as the whole of its import.
        if min(origin.received, origin.latest or origin.received) < cutoff:
            rejects.delete()
        _keep_only(origin, _pointers_in_use(origin, rejects))


def _pointers_in_use(origin: Import, rejects: QuerySet[Reject]) -> np.ndarray:
    span = (origin.first_position or 0, origin.last_position or 0)
    entries = logged_records(LogEntry.objects.filter(stream=origin.stream, position__range=span))
    set_aside = (origin.pk << ROW_BITS) + np.fromiter(rejects.values_list("row", flat=True), np.int64)
    pointers = np.concatenate(
        [set_aside, *(to_array(records["pointer"]) for _, records in chain(entries, failed_records(origin.stream)))]
    )
    return np.sort(pointers[pointers >> ROW_BITS == origin.pk])


def _keep_only(origin: Import, in_use: np.ndarray) -> None:
    if not len(in_use):
        origin.blocks.all().delete()
    for first_row in origin.blocks.values_list("first_row", flat=True):
        # Locked, or a block read just before an erasure would be written back with the erased rows.
        with transaction.atomic():
            for block, rows, pointers in raw_blocks(origin.blocks.filter(first_row=first_row).select_for_update()):
                first, end = np.searchsorted(in_use, [pointers[0], pointers[-1] + 1])
                blank_rows(block, rows, ~np.isin(pointers, in_use[first:end]), DROPPED)
