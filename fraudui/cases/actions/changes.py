"""What every change to a case shares: the lock, the check that nobody got there first, and the history."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any
from uuid import UUID, uuid4

from django.db.models import F
from django.db.models.lookups import Exact

from fraudui.audit.actions import audit
from fraudui.cases import queries
from fraudui.cases.models import Case, HistoryEntry
from fraudui.cases.words import entry_in_words, moment_in_words
from fraudui.users.models import User


class Refused(Exception):
    """The case is not as the user saw it. The message says what changed."""


@dataclass(frozen=True)
class Change:
    """One deed of one user, to one case or many. It is undone as a whole."""

    user: User
    note: str = ""
    id: UUID = field(default_factory=uuid4)

    def alter(self, case: Case, kind: str, details: dict[str, Any], **fields: Any) -> None:
        """Sets the fields of a locked case, and keeps what they were."""
        before = snapshot(case, fields)
        for name, value in fields.items():
            setattr(case, name, value)
        case.save(update_fields=list(fields))
        kept = details | {"before": before, "after": snapshot(case, fields)}
        # Alerts listen for each entry's save, and read the case then.
        HistoryEntry.objects.create(case=case, kind=kind, user=self.user, note=self.note, details=kept, change=self.id)
        audit(self.user, f"case.{kind}", case.pk, **details)


def snapshot(case: Case, names: Iterable[str]) -> dict[str, Any]:
    values = {name: getattr(case, name) for name in names}
    return {
        name: each.astimezone(UTC).isoformat() if isinstance(each, datetime) else each for name, each in values.items()
    }


def locked(case_ids: Iterable[int]) -> list[Case]:
    """Keeps out other analysts and the workers. All lock campaigns, then accounts' cases by id, then the log."""
    return list(Case.objects.filter(pk__in=list(case_ids)).order_by(Exact(F("link"), ""), "pk").select_for_update())


def require_open(case: Case) -> None:
    if not case.is_open:
        raise Refused(queries.outcome_in_words(case))


def require_unchanged(case: Case, user: User, seen: int | None) -> None:
    """`seen` is the id of the newest history entry that the user had before them."""
    if seen is None:
        return
    news = queries.history(case).filter(pk__gt=seen).exclude(user=user).exclude(kind=HistoryEntry.Kind.WOKEN)
    if told := [_told(entry) for entry in news[:5]]:
        raise Refused(f"Case {case.pk} changed while you had it open. {' '.join(told)}")


def _told(entry: HistoryEntry) -> str:
    note = f": “{entry.note[:200]}”" if entry.note else ""
    return f"{entry_in_words(entry)} on {moment_in_words(entry.time)}{note}."
