"""What can be done with a case short of a verdict. Each function but `take_next` is given a locked case."""

from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from fraudui.cases.actions.changes import Change, Refused, require_open
from fraudui.cases.models import Case, HistoryEntry
from fraudui.cases.queue import awake
from fraudui.users.models import User

Kind = HistoryEntry.Kind


@transaction.atomic
def take_next(user: User, ordered: QuerySet[Case], *, own_too: bool = False) -> Case | None:
    """Claims the first unclaimed case. One that a colleague is claiming right now is passed over."""
    free = Q(owner=None) if user.is_lead else Q(owner=None, escalated=False)
    waiting = ordered.filter(awake(), free | Q(owner=user) if own_too else free)
    case = waiting.select_for_update(skip_locked=True, of=["self"]).first()
    if case and case.owner_id is None:
        assign(case, Change(user), user)
    return case


def assign(case: Case, change: Change, owner: User | None) -> None:
    require_open(case)
    escalated = case.escalated and (owner is None or owner.is_lead)
    details = {"owner": owner.username if owner else ""}
    change.alter(case, Kind.ASSIGNED, details, owner_id=owner.pk if owner else None, escalated=escalated)


def claim(case: Case, change: Change) -> None:
    if case.is_open and case.owner_id not in (None, change.user.pk):
        raise Refused(f"Case {case.pk} is with {case.owner}. Assign it to yourself to take it over.")
    assign(case, change, change.user)


def escalate(case: Case, change: Change) -> None:
    require_open(case)
    change.alter(case, Kind.ESCALATED, {}, escalated=True, owner_id=None, snoozed_until=None)


def snooze(case: Case, change: Change, hours: float) -> None:
    require_open(case)
    change.alter(case, Kind.SNOOZED, {}, snoozed_until=timezone.now() + timedelta(hours=hours))


def wake(case: Case, change: Change) -> None:
    if not case.is_snoozed:
        raise Refused(f"Case {case.pk} is not snoozed.")
    change.alter(case, Kind.WOKEN, {}, snoozed_until=None)


def add_note(case: Case, change: Change) -> None:
    if not change.note:
        raise ValidationError({"note": "Write the note first."})
    change.alter(case, Kind.NOTED, {})


def record_containment(case: Case, change: Change, step: str, at: datetime | None) -> None:
    """`step` is "asked" or "done". It often comes after the verdict, so the case need not be open."""
    if at and not case.start - timedelta(days=365) <= at <= timezone.now() + timedelta(minutes=5):
        raise ValidationError({"at": "That time is in the future, or long before the case."})
    change.alter(case, Kind.CONTAINMENT, {"step": step}, **{f"containment_{step}": at or timezone.now()})
