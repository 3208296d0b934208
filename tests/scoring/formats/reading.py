"""Takes a file's text the whole way that a user's would go."""

import csv
import io
import json
from datetime import UTC, datetime

from scoring.read import load, parse
from scoring.reading import Masking, Reading
from scoring.reconcile import events_of

RECEIVED = datetime(2026, 1, 1, tzinfo=UTC)


def parsed(content, **reading):
    text = content if isinstance(content, str) else json.dumps(content)
    (raw,) = load(text.encode(), "upload", Masking(b"key"))
    return parse(raw, Reading(**{"region": "GB", **reading}), RECEIVED)


def events(*files, fields, **reading):
    """The named fields of each event, oldest first. No row may be set aside on the way."""
    results = [parsed(file, **reading) for file in files]
    assert [cause for each in results for cause in each.rejects["cause"].to_pylist()] == []
    table = events_of(results[0].stream, *(each.records for each in results))
    return [tuple(event[name] for name in fields.split()) for event in table.to_pylist()]


def at(clock, day="2025-06-02"):
    return datetime.fromisoformat(f"{day}T{clock}Z")


def as_csv(rows, header=None, quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, quoting=quoting, lineterminator="\n").writerows([header, *rows] if header else rows)
    return text.getvalue()


def as_table(records):
    return as_csv([list(each.values()) for each in records], list(records[0]))
