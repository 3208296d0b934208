"""One metric of an account by hour or by day, added up in the database."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import connection
from django.db.models import Count, Min, Q, QuerySet, Sum
from django.db.models.functions import Trunc
from django.utils import timezone

from fraudui.cases.activity.scope import Scope
from fraudui.store.models import Event
from scoring.streams import Condition, Kind, Metric, Span

STORED_AS = {"network": "asn"}


@dataclass(frozen=True)
class Step:
    """A bar's length, and how much is shown either side of the suspicious period."""

    name: str
    length: timedelta
    before: timedelta
    after: timedelta


STEPS = {
    "hour": Step("hour", timedelta(hours=1), before=timedelta(days=5), after=timedelta(hours=12)),
    "day": Step("day", timedelta(days=1), before=timedelta(days=35), after=timedelta(days=3)),
}


def usage(
    scope: Scope, metric: Metric, currency: str, step: Step, start: datetime, end: datetime
) -> list[tuple[datetime, float]]:
    """Each step's start on the local clock and its total, for steps that have any. Only `currency`'s money counts."""
    if metric.new:
        memory = next(each for each in scope.stream.memories if each.name == metric.new)
        known = _counted(scope.events(min(start, scope.horizon), end), memory.where)
        return _first_sightings(known, STORED_AS.get(memory.fields[0], memory.fields[0]), step, start)
    events = _counted(scope.events(start, end), metric.where)
    if scope.stream.unit(metric) is Kind.MONEY:
        events = events.filter(_one_of("currency", (currency or None,)))
    steps = events.values_list(Trunc("time", step.name)).annotate(total=Sum(metric.sums) if metric.sums else Count("*"))
    return sorted((moment.replace(tzinfo=None), total) for moment, total in steps if total)


def _first_sightings(events: QuerySet[Event], field: str, step: Step, start: datetime) -> list[tuple[datetime, float]]:
    firsts = events.exclude(**{field: None}).values(field).annotate(first=Min("time")).filter(first__gte=start)
    sql, parameters = firsts.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f'SELECT date_trunc(%s, "first" AT TIME ZONE %s), count(*) FROM ({sql}) AS firsts GROUP BY 1 ORDER BY 1',
            [step.name, timezone.get_current_timezone_name(), *parameters],
        )
        return cursor.fetchall()


def _counted(events: QuerySet[Event], condition: Condition) -> QuerySet[Event]:
    return events.filter(*(_one_of(field, values) for field, values in condition.items()))


def _one_of(field: str, values: tuple[str | bool | int | None, ...] | Span) -> Q:
    if isinstance(values, Span):
        return Q((f"{field}__gte", values.low), (f"{field}__lt", values.high))
    return Q(*((field, value) for value in values), _connector=Q.OR)
