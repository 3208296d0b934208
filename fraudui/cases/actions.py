from datetime import UTC, datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from fraudui.cases.models import Case, HistoryEntry, Verdict
from fraudui.cases.queries import outcome_in_words
from fraudui.labels.actions import record_label
from fraudui.labels.models import Label
from fraudui.users.models import User

LONGEST_KIND = 100
LONGEST_NOTE = 5000
EARLIEST_START = datetime(1970, 1, 1, tzinfo=UTC)


class NotOpen(Exception):
    """The message says who decided what."""


@transaction.atomic
def decide(
    case_id: int,
    user: User,
    verdict: str,
    kind: str = "",
    note: str = "",
    start: datetime | None = None,
    end: datetime | None = None,
) -> Case:
    """Closes the case, and labels the period unless the verdict is inconclusive. Raises NotOpen or ValidationError."""
    # The lock keeps out a second analyst, and a worker that would raise the case's risk.
    case = Case.objects.select_for_update().get(pk=case_id)
    if case.state != Case.State.OPEN:
        raise NotOpen(outcome_in_words(case))
    start, end = start or case.start, end or case.end
    _check_period(case, start, end)

    case.state = Case.State.CLOSED
    case.verdict = Verdict(verdict)
    case.decided = timezone.now()
    case.save(update_fields=["state", "verdict", "decided"])
    HistoryEntry.objects.create(
        case=case,
        kind=HistoryEntry.Kind.DECIDED,
        user=user,
        note=note,
        details={"verdict": verdict, "kind": kind, "start": start.isoformat(), "end": end.isoformat()},
    )
    if verdict != Verdict.INCONCLUSIVE:
        record_label(
            Label(
                stream=case.stream,
                namespace=case.namespace,
                account=case.account,
                account_key=case.account_key,
                label=verdict,
                kind=kind,
                start=start,
                end=end,
                known_at=case.decided,
                case=case,
                author=user,
            )
        )
    return case


def _check_period(case: Case, start: datetime, end: datetime) -> None:
    if end < start:
        raise ValidationError({"end": "The period ends before it starts."})
    if start < min(EARLIEST_START, case.start):
        raise ValidationError({"start": "The period starts before 1970. Check the year."})
    # A mistyped year would label events that have not happened yet.
    if end > max(timezone.now(), case.end) + timedelta(days=1):
        raise ValidationError({"end": "The period ends more than a day from now."})
