"""What a report is about."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from fraudui.cases.models import Case
from fraudui.labels.forms import OptionalChoice
from fraudui.labels.periods import PeriodForm
from scoring.streams import STREAMS

USUAL_DAYS = 30
MOST_DAYS = 1100


@dataclass(frozen=True)
class Scope:
    since: datetime
    """By the wall clock, when the work was done. The events may be of any age."""
    until: datetime
    streams: list[str]

    @property
    def period(self) -> tuple[datetime, datetime]:
        return self.since, self.until

    @property
    def days(self) -> list[date]:
        """In the install's zone, up to today."""
        first, last = timezone.localdate(self.since), timezone.localdate(min(self.until, timezone.now()))
        return [first + timedelta(days=step) for step in range((last - first).days + 1)]

    @property
    def day_edges(self) -> list[datetime]:
        """For `width_bucket`, which numbers the days from 1. Making a date of each time takes far longer."""
        return [self.since, *map(_midnight, self.days[1:]), self.until + timedelta.resolution]

    def cases(self) -> QuerySet[Case]:
        return Case.objects.filter(stream__in=self.streams)

    def decided(self) -> QuerySet[Case]:
        return self.cases().filter(state=Case.State.CLOSED, decided__range=self.period)


class ScopeForm(PeriodForm):
    stream = OptionalChoice(list(STREAMS), "All streams")

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        until = self.cleaned_data["until"] or timezone.now()
        first_day = timezone.localdate(until) - timedelta(days=USUAL_DAYS - 1)
        since = self.cleaned_data["since"] or _midnight(first_day)
        if since > until:
            self.add_error("since", "That is in the future.")
        elif (until - since).days >= MOST_DAYS:
            self.add_error("since", f"A report covers at most {MOST_DAYS:,} days.")
        self.scope = Scope(since, until, [stream] if (stream := self.cleaned_data["stream"]) else list(STREAMS))


def _midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))
