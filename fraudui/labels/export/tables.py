"""What an export holds. Each table comes in pieces, so that memory does not grow with it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import pyarrow as pa
from django.db import connection

from fraudui.labels import queries
from fraudui.labels.models import Label
from fraudui.store.bulk import column_list
from scoring.breakdown import Breakdown
from scoring.clock import to_datetime
from scoring.streams import STREAMS, TIMESTAMP

ROWS_AT_ONCE = 5000
INCIDENTS_A_QUERY = 500

TEXT, NUMBER, WHOLE = pa.string(), pa.float64(), pa.int64()
Row = dict[str, Any]

# The first seven are the columns of a labels file.
INCIDENTS = pa.schema(
    {"label": TEXT, "account": TEXT, "start": TIMESTAMP, "end": TIMESTAMP, "known_at": TIMESTAMP, "kind": TEXT}
    | {"id": TEXT, "incident": WHOLE, "stream": TEXT, "namespace": TEXT, "segment": TEXT, "source": TEXT}
    | {"holder": TEXT, "loss": NUMBER, "currency": TEXT, "case_id": WHOLE, "risk": NUMBER, "reason": TEXT}
    | {"analyst": TEXT, "note": TEXT}
)
EVENT_FIELDS = {name: stream.schema.field(name).type for stream in STREAMS.values() for name in stream.event_fields}
EVENTS = pa.schema({"incident": WHOLE, "label": TEXT, "stream": TEXT, "namespace": TEXT} | EVENT_FIELDS)
FEATURES = pa.schema(
    {"incident": WHOLE, "label": TEXT, "time": TIMESTAMP, "currency": TEXT, "history_days": WHOLE}
    | {"metric": TEXT, "window": TEXT, "unit": TEXT}
    | dict.fromkeys(("value", "baseline", "floor", "ratio", "weight", "contribution"), NUMBER)
    | {"detector": TEXT, "risk": NUMBER, "share": NUMBER, "reasons": TEXT}
)


def _incidents(ids: list[int]) -> Iterator[Row]:
    for row in queries.incident_details(ids):
        row |= {"incident": row["id"], "id": row["event_id"]}
        yield {name: None if value == "" else value for name, value in row.items()}


def _events(ids: list[int]) -> Iterator[Row]:
    with connection.chunked_cursor() as cursor:
        cursor.execute(
            f"""SELECT l.id, l.label, e.stream, e.namespace, {column_list(list(EVENT_FIELDS), "e.")}
                FROM labels_label l JOIN store_event e
                ON e.stream = l.stream AND e.account_key = l.account_key AND e.time BETWEEN l.start AND l."end"
                WHERE l.id = ANY(%s) AND (l.event_id = '' OR l.event_id = e.id) ORDER BY l.id, e.time, e.key""",
            [ids],
        )
        while rows := cursor.fetchmany(ROWS_AT_ONCE):
            yield from (dict(zip(EVENTS.names, row, strict=True)) for row in rows)


def _features(ids: list[int]) -> Iterator[Row]:
    """The evidence of each case at its peak: a row for each metric in each window, and one for each detector."""
    evidence = Label.objects.filter(pk__in=ids, case__evidence__isnull=False).order_by("id", "-case__evidence__id")
    for incident, label, stored in evidence.distinct("id").values_list("id", "label", "case__evidence__breakdown"):
        breakdown = Breakdown.from_json(stored)
        shared = {
            "incident": incident,
            "label": label,
            "time": to_datetime(breakdown.time),
            "currency": breakdown.currency or None,
            "history_days": breakdown.history_days,
        }
        yield from (vars(term) | shared for term in breakdown.terms)
        yield from (vars(each) | shared | {"reasons": "\n".join(each.reasons)} for each in breakdown.findings)


def _table(
    schema: pa.Schema, rows_of: Callable[[list[int]], Iterable[Row]]
) -> Callable[[Sequence[int]], Iterator[pa.Table]]:
    def pieces(ids: Sequence[int]) -> Iterator[pa.Table]:
        groups = (list(ids[first : first + INCIDENTS_A_QUERY]) for first in range(0, len(ids), INCIDENTS_A_QUERY))
        rows = (row for group in groups for row in rows_of(group))
        # The first piece comes even if it is empty, since it carries the columns.
        yield pa.Table.from_pylist(list(islice(rows, ROWS_AT_ONCE)), schema)
        while piece := list(islice(rows, ROWS_AT_ONCE)):
            yield pa.Table.from_pylist(piece, schema)

    return pieces


TABLES = {
    "incidents": _table(INCIDENTS, _incidents),
    "events": _table(EVENTS, _events),
    "features": _table(FEATURES, _features),
}
