"""Which events a page is about: a case's, a campaign's, or those of any account in any period."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Self

from django.db.models import Q, QuerySet
from django.urls import reverse

from fraudui.cases.models import Case
from fraudui.store.models import Event
from scoring.breakdown import Breakdown
from scoring.clock import to_datetime
from scoring.streams import STREAMS, Stream

# How far either side of a period the page looks. It also keeps an event with an absurd date out of sight.
REACH = timedelta(days=90)
# What is usual for a very busy account is read from this many of its latest events.
MOST_EARLIER = 20_000
# An attack begins before it is noticed, so what came this soon before a suspicious period is not taken as usual.
LEAD_IN = timedelta(hours=24)
# A sum of money is rounded to this, which drops the noise of adding floats and keeps a rated call's fractions.
MONEY_DECIMALS = 6

Period = tuple[datetime, datetime]


@dataclass(frozen=True)
class Scope:
    stream: Stream
    name: str
    account_key: int
    start: datetime
    end: datetime
    periods: list[Period]
    address: str
    """Each part of the page is served under it."""
    breakdown: Callable[[], Breakdown | None]
    case: Case | None = None

    @classmethod
    def of(cls, case: Case) -> Self:
        def at_the_peak() -> Breakdown:
            return Breakdown.from_json(case.evidence.latest("id").breakdown)

        period = (case.start, case.end, suspicious_periods(case))
        address = reverse("cases:case", args=[case.pk])
        return cls(STREAMS[case.stream], case.account, case.account_key, *period, address, at_the_peak, case)

    def during(self, start: datetime, end: datetime) -> Self:
        return replace(self, start=start, end=end, periods=[(start, end)])

    @property
    def campaign(self) -> Case | None:
        return self.case if self.case and self.case.link else None

    @property
    def period_name(self) -> str:
        return "suspicious period" if self.case else "chosen period"

    def all_events(self) -> QuerySet[Event]:
        return self.events(self.periods[0][0] - REACH, self.periods[-1][1] + REACH)

    def events(self, start: datetime, end: datetime) -> QuerySet[Event]:
        """Those that began from `start` to `end`, both included."""
        events = Event.objects.filter(stream=self.stream.name, time__range=(start, end))
        if self.campaign:
            return events.filter(key__in=self.campaign.touches.filter(time__range=(start, end)).values("key"))
        return events.filter(account_key=self.account_key)

    @property
    def usual_until(self) -> datetime:
        return self.start - LEAD_IN if self.case else self.start

    @cached_property
    def horizon(self) -> datetime:
        """From here to `usual_until` is the past that the period is compared with."""
        since = self.usual_until - REACH
        times = self.events(since, self.usual_until).order_by("-time").values_list("time", flat=True)
        return next(iter(times[MOST_EARLIER : MOST_EARLIER + 1]), since)

    def compared(self, field: str) -> QuerySet[Event]:
        """The events with that field, of the period and of the usual past, which leaves out earlier episodes."""
        suspect = [~Q(time__range=(start - LEAD_IN, end)) for start, end in self.periods if end < self.start]
        either = Q(*suspect, time__lt=self.usual_until) | Q(time__gte=self.start)
        return self.events(self.horizon, self.end).filter(either, Q((f"{field}__isnull", False)))

    @property
    def days_before(self) -> int:
        return max((self.usual_until - self.horizon).days, 1)


def suspicious_periods(case: Case) -> list[Period]:
    """In order, and none overlaps another."""
    periods = [(to_datetime(start), to_datetime(end)) for start, end in case.episodes]
    joined: list[Period] = []
    for start, end in sorted([*periods, (case.start, case.end)]):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(joined[-1][1], end))
        else:
            joined.append((start, end))
    return joined


def contact_fields(stream: Stream) -> list[str]:
    """What an account can share with another, the stream's main one first."""
    return [field for field in dict.fromkeys((stream.contact, "ip", "device")) if field in stream.fields]


def costly(money: str, currency: str) -> Q:
    """The events that count towards a stake or a loss in that currency."""
    return Q((f"{money}__gt", 0), currency=currency or None) & ~Q(status="declined")
