from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from django.db import connection

from fraudui.store.models import Event, Import, Sequencer
from scoring.expiry import EXPIRED, EXPIRY


@dataclass(frozen=True)
class RawRecord:
    import_id: int
    import_name: str
    line: int
    values: dict[str, str]


def raw_records(event: Event) -> list[RawRecord]:
    # Imported late: most pages need neither Arrow nor the kernels.
    import numpy as np

    from fraudui.store.raw import raw_rows
    from scoring.reading import DAMAGE, LINE
    from scoring.reconcile import PART, ROW_BITS

    pointers = sorted(
        divmod(pointer, 1 << ROW_BITS) for pointer in np.frombuffer(event.parts, PART)["pointer"].tolist()
    )
    records = []
    for import_id, group in groupby(pointers, key=lambda pointer: pointer[0]):
        name = Import.objects.values_list("name", flat=True).get(pk=import_id)
        for cells in raw_rows(import_id, [row for _, row in group]):
            values = {column: value for column, value in cells.items() if value and column not in (LINE, DAMAGE)}
            records.append(RawRecord(import_id, name, cells[LINE], values))
    return records


def stream_clock(stream: str) -> datetime | None:
    return Sequencer.objects.filter(stream=stream).values_list("clock", flat=True).first()


def shown_status(event: Event, clock: datetime | None) -> str | None:
    return EXPIRED if event.status == "active" and clock and event.known < clock - EXPIRY else event.status


def stream_status() -> dict[str, dict[str, int]]:
    """For each stream that has a log: its stored `events`, and the records that are `pending`: not yet scored."""
    with connection.cursor() as cursor:
        # One statement, so that work is not missed as it moves from one table to the next.
        cursor.execute(
            """SELECT head.stream, coalesce(done.events, 0),
                   (SELECT coalesce(sum(size), 0) FROM store_logentry
                    WHERE stream = head.stream AND position > coalesce(done.position, 0))
                 + (SELECT coalesce(sum(size), 0) FROM store_shardbatch WHERE stream = head.stream)
                 + (SELECT count(*) FROM store_replayrequest WHERE stream = head.stream)
               FROM store_loghead head LEFT JOIN store_sequencer done USING (stream)"""
        )
        return {stream: {"events": events, "pending": int(pending)} for stream, events, pending in cursor.fetchall()}


def account_names(stream: str, keys: Iterable[int]) -> dict[int, str]:
    """Of those that have events."""
    with connection.cursor() as cursor:
        cursor.execute(
            """SELECT wanted.key, e.account FROM unnest(%s::bigint[]) AS wanted(key),
               LATERAL (SELECT account FROM store_event WHERE stream = %s AND account_key = wanted.key LIMIT 1) e""",
            [list(set(keys)), stream],
        )
        return dict(cursor.fetchall())
