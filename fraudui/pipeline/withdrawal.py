"""Takes an import's records back out of events, profiles and undecided cases."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from django.db.models import QuerySet

from fraudui.cases.models import Case
from fraudui.pipeline.campaigns import withdraw_campaigns
from fraudui.pipeline.case_states import mark_withdrawn
from fraudui.pipeline.history import relearn_crowd
from fraudui.pipeline.replay import ACCOUNTS_AT_ONCE, AFTERMATH, replay
from fraudui.pipeline.versions import recalibrate
from fraudui.store import bulk
from fraudui.store.events import delete_events, events_with_keys_of, insert_events, last_event_times
from fraudui.store.models import Import, LogEntry, SegmentState, Sequencer
from fraudui.store.payloads import unpack
from scoring.clock import DAY, NEVER
from scoring.columns import byte_runs, to_array, to_times
from scoring.reconcile import PART, ROW_BITS, reconcile
from scoring.streams import Stream


def withdraw(stream: Stream, sequencer: Sequencer, origin: Import, backfill: bool) -> None:
    entries = LogEntry.objects.filter(stream=stream.name, kind=LogEntry.Kind.RECORDS, position__lt=sequencer.position)
    gone = LogEntry.objects.filter(stream=stream.name, kind=LogEntry.Kind.WITHDRAWAL, position__lte=sequencer.position)
    withdrawn = np.array(gone.values_list("subject", flat=True))
    touched = []
    for records in _records(entries.filter(position__range=(origin.first_position or 0, origin.last_position or 0))):
        records = records.filter(to_array(records["pointer"]) >> ROW_BITS == origin.pk)
        if not len(records):
            continue
        events = _made_from(events_with_keys_of(stream, records, sequencer.longest_event), origin)
        if len(events):
            remade = _remake(stream, events, entries, withdrawn)
            delete_events(stream, events)
            insert_events(stream, remade)
            sequencer.events += len(remade) - len(events)
            touched += [_spans(each["account_key"], each["time"], each["ended"]) for each in (events, remade)]
    if touched:
        spans = pa.concat_tables(touched)
        _forget_scale(stream, sequencer)
        _rescore(stream, sequencer, _spans(*spans.columns), origin, backfill)
        withdraw_campaigns(stream, origin)
        if sequencer.version and sequencer.version.author_id is None:
            recalibrate(sequencer, sequencer.events)


def _records(entries: QuerySet[LogEntry]) -> Iterator[pa.Table]:
    for stream, position in entries.order_by("position").values_list("stream", "position"):
        query = "SELECT payload FROM store_logentry WHERE stream = %s AND position = %s"
        yield unpack(bulk.fetch(query, [stream, position])[0][0])


def _parts(events: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """What the events keep of their records, and the row of the event that each belongs to."""
    data, offsets = byte_runs(events["parts"])
    return data.view(PART), np.repeat(np.arange(len(events)), np.diff(offsets) // PART.itemsize)


def _made_from(events: pa.Table, origin: Import) -> pa.Table:
    parts, event = _parts(events)
    return events.take(np.unique(event[parts["pointer"] >> ROW_BITS == origin.pk]))


def _remake(stream: Stream, events: pa.Table, entries: QuerySet[LogEntry], withdrawn: np.ndarray) -> pa.Table:
    """From the other imports' records. Those that were mere duplicates until now share a key and time with a part."""
    parts, event = _parts(events)
    wanted = pa.table({"key": events["key"].take(event), "time": to_times(parts["time"])})
    times = pc.min_max(wanted["time"]).as_py()
    others = []
    for records in _records(entries.filter(earliest__lte=times["max"], latest__gte=times["min"])):
        places = pa.table({"key": records["key"], "time": records["time"], "row": np.arange(len(records))})
        records = records.take(np.sort(to_array(places.join(wanted, ["key", "time"], join_type="left semi")["row"])))
        others.append(records.filter(~np.isin(to_array(records["pointer"]) >> ROW_BITS, withdrawn)))
    return reconcile(stream, pa.concat_tables(others)).events


def _spans(account_key: pa.ChunkedArray, since: pa.ChunkedArray, until: pa.ChunkedArray) -> pa.Table:
    table = pa.table({"account_key": account_key, "since": since, "until": until})
    return table.group_by("account_key").aggregate([("since", "min"), ("until", "max")]).sort_by("account_key")


def _rescore(stream: Stream, sequencer: Sequencer, spans: pa.Table, origin: Import, backfill: bool) -> None:
    for first, end in pairwise([*range(0, len(spans), ACCOUNTS_AT_ONCE), len(spans)]):
        accounts, since, until = (to_array(column) for column in spans[first:end].columns)
        until += AFTERMATH
        _withdraw_cases(accounts, since, until, origin)
        since, until = since // DAY * DAY, (until // DAY + 1) * DAY - 1
        bulk.execute(
            """DELETE FROM store_peak peak USING unnest(%s, %s, %s) AS span(account_key, first, last)
               WHERE peak.account_key = span.account_key AND day BETWEEN first AND last""",
            [accounts, since // DAY, until // DAY],
        )
        emptied = accounts[last_event_times(stream, accounts, default=NEVER) == NEVER]
        bulk.execute("DELETE FROM store_profile WHERE account_key = ANY(%s)", [emptied])
        replay(stream, sequencer, accounts, since, until, backfill=backfill)


def _withdraw_cases(accounts: np.ndarray, since: np.ndarray, until: np.ndarray, origin: Import) -> None:
    """Widens each span to all of its account's open case, so that the replay opens anew what still deserves it."""
    for case in Case.objects.select_for_update().filter(account_key__in=accounts.tolist(), state=Case.State.OPEN):
        at = np.searchsorted(accounts, case.account_key)
        if any(start <= until[at] and end >= since[at] for start, end in case.episodes):
            since[at], until[at] = min(since[at], case.episodes[0][0]), max(until[at], case.episodes[-1][1])
            mark_withdrawn(case, origin)


def _forget_scale(stream: Stream, sequencer: Sequencer) -> None:
    """The clock and the links, and on an emptied stream the segments too, were learned from what is now gone."""
    newest = bulk.fetch(
        """SELECT max(known) FROM store_event
           WHERE stream = %(stream)s AND time > (SELECT max(latest) - interval '35 days' FROM store_import
                                                 WHERE stream = %(stream)s AND state <> 'withdrawn'
                                                 AND first_position < %(position)s)""",
        {"stream": sequencer.stream, "position": sequencer.position},
    )
    sequencer.clock = newest[0][0]
    if not sequencer.events:
        SegmentState.objects.filter(stream=sequencer.stream).delete()
    relearn_crowd(stream, sequencer)
