"""The order of the queue, its pages and its counts."""

import math
from dataclasses import dataclass
from datetime import datetime

from django.core.exceptions import ValidationError
from django.db.models import Expression, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from fraudui.cases.models import DECIDED_OR_CREATED, DUE_OR_NEVER, Case, HistoryEntry
from fraudui.store.models import Sequencer
from scoring.clock import to_datetime, to_micros

PAGE_SIZE = 50
MOST_COUNTED = 1000

# A call whose closing record never came stops counting as its stream moves on.
CALLS_UP = Q(
    state=Case.State.OPEN,
    calls_up_until__isnull=False,
    calls_up_until__gte=Subquery(Sequencer.objects.filter(stream=OuterRef("stream")).values("clock")),
)

Place = tuple[float | datetime, int]
"""The sort value and id of the last case on a page."""


@dataclass(frozen=True)
class Sort:
    """Each has an index on the case table."""

    label: str
    key: F | Expression
    descending: bool = True
    by_time: bool = False

    def order(self, cases: QuerySet[Case]) -> QuerySet[Case]:
        return cases.annotate(sort_key=self.key).order_by("-sort_key" if self.descending else "sort_key", "id")

    def beyond(self, place: Place, below: bool = True) -> Q:
        value, case_id = place
        past = "sort_key__lt" if self.descending == below else "sort_key__gt"
        return (Q((past, value)) | Q(("id__gt" if below else "id__lt", case_id))) & Q((f"{past}e", value))

    def parse(self, place: str) -> Place:
        value, _, case_id = place.partition("_")
        try:
            if math.isfinite(float(value)):
                return to_datetime(int(value)) if self.by_time else float(value), int(case_id)
        except (ValueError, OverflowError):
            pass
        raise ValidationError("That is not a place in the queue. Use the link to the next page as it was given.")


SORTS = {
    "risk": Sort("Highest risk", F("risk")),
    "stake": Sort("Most at stake", F("stake")),
    "due": Sort("Due soonest", DUE_OR_NEVER, descending=False, by_time=True),
    "newest": Sort("Newest", F("opened"), by_time=True),
    "decided": Sort("Last decided", DECIDED_OR_CREATED, by_time=True),
}


@dataclass(frozen=True)
class QueuePage:
    cases: list[Case]
    next: str | None
    """The `after` of the next page."""


def awake() -> Q:
    return Q(state=Case.State.OPEN) & (Q(snoozed_until=None) | Q(snoozed_until__lte=timezone.now()))


def snoozed() -> Q:
    return Q(state=Case.State.OPEN, snoozed_until__gt=timezone.now())


def for_display(cases: QuerySet[Case]) -> QuerySet[Case]:
    return cases.select_related("owner").annotate(calls_up=CALLS_UP)


def queue_page(cases: QuerySet[Case], sort: Sort, after: Place | None = None) -> QueuePage:
    """Pages by place, not by offset: a deep page is as quick as the first, and verdicts skip no rows."""
    ordered = sort.order(cases).filter(sort.beyond(after) if after else Q())
    # Ids first: where no index gives the order, sorting whole rows takes many times as long.
    found = list(sort.order(for_display(Case.objects.filter(pk__in=ordered.values("pk")[: PAGE_SIZE + 1]))))
    if len(found) <= PAGE_SIZE:
        return QueuePage(found, None)
    last = found[PAGE_SIZE - 1]
    key = vars(last)["sort_key"]
    return QueuePage(found[:PAGE_SIZE], f"{to_micros(key) if sort.by_time else key!r}_{last.pk}")


def neighbour(cases: QuerySet[Case], sort: Sort, case: Case, below: bool) -> Case | None:
    """`case` itself need no longer be among them."""
    key = vars(sort.order(Case.objects.all()).get(pk=case.pk))["sort_key"]
    others = sort.order(cases).filter(sort.beyond((key, case.pk), below))
    return others.first() if below else others.last()


def count_in_words(cases: QuerySet[Case]) -> str:
    """Stops early, so that a long queue costs no more than a short one."""
    count = cases.values("pk")[: MOST_COUNTED + 1].count()
    return f"{MOST_COUNTED:,}+" if count > MOST_COUNTED else f"{count:,}"


def newest_entry() -> int:
    return HistoryEntry.objects.order_by("-pk").values_list("pk", flat=True).first() or 0


def arrived_since(cases: QuerySet[Case], seen: int) -> int:
    kinds = (HistoryEntry.Kind.OPENED, HistoryEntry.Kind.REOPENED, HistoryEntry.Kind.WOKEN)
    arrivals = HistoryEntry.objects.filter(pk__gt=seen, kind__in=kinds).order_by("-pk")[:MOST_COUNTED]
    return cases.filter(pk__in=arrivals.values("case")).count()
