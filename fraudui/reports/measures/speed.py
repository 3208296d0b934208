"""How long fraud ran before a case opened, and how long the case then waited."""

from datetime import timedelta
from typing import Any, TypedDict

from django.db.models import Aggregate, Count, DurationField, F, Min, Q, QuerySet, Value
from django.db.models.functions import Greatest

from fraudui.cases.models import Verdict
from fraudui.reports.scope import Scope


class Delay(TypedDict):
    cases: int
    median_seconds: float | None
    p90_seconds: float | None


class SpeedReport(TypedDict):
    to_detect: Delay
    to_decide: Delay
    share_in_time: float | None


class Quantile(Aggregate):
    template = "percentile_cont(%(share)s) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field = DurationField()


def speed_report(scope: Scope) -> SpeedReport:
    frauds = scope.decided().filter(verdict=Verdict.FRAUD, labels__label="fraud", labels__retracted_position=None)
    # An analyst may date the fraud from after the event that opened its case.
    ran = Greatest(F("opened") - Min("labels__start"), Value(timedelta(0)), output_field=DurationField())
    # Nobody was called to a backfilled case, so its wait says nothing about the team.
    live = scope.decided().filter(due__isnull=False)
    to_decide = _delay(live.annotate(delay=F("decided") - F("created")))
    in_time = live.aggregate(count=Count("id", filter=Q(decided__lte=F("due"))))["count"]
    return {
        "to_detect": _delay(frauds.values("id").annotate(delay=ran)),
        "to_decide": to_decide,
        "share_in_time": in_time / to_decide["cases"] if to_decide["cases"] else None,
    }


def _delay(cases: QuerySet[Any, Any]) -> Delay:
    found = cases.aggregate(count=Count("id"), median=Quantile("delay", share=0.5), p90=Quantile("delay", share=0.9))
    median, p90 = (found[name].total_seconds() if found["count"] else None for name in ("median", "p90"))
    return {"cases": found["count"], "median_seconds": median, "p90_seconds": p90}
