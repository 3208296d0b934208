"""Reading cases. `activity` reads their events."""

import math
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from fraudui.cases.models import Case, Evidence, HistoryEntry
from fraudui.store.models import Import

QUEUE_ORDER = ("-risk", "id")
PAGE_SIZE = 50

QueuePlace = tuple[float, int]
"""The risk and id of the last case on a page."""


@dataclass(frozen=True)
class QueuePage:
    cases: list[Case]
    next: str | None
    """The `after` of the next page."""


def queue_page(cases: QuerySet[Case], after: QueuePlace | None = None) -> QueuePage:
    """Pages by place, not by offset: a deep page is as quick as the first, and verdicts skip no rows."""
    if after:
        risk, case_id = after
        cases = cases.filter(Q(risk__lt=risk) | Q(id__gt=case_id), risk__lte=risk)
    found = list(cases.order_by(*QUEUE_ORDER)[: PAGE_SIZE + 1])
    shown = found[:PAGE_SIZE]
    return QueuePage(shown, f"{shown[-1].risk!r}_{shown[-1].pk}" if len(found) > PAGE_SIZE else None)


def parse_place(place: str) -> QueuePlace:
    risk, _, case_id = place.partition("_")
    try:
        if math.isfinite(float(risk)):
            return float(risk), int(case_id)
    except ValueError:
        pass
    raise ValidationError("That is not a place in the queue. Use the link to the next page as it was given.")


def counts_by_state(cases: QuerySet[Case]) -> dict[str, int]:
    return dict(cases.values_list("state").annotate(count=Count("*")))


def top_open_case(stream: str = "") -> Case | None:
    cases = Case.objects.filter(state=Case.State.OPEN).order_by(*QUEUE_ORDER)
    return (cases.filter(stream=stream) if stream else cases).first()


def anything_imported() -> bool:
    return Import.objects.exclude(state=Import.State.WITHDRAWN).exists()


def opening_evidence(case: Case) -> Evidence:
    return case.evidence.earliest("id")


def peak_evidence(case: Case) -> Evidence:
    return case.evidence.latest("id")


def history(case: Case) -> QuerySet[HistoryEntry]:
    return case.history.select_related("user").order_by("id")


def other_cases(case: Case, most: int = 10) -> QuerySet[Case]:
    return Case.objects.filter(account_key=case.account_key).exclude(pk=case.pk).order_by("-opened")[:most]


def outcome_in_words(case: Case) -> str:
    """What became of a case that is no longer open."""
    entry = history(case).filter(kind=HistoryEntry.Kind.DECIDED).last()
    if case.state == Case.State.WITHDRAWN or entry is None:
        return f"Case {case.pk} was {case.state}."
    when = f"{timezone.localtime(entry.time):%Y-%m-%d at %H:%M %Z}"
    return f"Case {case.pk} was already closed as {case.verdict} by {entry.user} on {when}."
