"""Choosing a period, in the same way on a page, in the API and in a command."""

from datetime import date, datetime, time
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone

YEARS = range(1970, 3000)


class MomentField(forms.CharField):
    """A date or an ISO 8601 time, in the install's zone unless it has its own. A date means `time_of_day` on it."""

    widget = forms.DateInput(attrs={"type": "date"})

    def __init__(self, time_of_day: time, **options: Any) -> None:
        super().__init__(required=False, **options)
        self.time_of_day = time_of_day

    def clean(self, value: Any) -> datetime | None:
        if not (text := super().clean(value)):
            return None
        try:
            is_date = len(text) <= len("2026-03-31")
            moment = (
                datetime.combine(date.fromisoformat(text), self.time_of_day)
                if is_date
                else datetime.fromisoformat(text)
            )
        except ValueError:
            raise ValidationError("Give a date such as 2026-03-31, or a time such as 2026-03-31T14:00Z.") from None
        if moment.year not in YEARS:
            raise ValidationError(f"Give a year from {YEARS[0]} to {YEARS[-1]}.")
        return moment if timezone.is_aware(moment) else timezone.make_aware(moment)


class PeriodForm(forms.Form):
    """Both ends are included."""

    since = MomentField(time.min, label="From")
    until = MomentField(time.max, label="To")

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "The period ends before it starts.")
