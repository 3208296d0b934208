"""The events around a case, a page at a time, newest first."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Self

from django.db.models import Count, Q, QuerySet, Sum, Value

from fraudui.cases.activity.scope import MONEY_DECIMALS, Scope, costly
from fraudui.store.models import Event
from scoring.clock import to_datetime, to_micros
from scoring.words import money_in_words

PAGE_SIZE = 15


class Place(NamedTuple):
    """An event's place in the account's order, as it appears in an address."""

    time: datetime
    key: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Raises ValueError."""
        micros, _, key = text.partition("_")
        try:
            return cls(to_datetime(int(micros)), int(key))
        except OverflowError as error:
            raise ValueError(text) from error

    @classmethod
    def of(cls, event: Event) -> Self:
        return cls(event.time, event.key)

    def __str__(self) -> str:
        return f"{to_micros(self.time)}_{self.key}"


@dataclass(frozen=True)
class EventPage:
    events: list[Event]
    newer: Place | None
    older: Place | None


@dataclass(frozen=True)
class PeriodTotals:
    count: int
    statuses: list[tuple[str, int]]
    money: list[str]
    """One amount for each currency, less what was declined."""


def event_page(
    scope: Scope, only: Q, before: Place | None = None, after: Place | None = None, size: int = PAGE_SIZE
) -> EventPage:
    """The first page starts at the end of the suspicious period."""
    reachable = scope.all_events().filter(only)
    if after:
        events = list(_newer(reachable, after).order_by("time", "key")[:size])[::-1]
    else:
        older = _older(reachable, before) if before else reachable.filter(time__lte=scope.end)
        events = list(older.order_by("-time", "-key")[:size])
    if not events:
        return EventPage([], None, None)
    newest, oldest = Place.of(events[0]), Place.of(events[-1])
    return EventPage(
        events,
        newer=newest if _newer(reachable, newest).exists() else None,
        older=oldest if _older(reachable, oldest).exists() else None,
    )


def event_at(scope: Scope, place: Place) -> Event | None:
    return scope.events(place.time, place.time).filter(key=place.key).first()


def period_totals(scope: Scope) -> PeriodTotals:
    statuses: Counter[str | None] = Counter()
    amounts: dict[str | None, float] = defaultdict(float)
    estimated = set()
    total = Sum(scope.stream.money) if scope.stream.money else Value(0.0)
    groups = scope.events(scope.start, scope.end).values_list("status", "currency", "estimated").order_by("currency")
    for status, currency, is_estimate, count, amount in groups.annotate(count=Count("*"), total=total):
        statuses[status] += count
        if amount and status != "declined":
            amounts[currency] += amount
            estimated |= {currency} if is_estimate else set()
    money = [
        money_in_words(amount, currency) + (" (estimated)" if currency in estimated else "")
        for currency, amount in amounts.items()
    ]
    return PeriodTotals(statuses.total(), sorted((name, count) for name, count in statuses.items() if name), money)


def period_loss(scope: Scope, currency: str) -> float | None:
    """None where no event of the period cost anything."""
    if not (field := scope.stream.money):
        return None
    loss = scope.events(scope.start, scope.end).filter(costly(field, currency)).aggregate(loss=Sum(field))["loss"]
    return loss and round(loss, MONEY_DECIMALS)


def _newer(events: QuerySet[Event], place: Place) -> QuerySet[Event]:
    return events.filter(Q(time__gt=place.time) | Q(key__gt=place.key), time__gte=place.time)


def _older(events: QuerySet[Event], place: Place) -> QuerySet[Event]:
    return events.filter(Q(time__lt=place.time) | Q(key__lt=place.key), time__lte=place.time)
