"""What an event keeps of each of its records: enough to merge one more, whatever the order of arrival."""

from datetime import timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import SECOND
from scoring.columns import Matcher, as_bits, byte_runs, to_array
from scoring.hashing import hash_column, hash_rows
from scoring.reconcile.fold import ANSWERED, ENDED, PART, RUNNING, UNNAMED, WHOLE
from scoring.reconcile.identity import talk_span
from scoring.streams import Stream

COMPUTED_FIELDS = ("time", "updated", "status", "duration", "estimated")
STAGES = {"active": RUNNING, "answered": ANSWERED}


def copied_fields(stream: Stream) -> list[str]:
    """The fields that an event takes from one of its records, where the others are worked out from all of them."""
    return [name for name in stream.event_fields if name not in (*COMPUTED_FIELDS, stream.money)]


def longest_span(events: pa.Table) -> timedelta:
    """From an event's start to the last end that any of its records gave. Its id reaches on from there."""
    data, offsets = byte_runs(events["parts"])
    parts, starts = data.view(PART), np.repeat(to_array(events["time"]), np.diff(offsets) // PART.itemsize)
    spans = parts["talk_start"] - starts + np.nan_to_num(parts["duration"]) * SECOND
    return timedelta(microseconds=np.ceil(spans.max(initial=0)))


def parts_of(stream: Stream, records: pa.Table) -> np.ndarray:
    parts = np.zeros(len(records), PART)
    parts["pointer"] = to_array(records["pointer"])
    parts["fingerprint"] = hash_rows((records[name] for name in stream.fields), np.zeros(len(records), np.int64))
    parts["time"] = to_array(records["time"])
    parts["known"] = to_array(records["known"])
    parts["touched"] = to_array(records["updated"].is_valid())
    parts["talk_start"] = talk_span(stream, records)[0]
    parts["money"] = to_array(records[stream.money], missing=np.nan) if stream.money else np.nan

    statuses = stream.fields["status"].choices
    parts["status"] = to_array(pc.index_in(records["status"], pa.array(statuses)), missing=-1)
    parts["stage"] = np.array([*(STAGES.get(status, ENDED) for status in statuses), ENDED])[parts["status"]]

    parts["duration"], parts["leg"] = np.nan, WHOLE
    if stream.has_duration:
        parts["duration"] = to_array(records["duration"], missing=np.nan)
        parts["estimated"] = to_array(records["estimated"], missing=False)
        parts["leg"] = np.where(to_array(records["leg"].is_valid()), hash_column(records["leg"]) | WHOLE, UNNAMED)

    matches = Matcher(records)
    parts["preference"] = as_bits(matches(condition) for condition in reversed(stream.prefers))
    parts["filled"] = as_bits(
        to_array(records[stream.fields[name].follows or name].is_valid()) for name in copied_fields(stream)
    )
    return parts
