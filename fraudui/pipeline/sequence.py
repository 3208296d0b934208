"""The second step, one worker a stream at a time: reconcile the log's records and pass deltas to the shards."""

from itertools import takewhile
from uuid import uuid4

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db import transaction

from fraudui.pipeline import locks, replay
from fraudui.pipeline.accept import CHUNK_RECORDS
from fraudui.pipeline.dispatch import dispatch
from fraudui.pipeline.labelling import apply_label_entries
from fraudui.pipeline.population import learn_from
from fraudui.pipeline.versions import activate, recalibrate
from fraudui.pipeline.withdrawal import withdraw
from fraudui.store import bulk
from fraudui.store.counts import add_to_imports
from fraudui.store.events import delete_events, events_with_keys_of, insert_events
from fraudui.store.models import Import, LogEntry, LogHead, Sequencer, ShardBatch
from fraudui.store.payloads import unpack
from fraudui.tuning.models import Version
from scoring.calibration import checkpoints
from scoring.columns import to_array
from scoring.deltas import deltas_of
from scoring.reconcile import DUPLICATE, MERGED, NEW, ROW_BITS, reconcile
from scoring.reconcile.parts import longest_span
from scoring.streams import Stream

MOST_ENTRIES = 2_000


def has_work(stream: Stream) -> bool:
    done = Sequencer.objects.filter(stream=stream.name).values_list("position", flat=True).first() or 0
    return LogHead.objects.filter(stream=stream.name, position__gt=done).exists() or replay.are_due(stream, idle=True)


@transaction.atomic
def sequence_step(stream: Stream, most: int = MOST_ENTRIES) -> bool:
    """Whether it did anything."""
    if not locks.try_lock(stream.name, locks.SEQUENCER):
        return False
    # A crash may undo the step, but the log still has its records. Whatever builds on it waits for the disk.
    bulk.execute("SET LOCAL synchronous_commit = off")
    sequencer = sequencer_of(stream)
    waiting = LogEntry.objects.filter(stream=stream.name, position__gt=sequencer.position).order_by("position")
    entries = list(waiting.defer("payload")[:most])
    if replay.are_due(stream, idle=not entries):
        replay.replay_requested(stream, sequencer, most)
        return True
    return bool(entries) and sequence_entries(stream, sequencer, entries)


def sequencer_of(stream: Stream) -> Sequencer:
    sequencer, _ = Sequencer.objects.select_related("version").get_or_create(stream=stream.name)
    if sequencer.version is None:
        recalibrate(sequencer, 0)
        sequencer.save()
    return sequencer


def sequence_entries(stream: Stream, sequencer: Sequencer, entries: list[LogEntry]) -> bool:
    """As many of them as go together. False if the first has to wait."""
    if entries[0].kind == LogEntry.Kind.RECORDS:
        _sequence_records(stream, sequencer, _run_of_records(entries))
    elif entries[0].kind == LogEntry.Kind.LABEL:
        labels = takewhile(lambda entry: entry.kind == LogEntry.Kind.LABEL, entries[: replay.ACCOUNTS_AT_ONCE])
        apply_label_entries(stream, sequencer, list(labels))
    elif not _apply(stream, sequencer, entries[0]):
        return False
    sequencer.save()
    return True


def _apply(stream: Stream, sequencer: Sequencer, entry: LogEntry) -> bool:
    # A withdrawal removes cases and profiles, so it waits until no shard could still be writing them.
    if entry.kind == LogEntry.Kind.WITHDRAWAL and ShardBatch.objects.filter(stream=stream.name).exists():
        return False
    sequencer.position = entry.position
    if entry.kind == LogEntry.Kind.VERSION:
        activate(sequencer, Version.objects.get(pk=entry.subject or 0))
    elif entry.kind == LogEntry.Kind.LISTS:
        sequencer.lists_token = uuid4()
    elif entry.kind == LogEntry.Kind.WITHDRAWAL:
        withdraw(stream, sequencer, Import.objects.get(pk=entry.subject or 0), entry.backfill)
    return True


def _run_of_records(entries: list[LogEntry]) -> list[LogEntry]:
    alike = list(
        takewhile(lambda entry: (entry.kind, entry.backfill) == (entries[0].kind, entries[0].backfill), entries)
    )
    return alike[: max(1, int(np.searchsorted(np.cumsum([entry.size for entry in alike]), CHUNK_RECORDS, "right")))]


def _sequence_records(stream: Stream, sequencer: Sequencer, entries: list[LogEntry]) -> None:
    payloads = bulk.fetch(
        "SELECT payload FROM store_logentry WHERE stream = %s AND position BETWEEN %s AND %s ORDER BY position",
        [stream.name, entries[0].position, entries[-1].position],
    )
    records = pa.concat_tables(unpack(payload) for (payload,) in payloads).combine_chunks()
    stored = events_with_keys_of(stream, records, sequencer.longest_event)
    reconciled = reconcile(stream, records, stored)
    delete_events(stream, stored.take(reconciled.replaced))
    insert_events(stream, reconciled.events)

    origin = to_array(records["pointer"]) >> ROW_BITS
    deltas = learn_from(stream, sequencer, deltas_of(stream, reconciled))
    record = to_array(deltas["record"])
    deltas = deltas.append_column("import_id", pa.array(origin[record]))
    sequencer.position, done = entries[0].position, 0
    if sequencer.version and sequencer.version.author_id is None:
        for first, events in checkpoints(reconciled.outcomes, sequencer.events, sequencer.calibrated_at):
            cut = int(np.searchsorted(record, first))
            dispatch(sequencer, deltas[done:cut], backfill=entries[0].backfill)
            recalibrate(sequencer, events)
            done = cut
    dispatch(sequencer, deltas[done:], backfill=entries[0].backfill)

    sequencer.position = entries[-1].position
    sequencer.events += len(reconciled.events) - len(reconciled.replaced)
    sequencer.longest_event = max(sequencer.longest_event, longest_span(reconciled.events))
    newest = pc.max(records["known"]).as_py()
    sequencer.clock = max(newest, sequencer.clock or newest)
    outcomes = reconciled.outcomes
    add_to_imports(origin, events=outcomes == NEW, merged=outcomes == MERGED, duplicates=outcomes == DUPLICATE)
