"""Which events belong on a case's page."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from fraudui.cases.models import Case
from fraudui.store.models import Event
from scoring.clock import to_datetime

# How far either side of a case the page looks. It also keeps an event with an absurd date out of sight.
REACH = timedelta(days=90)


def events_between(case: Case, start: datetime, end: datetime) -> QuerySet[Event]:
    """The account's events that began from `start` to `end`, both included."""
    return Event.objects.filter(stream=case.stream, account_key=case.account_key, time__range=(start, end))


def suspicious_periods(case: Case) -> list[tuple[datetime, datetime]]:
    episodes = {(to_datetime(start), to_datetime(end)) for start, end in case.episodes}
    return sorted(episodes | {(case.start, case.end)})
