from datetime import date, datetime, time

import django_filters as filters
from django import forms
from django.db.models import QuerySet
from django.utils import timezone

from fraudui.audit.models import AuditEntry


class Search(filters.FilterSet):
    """Every filter has an index, so a search is as quick in the tenth year as in the first."""

    actor = filters.CharFilter(label="Who")
    action = filters.CharFilter(
        label="Did", lookup_expr="startswith", widget=forms.TextInput({"placeholder": "case, or case.viewed"})
    )
    subject = filters.CharFilter(label="To", widget=forms.TextInput({"placeholder": "case number, name"}))
    since = filters.DateFilter(label="From", method="from_day", widget=forms.DateInput({"type": "date"}))
    until = filters.DateFilter(label="Until", method="through_day", widget=forms.DateInput({"type": "date"}))

    def from_day(self, entries: QuerySet[AuditEntry], _: str, day: date) -> QuerySet[AuditEntry]:
        return entries.filter(time__gte=timezone.make_aware(datetime.combine(day, time.min)))

    def through_day(self, entries: QuerySet[AuditEntry], _: str, day: date) -> QuerySet[AuditEntry]:
        return entries.filter(time__lte=timezone.make_aware(datetime.combine(day, time.max)))
