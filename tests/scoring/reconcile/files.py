"""From the text of files to events."""

from datetime import UTC, datetime
from textwrap import dedent

from scoring import read
from scoring.reading import Masking, Reading
from scoring.reconcile import events_of
from scoring.streams import STREAMS

RECEIVED = datetime(2025, 1, 1, tzinfo=UTC)


def records_in(text, stream="calls", **reading):
    (raw,) = read.load(dedent(text).lstrip().encode(), "records.csv", Masking(b"key"))
    parsed = read.parse(raw, Reading(stream=stream, **{"region": "GB"} | reading), RECEIVED)
    assert not len(parsed.rejects), parsed.rejects.to_pylist()
    return parsed.records


def events_in(*texts, stream="calls", **reading):
    return events_of(STREAMS[stream], *(records_in(text, stream, **reading) for text in texts)).to_pylist()


def pick(events, *fields):
    return [tuple(event[field] for field in fields) for event in events]
