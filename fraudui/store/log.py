"""Appending to a stream's log."""

from functools import partial
from typing import Any

from django.db import connection, transaction

from fraudui.stack.wake import wake
from fraudui.store import bulk
from fraudui.store.models import LogEntry


@transaction.atomic(savepoint=False)
def append(stream: str, kind: LogEntry.Kind, payload: bytes | None = None, **fields: Any) -> int:
    """Returns the entry's position. Other writers wait for the caller's commit, so append as late as you can."""
    with connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO store_loghead AS head (stream, position) VALUES (%s, 1)
               ON CONFLICT (stream) DO UPDATE SET position = head.position + 1 RETURNING position""",
            [stream],
        )
        (position,) = cursor.fetchone()
    LogEntry.objects.create(stream=stream, position=position, kind=kind, **fields)
    if payload is not None:
        # Apart, because Django would send it as text of twice the size.
        query = "UPDATE store_logentry SET payload = %b WHERE stream = %s AND position = %s"
        bulk.execute(query, [payload, stream, position])
    transaction.on_commit(partial(wake, "pipeline.sequence", stream))
    return position
