"""Takes what fails out of the head of a queue.

The last try and its consequence are one transaction under the step's lock, so only work that has just
failed is set aside, never work whose worker was killed or lost its connection.
"""

import logging
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db import transaction

from fraudui.pipeline import locks, replay
from fraudui.pipeline.failures.trials import cause_of, failure_of, faulty_rows
from fraudui.pipeline.score import score_step
from fraudui.pipeline.sequence import sequence_entries, sequencer_of
from fraudui.store import bulk
from fraudui.store.entries import keep_records, make_void
from fraudui.store.models import FailedWork, LogEntry, ReplayRequest, ShardBatch
from fraudui.store.payloads import pack, pack_quickly, unpack_if_whole
from scoring.clock import to_datetime
from scoring.columns import to_array
from scoring.streams import Stream

logger = logging.getLogger(__name__)


@transaction.atomic
def clear_sequencer(stream: Stream) -> bool:
    """Whether it set anything aside."""
    if not locks.try_lock(stream.name, locks.SEQUENCER):
        return False
    return _clear_replay(stream) or _clear_entry(stream)


@transaction.atomic
def clear_shard(stream: Stream, shard: int) -> bool:
    """Whether it set anything aside. An account's events are already stored, so only their span is kept."""
    if not locks.try_lock(stream.name, shard):
        return False
    batch = ShardBatch.objects.filter(stream=stream.name, shard=shard).order_by("pk").first()
    if batch is None:
        return False
    piece = batch.pk, batch.size
    if not (error := failure_of(piece, partial(score_step, stream, shard, 1))):
        return False
    stored = ShardBatch.objects.filter(pk=batch.pk)
    if (deltas := unpack_if_whole(batch.payload)) is None:
        stored.delete()
        return _note(stream, error, batch.backfill, _spans_near(batch))

    def keep(rows: np.ndarray) -> None:
        stored.update(payload=pack_quickly(deltas.filter(rows)), size=rows.sum())

    def score_only(rows: np.ndarray) -> None:
        keep(rows)
        score_step(stream, shard, 1)

    faulty = faulty_rows(piece, to_array(deltas["account_key"]), score_only)
    if faulty.all():
        stored.delete()
    else:
        keep(~faulty)
    return _note(stream, error, batch.backfill, _spans_of(deltas.filter(faulty)))


def _clear_replay(stream: Stream) -> bool:
    waiting = ReplayRequest.objects.filter(stream=stream.name).order_by("requested", "pk")
    request = waiting.select_for_update(skip_locked=True).first()
    if request is None:
        return False
    if not (
        error := failure_of(("replay", request.pk), lambda: replay.fulfil(stream, sequencer_of(stream), [request]))
    ):
        return False
    _note(stream, error, request.backfill, [_span(request.account_key, request.since, request.until)])
    request.delete()
    return True


def _clear_entry(stream: Stream) -> bool:
    sequencer = sequencer_of(stream)
    entry = LogEntry.objects.filter(stream=stream.name, position__gt=sequencer.position).order_by("position").first()
    if entry is None:
        return False

    def sequence(rows: np.ndarray | None = None) -> None:
        if rows is not None and records is not None:
            keep_records(entry, records.filter(rows), sequencer.position)
        sequence_entries(stream, sequencer_of(stream), [entry])

    records, piece = unpack_if_whole(entry.payload or b""), (entry.position, entry.kind, entry.size)
    if not (error := failure_of(piece, sequence)):
        return False
    work = {name: getattr(entry, name) for name in ("kind", "position", "subject", "payload", "size")}
    if records is not None:
        faulty = faulty_rows(piece, np.arange(len(records)), sequence)
        keep_records(entry, records.filter(~faulty), sequencer.position)
        work |= {"payload": pack(records.filter(faulty)), "size": faulty.sum()}
    elif entry.kind == LogEntry.Kind.RECORDS:
        make_void(LogEntry.objects.filter(pk=entry.pk))
    else:
        sequencer.position = entry.position
        sequencer.save()
    return _note(stream, error, entry.backfill, [work])


def _spans_of(deltas: pa.Table) -> list[dict[str, Any]]:
    if "reported" in deltas.column_names:
        # The rest of a replay is history, which must not open cases when it is tried again.
        last = pc.max(deltas["until"])
        starts = pc.if_else(deltas["reported"], deltas["start"], last)
        deltas = deltas.set_column(deltas.column_names.index("start"), "start", starts)
    spans = deltas.group_by("account_key").aggregate([("start", "min"), ("until", "max")]).to_pylist()
    return [
        _span(
            each["account_key"], to_datetime(min(each["start_min"], each["until_max"])), to_datetime(each["until_max"])
        )
        for each in spans
    ]


def _spans_near(batch: ShardBatch) -> list[dict[str, Any]]:
    """For a batch that cannot be read: every account of its shard that it could have held."""
    rows = bulk.fetch(
        """WITH recent AS (SELECT min(earliest) AS since FROM store_logentry
                           WHERE stream = %(stream)s AND position >= %(position)s)
           SELECT account_key, CASE WHEN %(replay)s THEN max(time) ELSE min(time) END, max(ended)
           FROM store_event, recent
           WHERE stream = %(stream)s AND account_key & %(mask)s = %(shard)s AND (%(replay)s OR ended >= since)
           GROUP BY account_key""",
        vars(batch) | {"mask": locks.SHARDS - 1},
    )
    return [_span(*row) for row in rows]


def _span(account_key: int, since: object, until: object) -> dict[str, Any]:
    return {"kind": FailedWork.SCORING, "account_key": account_key, "since": since, "until": until}


def _note(stream: Stream, error: Exception, backfill: bool, work: list[dict[str, Any]]) -> bool:
    shared = {"stream": stream.name, "backfill": backfill, "cause": cause_of(error)}
    FailedWork.objects.bulk_create(FailedWork(**shared, **each) for each in work)
    transaction.on_commit(partial(logger.error, "Work on %s was set aside.", stream.name, exc_info=error))
    return True
