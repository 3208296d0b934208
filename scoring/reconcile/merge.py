"""Merges records into the events that are already stored."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from scoring.columns import byte_runs, to_array, to_binary, to_times
from scoring.reconcile.fold import DUPLICATE, NEW, PART, fold
from scoring.reconcile.lineup import line_up
from scoring.reconcile.parts import copied_fields, parts_of
from scoring.streams import TIMESTAMP, Stream

KEYS = ("namespace", "account_key", "key")


def event_schema(stream: Stream) -> pa.Schema:
    keys = [("namespace", pa.string()), ("account_key", pa.int64()), ("key", pa.int64())]
    fields = [stream.schema.field(name) for name in stream.event_fields]
    return pa.schema([*keys, ("known", TIMESTAMP), ("ended", TIMESTAMP), *fields, ("parts", pa.large_binary())])


@dataclass(frozen=True)
class Reconciled:
    outcomes: np.ndarray
    """NEW, MERGED or DUPLICATE, for each record."""
    states: pa.Table
    """Each stored event as it was, then each record's event just after that record."""
    before: np.ndarray
    """For each record, the row of `states` that holds its event just before it, or -1."""
    absorbed: np.ndarray
    """The rows of `states` that hold events which ceased to be, because a record joined them to another."""
    absorbed_by: np.ndarray
    """For each of those, that record."""
    events: pa.Table
    """The events that are new or changed."""
    event_of: np.ndarray
    """For each record, its row of `events`. It means nothing for a duplicate."""
    replaced: np.ndarray
    """The rows of the stored events that those replace."""

    def changes(self, amounts: np.ndarray) -> np.ndarray:
        """Given an amount for each row of `states`, what each record added to the sum over all events."""
        change = amounts[len(self.states) - len(self.before) : len(self.states)].copy()
        change[self.before >= 0] -= amounts[self.before[self.before >= 0]]
        np.subtract.at(change, self.absorbed_by, amounts[self.absorbed])
        return change


def reconcile(stream: Stream, records: pa.Table, stored: pa.Table | None = None) -> Reconciled:
    """`records` come from `identify`. `stored` must hold every event that one of them could belong to."""
    stored = event_schema(stream).empty_table() if stored is None else stored
    data, offsets = byte_runs(stored["parts"])
    old_parts = np.repeat(np.arange(len(stored)), np.diff(offsets) // PART.itemsize)
    # A row is a stored event or a record, in that order.
    row = np.concatenate([old_parts, len(stored) + np.arange(len(records))])
    parts = np.concatenate([data.view(PART), parts_of(stream, records)])
    copied = [*KEYS, *copied_fields(stream)]
    values = pa.concat_tables([stored.select(copied), records.select(copied)]).combine_chunks()

    lineup = line_up(to_array(values["key"])[row], parts, old_parts, len(stored))
    event, parts, lined_up_row = lineup.event, parts.take(lineup.part), row[lineup.part]
    outcome, summaries, sources = fold(event, parts, len(copied) - len(KEYS))

    own_event, own_row = event[lineup.own], lined_up_row[lineup.own]
    last_part, previous, last_row = np.empty(len(values), int), np.empty(len(values), int), np.empty(len(values), int)
    last_part[own_row], last_row[own_event] = lineup.own, own_row
    previous[own_row] = np.where(np.diff(own_event, prepend=-1) == 0, np.roll(own_row, 1), -1)
    merged = np.flatnonzero(outcome[last_part] != NEW)
    states = _states(stream, values, summaries.take(last_part), merged, lined_up_row[sources[last_part[merged]]])
    at = last_part[len(stored) :]

    absorbed = np.flatnonzero(lineup.absorbed_at >= 0)
    changed = np.zeros(len(lineup.survivor), bool)
    changed[lineup.survivor[event[at[outcome[at] != DUPLICATE]]]] = True
    kept = np.flatnonzero(changed[event] & (outcome != DUPLICATE))
    starts = np.append(np.flatnonzero(np.diff(event[kept], prepend=-1)), len(kept))
    events = states.take(last_row[changed[: len(values)]]).append_column("parts", to_binary(parts.take(kept), starts))
    return Reconciled(
        outcomes=outcome[at],
        states=states,
        before=previous[len(stored) :],
        absorbed=last_row[absorbed],
        absorbed_by=row[lineup.absorbed_at[absorbed]] - len(stored),
        events=events.select(event_schema(stream).names),
        event_of=np.cumsum(changed)[lineup.survivor[event[at]]] - 1,
        replaced=np.flatnonzero(changed[lineup.survivor[: len(stored)]]),
    )


def _states(stream: Stream, values: pa.Table, summary: np.ndarray, merged: np.ndarray, sources: np.ndarray) -> pa.Table:
    """`sources` has, for each of the `merged` rows, the row that each field is from. The other rows keep their own."""
    columns = {name: values[name] for name in KEYS}
    source = np.arange(len(values))
    for index, name in enumerate(copied_fields(stream)):
        source[merged] = sources[:, index]
        is_same = values[name].take(sources[:, index]).equals(values[name].take(merged))
        columns[name] = values[name] if is_same else values[name].take(source)
    status = pa.array(summary["status"].copy(), mask=summary["status"] < 0)
    columns |= {name: to_times(summary[name]) for name in ("time", "ended", "known")}
    columns["updated"] = to_times(summary["known"], ~summary["touched"])
    columns["status"] = pa.array(stream.fields["status"].choices).take(status)
    if stream.money:
        columns[stream.money] = pa.array(summary["money"].round(9), mask=np.isnan(summary["money"]))
    if stream.has_duration:
        columns["duration"] = pa.array(summary["duration"].round(6), mask=np.isnan(summary["duration"]))
        columns["estimated"] = pa.array(summary["estimated"].copy(), mask=np.isnan(summary["money"]))
    return pa.table(columns)
