"""Entries in bulk, without holding up the stream's log."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from django.db import transaction
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.lists.loading import LARGE
from fraudui.lists.queries import standing
from fraudui.store import bulk, log
from fraudui.store.models import LogEntry
from fraudui.users.models import User
from scoring.clock import FOREVER
from scoring.columns import to_array
from scoring.streams import TIMESTAMP

ROWS = pa.schema({"value": pa.string(), "expires": TIMESTAMP, "note": pa.string()})


@dataclass(frozen=True)
class Added:
    added: int
    repeated: int
    removed: int


def import_entries(
    stream: str, kind: str, field: str, rows: pa.Table, author: User | None, replaces: str = ""
) -> Added:
    """`rows` are normalised. A value is left out if it is listed for at least as long already.

    `replaces` is the note of the entries to remove first. Call it outside a transaction: appending to the log makes
    every other writer wait until the commit, so the entries' position is taken in a short one of its own.
    """
    position = log.append(stream, LogEntry.Kind.LISTS)
    with transaction.atomic():
        # Or a million checks of references would run at the commit, while the log is held.
        bulk.execute("SET CONSTRAINTS ALL IMMEDIATE")
        replaced = standing(stream, kind).filter(field=field, note=replaces, case=None)
        removed = replaced.update(removed_position=position) if replaces else 0
        new = _unlisted(stream, kind, field, rows)
        shared = {"stream": stream, "kind": kind, "field": field, "position": position, "created": timezone.now()}
        bulk.insert("lists_entry", new, **shared, **({"author_id": author.pk} if author else {}))
        audit(author, "list.added", stream, kind=kind, field=field, entries=len(new), removed=removed)
        log.append(stream, LogEntry.Kind.LISTS)
        bulk.execute("SET CONSTRAINTS ALL DEFERRED")
    if len(new) >= LARGE:
        bulk.execute("ANALYZE lists_entry")
    return Added(len(new), len(rows) - len(new), removed)


def _unlisted(stream: str, kind: str, field: str, rows: pa.Table) -> pa.Table:
    few = rows["value"].to_pylist() if len(rows) < LARGE else None
    query = f"""SELECT value, expires, '' FROM lists_entry
                WHERE stream = %(stream)s AND kind = %(kind)s AND field = %(field)s AND removed_position IS NULL
                AND case_id IS NULL {"" if few is None else "AND value = ANY(%(few)s::text[])"}"""
    listed = list(bulk.stream_tables(query, {"stream": stream, "kind": kind, "field": field, "few": few}, ROWS))
    both = pa.concat_tables([*listed, rows])
    values = to_array(both["value"].combine_chunks().dictionary_encode().indices)
    # Of each value, the one that lasts longest wins, and on a tie the one that is listed already.
    order = np.lexsort((-to_array(both["expires"], missing=FOREVER), values))
    winners = order[np.unique(values[order], return_index=True)[1]]
    return both.take(np.sort(winners[winners >= len(both) - len(rows)]))
