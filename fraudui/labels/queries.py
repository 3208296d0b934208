from collections.abc import Iterator
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery

from fraudui.labels.models import Label

Incident = dict[str, Any]

# Name and Arrow type. The first six are the columns of a labels file.
INCIDENT_COLUMNS = {
    "label": "string",
    "account": "string",
    "start": "time",
    "end": "time",
    "known_at": "time",
    "kind": "string",
    "stream": "string",
    "namespace": "string",
    "case_id": "int64",
    "risk": "float64",
    "reason": "string",
    "analyst": "string",
    "note": "string",
}


def incidents() -> Iterator[Incident]:
    """Every label, oldest first, read through a cursor so that memory stays flat."""
    verdicts = Label.objects.filter(pk=OuterRef("pk"), case__history__kind="decided")
    labels = Label.objects.annotate(
        risk=F("case__risk"),
        reason=F("case__reason"),
        analyst=F("author__username"),
        note=Subquery(verdicts.order_by("-case__history__id").values("case__history__note")[:1]),
    )
    for row in labels.order_by("id").values_list(*INCIDENT_COLUMNS).iterator():
        yield dict(zip(INCIDENT_COLUMNS, row, strict=True))


def label_count() -> int:
    return Label.objects.count()


def newest_labels(most: int = 50) -> QuerySet[Label]:
    return Label.objects.select_related("author").order_by("-id")[:most]
