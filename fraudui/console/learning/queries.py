from typing import Any

from django.db.models import Count, Min, Q, QuerySet

from fraudui.labels.models import Label
from fraudui.tuning.models import TrainedModel

SOURCES = {
    Label.Source.CASE: "Verdicts on cases",
    Label.Source.REPORT: "Reports of missed fraud",
    Label.Source.FILE: "Imported files",
    Label.Source.AUDIT: "Audit samples",
}


def registry(stream: str) -> QuerySet[TrainedModel]:
    """Newest first. `first_version` is the one that promoted it."""
    models = TrainedModel.objects.filter(stream=stream).defer("payload")
    return models.annotate(first_version=Min("versions")).order_by("-id")


def label_counts(stream: str) -> list[dict[str, Any]]:
    counts = {value: Count("id", filter=Q(label=value)) for value in Label.Value.values}
    rows = Label.objects.standing().filter(stream=stream).values("source").annotate(**counts)
    found = {row["source"]: row for row in rows}
    return [{**found.get(source, dict.fromkeys(counts, 0)), "title": title} for source, title in SOURCES.items()]
