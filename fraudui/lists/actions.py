from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.lists.models import Entry
from fraudui.store import log
from fraudui.store.models import LogEntry
from fraudui.users.models import User


@transaction.atomic
def add_entries(
    stream: str,
    kind: str,
    field: str,
    values: Sequence[str],
    author: User | None,
    *,
    note: str = "",
    expires: datetime | None = None,
    case_id: int | None = None,
) -> int:
    """Returns how many it added."""
    position = log.append(stream, LogEntry.Kind.LISTS)
    shared = {"note": note, "expires": expires, "case_id": case_id, "author": author, "created": timezone.now()}
    Entry.objects.bulk_create(
        Entry(stream=stream, kind=kind, field=field, value=value, position=position, **shared) for value in values
    )
    audit(author, "list.added", stream, kind=kind, field=field, entries=len(values))
    return len(values)


@transaction.atomic
def remove_entries(stream: str, entries: QuerySet[Entry], user: User | None) -> int:
    standing = entries.filter(stream=stream, removed_position__isnull=True)
    if not standing.exists():
        return 0
    removed = standing.update(removed_position=log.append(stream, LogEntry.Kind.LISTS))
    audit(user, "list.removed", stream, entries=removed)
    return removed
