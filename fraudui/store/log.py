"""Appending to a stream's log."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import connection, transaction

from fraudui.stack.wake import wake
from fraudui.store import bulk
from fraudui.store.models import LogEntry


@transaction.atomic(savepoint=False)
def append(stream: str, kind: LogEntry.Kind, payload: bytes | None = None, **fields: Any) -> int:
    """Returns the entry's position. Other writers wait for the caller's commit, so append as late as you can."""
    position = _reserve(stream, 1)
    LogEntry.objects.create(stream=stream, position=position, kind=kind, **fields)
    if payload is not None:
        # Apart, because Django would send it as text of twice the size.
        query = "UPDATE store_logentry SET payload = %b WHERE stream = %s AND position = %s"
        bulk.execute(query, [payload, stream, position])
    return position


@transaction.atomic(savepoint=False)
def append_each(stream: str, kind: LogEntry.Kind, subjects: Sequence[int]) -> range:
    """An entry for each subject. Returns their positions."""
    first = _reserve(stream, len(subjects))
    entries = (LogEntry(stream=stream, position=at, kind=kind, subject=each) for at, each in enumerate(subjects, first))
    LogEntry.objects.bulk_create(entries, batch_size=5_000)
    return range(first, first + len(subjects))


def _reserve(stream: str, count: int) -> int:
    """The first of so many new positions."""
    with connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO store_loghead AS head (stream, position) VALUES (%s, %s)
               ON CONFLICT (stream) DO UPDATE SET position = head.position + excluded.position RETURNING position""",
            [stream, count],
        )
        (last,) = cursor.fetchone()
    transaction.on_commit(partial(wake, "pipeline.sequence", stream))
    return last - count + 1
