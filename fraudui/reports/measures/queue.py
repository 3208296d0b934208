"""The queue's size and age."""

from collections import Counter
from datetime import date, timedelta
from typing import TypedDict

from django.contrib.postgres.fields import ArrayField
from django.db.models import Count, DateTimeField, Func, IntegerField, Min, Q, Value
from django.utils import timezone

from fraudui.cases.models import Case
from fraudui.reports.scope import Scope

AGES = {
    "Under an hour": timedelta(0),
    "1 to 4 hours": timedelta(hours=1),
    "4 to 24 hours": timedelta(hours=4),
    "1 to 7 days": timedelta(days=1),
    "Over a week": timedelta(days=7),
}


class Age(TypedDict):
    age: str
    cases: int


class Day(TypedDict):
    day: date
    opened: int
    decided: int
    open_at_end: int


class QueueReport(TypedDict):
    open: int
    overdue: int
    unowned: int
    oldest_seconds: float | None
    ages: list[Age]
    opened: int
    decided: int
    days: list[Day]


def queue_report(scope: Scope) -> QueueReport:
    now = timezone.now()
    at_least = {
        f"age_{place}": Count("id", filter=Q(created__lte=now - age)) for place, age in enumerate(AGES.values())
    }
    waiting = scope.cases().filter(state=Case.State.OPEN)
    totals = waiting.aggregate(
        overdue=Count("id", filter=Q(due__lt=now)),
        unowned=Count("id", filter=Q(owner=None)),
        oldest=Min("created"),
        **at_least,
    )
    older = [*(totals[name] for name in at_least), 0]
    days = _days(scope)
    return {
        "open": older[0],
        "overdue": totals["overdue"],
        "unowned": totals["unowned"],
        "oldest_seconds": (now - totals["oldest"]).total_seconds() if totals["oldest"] else None,
        "ages": [{"age": age, "cases": older[place] - older[place + 1]} for place, age in enumerate(AGES)],
        "opened": sum(day["opened"] for day in days),
        "decided": sum(day["decided"] for day in days),
        "days": days,
    }


def _days(scope: Scope) -> list[Day]:
    edges = Value(scope.day_edges, ArrayField(DateTimeField()))
    places = [
        Func(name, edges, function="width_bucket", output_field=IntegerField()) for name in ("created", "decided")
    ]
    opened, decided = Counter[int](), Counter[int | None]()
    for state in (Q(state=Case.State.OPEN), Q(state=Case.State.CLOSED, decided__gte=scope.since)):
        for began, ended, count in scope.cases().filter(state).values_list(*places).annotate(Count("id")):
            opened[began] += count
            decided[ended] += count
    size = opened[0]
    days: list[Day] = []
    for place, day in enumerate(scope.days, 1):
        size += opened[place] - decided[place]
        days.append({"day": day, "opened": opened[place], "decided": decided[place], "open_at_end": size})
    return days
