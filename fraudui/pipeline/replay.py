"""The one repair tool: score accounts again from their stored events.

The sequencer reads the events, because only it sees them exactly as of a position in the log. They then queue
behind the shard's other deltas, so nothing is missed or counted twice.
"""

from datetime import timedelta

import numpy as np
import pyarrow as pa
from django.utils import timezone

from fraudui.labels.scoring import labels_at
from fraudui.pipeline import locks
from fraudui.pipeline.dispatch import dispatch
from fraudui.pipeline.population import look_up
from fraudui.store import bulk
from fraudui.store.events import events_of_accounts, last_event_times
from fraudui.store.models import ReplayRequest, Sequencer
from scoring.clock import DAY, NEVER, to_micros
from scoring.columns import to_array, to_times
from scoring.deltas import replayed_deltas
from scoring.labelling import apply_labels, only
from scoring.streams import Stream

HISTORY = 90 * DAY
AFTERMATH = 7 * DAY
"""For this long an event stays in its account's windows."""
ACCOUNTS_AT_ONCE = 200
LONGEST_WAIT = timedelta(minutes=1)


def request_replays(stream: Stream, late: pa.Table, backfill: bool) -> None:
    spans = late.group_by("account_key").aggregate([("start", "min"), ("until", "max")])
    rows = {"since": to_times(to_array(spans["start_min"])), "until": to_times(to_array(spans["until_max"]))}
    bulk.upsert(
        "store_replayrequest",
        pa.table({"account_key": spans["account_key"], **rows}),
        ["account_key"],
        update="""since = least(old.since, excluded.since), until = greatest(old.until, excluded.until),
                  backfill = old.backfill AND excluded.backfill""",
        stream=stream.name,
        backfill=backfill,
        requested=timezone.now(),
    )


def are_due(stream: Stream, idle: bool) -> bool:
    """Replays give way to new records, and to an import that would only ask for them again, but not for long."""
    oldest = ReplayRequest.objects.filter(stream=stream.name).order_by("requested").first()
    if oldest is None:
        return False
    return oldest.requested < timezone.now() - LONGEST_WAIT or (idle and not locks.is_importing(stream.name))


def replay_requested(stream: Stream, sequencer: Sequencer, most: int) -> None:
    waiting = ReplayRequest.objects.filter(stream=stream.name).order_by("requested", "pk")
    fulfil(stream, sequencer, list(waiting.select_for_update(skip_locked=True)[: min(most, ACCOUNTS_AT_ONCE)]))


def fulfil(stream: Stream, sequencer: Sequencer, requests: list[ReplayRequest]) -> None:
    for backfill in {request.backfill for request in requests}:
        spans = [
            (request.account_key, to_micros(request.since), to_micros(request.until) + AFTERMATH)
            for request in requests
            if request.backfill == backfill
        ]
        replay(stream, sequencer, *np.array(spans).T, backfill=backfill)
    ReplayRequest.objects.filter(pk__in=[request.pk for request in requests]).delete()


def rebuild_profiles(stream: Stream, sequencer: Sequencer, accounts: np.ndarray) -> None:
    after_all = last_event_times(stream, accounts, default=0) + HISTORY
    replay(stream, sequencer, accounts, after_all, after_all, backfill=False)


def replay(
    stream: Stream, sequencer: Sequencer, accounts: np.ndarray, since: np.ndarray, until: np.ndarray, *, backfill: bool
) -> None:
    """Scores each account's span again, with its history. Where the span is recent, the result is its new profile."""
    order = np.argsort(accounts)
    accounts, since, until = accounts[order], since[order], until[order]
    last = last_event_times(stream, accounts, default=NEVER)
    recent = until >= last - HISTORY
    events = events_of_accounts(
        stream, accounts, (np.minimum(since, last) - HISTORY).clip(min=0), np.where(recent, last, until).clip(min=0)
    )
    labels = only(labels_at(stream.name, sequencer.position, accounts), "fraud", "legit")
    deltas = apply_labels(look_up(stream, sequencer, replayed_deltas(stream, events)), labels)
    index, time = np.searchsorted(accounts, to_array(deltas["account_key"])), to_array(deltas["until"])
    deltas = deltas.append_column("adopted", pa.array(recent[index]))
    deltas = deltas.append_column("reported", pa.array((time >= since[index]) & (time <= until[index])))
    dispatch(sequencer, deltas, backfill=backfill, replay=True)
