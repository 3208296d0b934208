from collections.abc import Iterable
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Coalesce, NullIf

from fraudui.labels.forms import ExportForm
from fraudui.labels.models import Label
from fraudui.store.models import Peak

LOOKUPS = {"since": "end__gte", "until": "start__lte", "stream": "stream", "segment": "segment", "verdict": "label"}


def incidents(chosen: ExportForm) -> QuerySet[Label]:
    """The standing labels that the form picks. One that reaches into the period counts."""
    wanted = {lookup: value for name, lookup in LOOKUPS.items() if (value := chosen.cleaned_data[name])}
    labels = Label.objects.standing()
    return (labels.alias(segment=_segment()) if "segment" in wanted else labels).filter(**wanted)


def incident_details(ids: list[int]) -> Iterable[Any]:
    verdicts = Label.objects.filter(pk=OuterRef("pk"), case__history__kind__in=("decided", "reversed"))
    labels = Label.objects.filter(pk__in=ids).annotate(
        segment=_segment(),
        risk=F("case__risk"),
        reason=F("case__reason"),
        analyst=F("author__username"),
        note=Subquery(verdicts.order_by("-case__history__id").values("case__history__note")[:1]),
    )
    return labels.order_by("id").values()


def any_incidents() -> bool:
    return Label.objects.standing().exists()


def newest(labels: QuerySet[Label], most: int = 50) -> QuerySet[Label]:
    return labels.select_related("author").order_by("-id")[:most]


def _segment() -> Coalesce:
    """The case's segment. For a label without one, the segment in which its account was last scored."""
    last_scored = Peak.objects.filter(account_key=OuterRef("account_key")).order_by("-day").values("segment")[:1]
    return Coalesce(NullIf("case__segment", Value("")), Subquery(last_scored), output_field=TextField())
