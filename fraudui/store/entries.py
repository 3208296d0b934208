"""Taking records out of the log's entries."""

import pyarrow as pa
import pyarrow.compute as pc
from django.db.models import QuerySet

from fraudui.store.models import LogEntry
from fraudui.store.payloads import pack

VOID = "void"
"""The kind of a log entry that has nothing left. The sequencer still has to step over its position."""


def keep_records(entry: LogEntry, records: pa.Table, sequenced: int) -> None:
    stored = LogEntry.objects.filter(stream=entry.stream, position=entry.position)
    if len(records):
        times = pc.min_max(records["time"]).as_py()
        stored.update(payload=pack(records), size=len(records), earliest=times["min"], latest=times["max"])
    elif entry.position <= sequenced:
        stored.delete()
    else:
        make_void(stored)


def make_void(entries: QuerySet[LogEntry]) -> None:
    entries.update(kind=VOID, subject=None, payload=None, earliest=None, latest=None)
