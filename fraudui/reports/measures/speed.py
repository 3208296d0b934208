"""How long fraud ran before a case opened, and how long the case then waited."""

from datetime import timedelta
from typing import Any, TypedDict

from django.db.models import Aggregate, Count, DurationField, F, FloatField, Func, Min, Q, QuerySet, Value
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
    output_field = FloatField()


def speed_report(scope: Scope) -> SpeedReport:
    frauds = scope.decided().filter(verdict=Verdict.FRAUD, labels__label="fraud", labels__retracted_position=None)
    # An analyst may date the fraud from after the event that opened its case.
    ran = Greatest(F("opened") - Min("labels__start"), Value(timedelta(0)), output_field=DurationField())
    # Nobody was called to a backfilled case, so its wait says nothing about the team.
    live = scope.decided().filter(due__isnull=False)
    waits = _measured(
        live.annotate(delay=F("decided") - F("created")), in_time=Count("id", filter=Q(decided__lte=F("due")))
    )
    return {
        "to_detect": _delay(_measured(frauds.values("id").annotate(delay=ran))),
        "to_decide": _delay(waits),
        "share_in_time": waits["in_time"] / waits["count"] if waits["count"] else None,
    }


def _measured(cases: QuerySet[Any, Any], **more: Aggregate) -> dict[str, Any]:
    # Intervals sort slowly.
    seconds = Func(Value("epoch"), "delay", function="date_part", output_field=FloatField())
    return cases.aggregate(
        count=Count("*"), median=Quantile(seconds, share=0.5), p90=Quantile(seconds, share=0.9), **more
    )


def _delay(found: dict[str, Any]) -> Delay:
    return {"cases": found["count"], "median_seconds": found["median"], "p90_seconds": found["p90"]}
