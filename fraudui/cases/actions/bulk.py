"""One action on one case or many, and its undoing."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction

from fraudui.cases.actions import handling
from fraudui.cases.actions.changes import Change, Refused, locked, snapshot
from fraudui.cases.actions.verdicts import decide, take_back
from fraudui.cases.models import Case, HistoryEntry, Verdict
from fraudui.users.models import User

Kind = HistoryEntry.Kind
MOST_AT_ONCE = 200

# Each action, and how its outcome is told.
ACTIONS = {
    "claim": "Took {}",
    "assign": "Assigned {}",
    "release": "Released {}",
    "escalate": "Escalated {} to the leads",
    "snooze": "Snoozed {}",
    "wake": "Woke {}",
    "note": "Added a note to {}",
    "containment_asked": "Recorded that containment was asked for on {}",
    "containment_done": "Recorded that containment was done on {}",
    **{verdict: f"Closed {{}} as {verdict}" for verdict in Verdict.values},
}


@dataclass
class Outcome:
    change: UUID
    done: list[int] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """Why each of the other cases was left as it was."""

    def attempt(self, case: Case, deed: Callable[[], object]) -> None:
        try:
            deed()
            self.done.append(case.pk)
        except Refused as refusal:
            self.refused.append(str(refusal))


@transaction.atomic
def apply(user: User, action: str, cases: Collection[int], note: str = "", **options: Any) -> Outcome:
    """A case that can no longer take the action is passed over. Raises ValidationError."""
    if len(set(cases)) > 1 and not note:
        raise ValidationError({"note": "Give a reason: it goes into the history of each case."})
    if action == "assign" and not options.get("owner"):
        raise ValidationError({"owner": "Choose whom to assign it to."})
    found = locked(cases)
    if missing := set(cases) - {case.pk for case in found}:
        raise ValidationError({"cases": f"There is no case {min(missing)}."})
    change = Change(user, note)
    outcome = Outcome(change.id)
    for case in _accounts_first(found):
        outcome.attempt(case, partial(_act, case, change, action, options))
    return outcome


@transaction.atomic
def undo(user: User, change_id: UUID) -> Outcome:
    """A case that has moved on since is left as it is."""
    entries = HistoryEntry.objects.filter(change=change_id).exclude(kind=Kind.REVERSED)
    by_case = {entry.case_id: entry for entry in entries}
    change = Change(user)
    outcome = Outcome(change.id, refused=[] if by_case else ["That undid a verdict. Give the verdict again instead."])
    for case in _accounts_first(locked(by_case)):
        outcome.attempt(case, partial(_undo, case, change, by_case[case.pk]))
    return outcome


def _accounts_first(cases: list[Case]) -> list[Case]:
    """A campaign's verdict closes its accounts' cases, which would then refuse their own."""
    return sorted(cases, key=lambda case: bool(case.link))


def _act(case: Case, change: Change, action: str, options: dict[str, Any]) -> None:
    match action:
        case "claim":
            handling.claim(case, change)
        case "assign" | "release":
            handling.assign(case, change, options["owner"] if action == "assign" else None)
        case "escalate":
            handling.escalate(case, change)
        case "snooze":
            handling.snooze(case, change, options["hours"])
        case "wake":
            handling.wake(case, change)
        case "note":
            handling.add_note(case, change)
        case "containment_asked" | "containment_done":
            handling.record_containment(case, change, action.removeprefix("containment_"), options.get("at"))
        case _:
            decide(case.pk, change.user, action, note=change.note, seen=options.get("seen"), change_id=change.id)


def _undo(case: Case, change: Change, entry: HistoryEntry) -> None:
    before, after = entry.details["before"], entry.details["after"]
    if entry.kind == Kind.NOTED:
        raise Refused("A note stays in the history. Add another to correct it.")
    if snapshot(case, after) != after or not (case.is_open or entry.kind in (Kind.DECIDED, Kind.CONTAINMENT)):
        raise Refused(f"Case {case.pk} has changed since, so it was left as it is.")
    if entry.kind == Kind.DECIDED and before["state"] == Case.State.CLOSED:
        raise Refused(f"That revised the verdict of case {case.pk}. Revise it again instead.")
    if entry.kind == Kind.DECIDED:
        case = take_back(case.pk, change.user)
        Case.objects.filter(pk=case.pk).update(owner=before["owner_id"], snoozed_until=before["snoozed_until"])
    else:
        fields = {each.attname: each for each in Case._meta.concrete_fields}
        restored = {name: fields[name].to_python(value) for name, value in before.items()}
        change.alter(case, Kind.UNDONE, {"undid": entry.kind}, **restored)
