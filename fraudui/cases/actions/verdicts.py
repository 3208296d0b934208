"""Giving, revising and taking back a verdict, with the labels and list entries that go with it."""

from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime, timedelta
from uuid import UUID, uuid4

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone

from fraudui.cases import campaigns
from fraudui.cases.actions.changes import Change, Refused, locked, require_open, require_unchanged
from fraudui.cases.activity.events import period_loss
from fraudui.cases.activity.scope import Scope, suspicious_periods
from fraudui.cases.models import Case, HistoryEntry, Verdict
from fraudui.labels.actions import record_label, retract_label
from fraudui.labels.models import Label
from fraudui.lists.actions import add_entries, remove_entries
from fraudui.users.models import User

LONGEST_KIND = 100
LONGEST_NOTE = 5000
LARGEST_LOSS = 1e15
QUIET_DAYS = 7
MOST_QUIET_DAYS = 90
# An account's own case is closed with a campaign if it lies this near to the hit.
NEAR = timedelta(days=1)
EARLIEST_START = datetime(1970, 1, 1, tzinfo=UTC)


@transaction.atomic
def decide(
    case_id: int,
    user: User,
    verdict: str,
    kind: str = "",
    note: str = "",
    start: datetime | None = None,
    end: datetime | None = None,
    *,
    holder: str = "",
    loss: float | None = None,
    quiet_days: int | None = None,
    block: Collection[str] = (),
    exceptions: Collection[int] = (),
    seen: int | None = None,
    revise: bool = False,
    change_id: UUID | None = None,
    campaign: int | None = None,
) -> Case:
    """Closes the case, and labels the period unless the verdict is inconclusive. Raises Refused or ValidationError.

    `kind` is the kind of fraud, or the reason that it was legit. `exceptions` are keys of a campaign's accounts.
    Without a `loss`, that of a fraud is added up from the period's events.
    """
    case, members = _locked_with_members(case_id)
    revising = revise and case.state == Case.State.CLOSED
    if not revising:
        require_open(case)
    require_unchanged(case, user, seen)
    start, end = start or case.start, end or case.end
    check_period(start, end, min(EARLIEST_START, case.start), case.end)
    change = Change(user, note, change_id or uuid4())
    if revising:
        _reverse(case, Change(user, id=change.id), members, revised_to=verdict)

    fraud = verdict == Verdict.FRAUD
    holder, loss = (holder, loss) if fraud else ("", None)
    listed = _to_list(case, block) if fraud else {}
    template = {"label": verdict, "kind": kind, "holder": holder, "loss": loss, "start": start, "end": end}
    labels = [] if verdict == Verdict.INCONCLUSIVE else _labels(case, template, exceptions)
    losses = [label.loss for label in labels if label.loss is not None]
    quiet_until = None
    if verdict == Verdict.LEGIT and not case.link:
        quiet_until = max(end, suspicious_periods(case)[-1][1]) + timedelta(days=quiet_days or QUIET_DAYS)
    details = {
        **{"verdict": verdict, "kind": kind, "holder": holder, "campaign": campaign},
        **{"loss": sum(losses) if loss is None and losses else loss, "loss_added_up": loss is None},
        **{"start": start.astimezone(UTC).isoformat(), "end": end.astimezone(UTC).isoformat()},
        **{"labels": len(labels), "listed": sum(map(len, listed.values()))},
        "exceptions": [str(key) for key in exceptions],
    }
    now = timezone.now()
    closing = {"state": Case.State.CLOSED, "verdict": Verdict(verdict), "decided": now, "quiet_until": quiet_until}
    change.alter(
        case, HistoryEntry.Kind.DECIDED, details, **closing, snoozed_until=None, owner_id=case.owner_id or user.pk
    )
    together = {each.account_key: each for each in members if fraud and _is_free_for(each, user)}
    for label in labels:
        own = together.get(label.account_key)
        is_near = own and own.start - NEAR <= label.end and label.start <= own.end + NEAR
        if own and is_near and campaigns.accounts_for(case, own):
            period = min(own.start, label.start), max(own.end, label.end)
            shared = {"holder": holder, "loss": None if loss is None else label.loss, "campaign": case.pk}
            decide(own.pk, user, verdict, kind, note, *period, **shared)  # type: ignore[arg-type]
        else:
            label.known_at, label.author = now, user
            record_label(label)
    for field, values in listed.items():
        add_entries(case.stream, "block", field, values, user, note=f"From case {case.pk}", case_id=case.pk)
    return case


@transaction.atomic
def take_back(case_id: int, user: User, note: str = "", seen: int | None = None) -> Case:
    """Opens a decided case again, as if the verdict had not been given. Only the history keeps it."""
    case, members = _locked_with_members(case_id)
    if case.state != Case.State.CLOSED:
        raise Refused(f"Case {case.pk} is {case.state}, so it has no verdict to undo.")
    require_unchanged(case, user, seen)
    try:
        _reverse(case, Change(user, note), members)
    except IntegrityError as error:
        raise Refused(
            f"The account of case {case.pk} has a newer open case. Revise this verdict instead of undoing it."
        ) from error
    return case


def check_period(start: datetime, end: datetime, earliest: datetime, newest_event: datetime) -> None:
    if end < start:
        raise ValidationError({"end": "The period ends before it starts."})
    if start < earliest:
        raise ValidationError({"start": "The period starts before 1970. Check the year."})
    # A mistyped year would label events that have not happened yet.
    if end > max(timezone.now(), newest_event) + timedelta(days=1):
        raise ValidationError({"end": "The period ends more than a day from now."})


def _locked_with_members(case_id: int) -> tuple[Case, list[Case]]:
    """A campaign's members are the cases of the accounts that it hit: those still open, and those closed with it."""
    campaign = Case.objects.filter(pk=case_id).exclude(link="").first()
    members = [*campaigns.own_open_cases(campaign), *campaigns.decided_along(campaign)] if campaign else []
    found = {each.pk: each for each in locked([case_id, *members])}
    return found.pop(case_id), list(found.values())


def _is_free_for(case: Case, user: User) -> bool:
    return case.is_open and case.owner_id in (None, user.pk) and (user.is_lead or not case.escalated)


def _reverse(case: Case, change: Change, members: list[Case], revised_to: str = "") -> None:
    """A reopened case keeps the labels and list entries of its earlier rounds."""
    decided = case.decided or case.created
    # A revised case stays closed throughout: its account may have a newer open one.
    opening = {} if revised_to else {"state": Case.State.OPEN, "verdict": "", "decided": None, "quiet_until": None}
    change.alter(case, HistoryEntry.Kind.REVERSED, {"verdict": case.verdict, "revised_to": revised_to}, **opening)
    for label in Label.objects.standing().filter(case=case, known_at__gte=decided):
        retract_label(label)
    remove_entries(case.stream, case.list_entries.filter(created__gte=decided), change.user)
    along = campaigns.decided_along(case) if members else []
    for member in members:
        if member.pk in along:
            _reverse(member, Change(change.user), [])


def _labels(case: Case, template: dict, exceptions: Collection[int]) -> list[Label]:
    if case.link:
        accounts = campaigns.to_label(case, template, exceptions)
    elif exceptions:
        raise ValidationError({"exceptions": "Only a campaign has exceptions."})
    else:
        accounts = [{name: getattr(case, name) for name in ("namespace", "account", "account_key")}]
        if template["label"] == Verdict.FRAUD and template["loss"] is None:
            accounts[0]["loss"] = period_loss(Scope.of(case).during(template["start"], template["end"]), case.currency)
    labels = [Label(stream=case.stream, case=case, **template | own) for own in accounts]
    for label in labels:
        label.currency = "" if label.loss is None else case.currency
    return labels


def _to_list(case: Case, values: Collection[str]) -> dict[str, list[str]]:
    found = case.contacts.filter(value__in=values).exclude(field="device").values_list("field", "value")
    by_field = defaultdict(list)
    for field, value in found.order_by("field", "value"):
        by_field[field].append(value)
    if strange := set(values).difference(*by_field.values()):
        raise ValidationError({"block": f"“{min(strange)}” is not a contact of this case's suspicious events."})
    return by_field
