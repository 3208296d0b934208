from dataclasses import dataclass

from django.db.models import F, QuerySet

from fraudui.store.models import SegmentState, Sequencer
from fraudui.tuning.models import Version
from scoring.version import DEFAULT_SEGMENT, Settings, Weights


@dataclass(frozen=True)
class Published:
    """What a lead last published. Before any has, the built-in settings, with the id 0."""

    id: int
    settings: Settings
    model_id: int | None


def published_versions(stream: str) -> QuerySet[Version]:
    return Version.objects.filter(stream=stream, author__isnull=False)


def newest_published(stream: str) -> Published:
    newest = published_versions(stream).defer("reference").order_by("id").last()
    return Published(newest.pk, newest.chosen, newest.model_id) if newest else Published(0, Settings(), None)


def segment_names(stream: str, weights: Weights) -> list[str]:
    """Those with weights of their own first."""
    seen = SegmentState.objects.filter(stream=stream).values_list("segment", flat=True)
    return sorted({*seen, *weights} - {DEFAULT_SEGMENT}, key=lambda name: (name not in weights, name))


def past_versions(stream: str) -> QuerySet[Version]:
    """Newest first, and without their references, which are large."""
    versions = Version.objects.filter(stream=stream).select_related("author").defer("reference")
    return versions.annotate(account_days=F("reference__account_days")).order_by("-id")


def version_in_use(stream: str) -> int | None:
    return Sequencer.objects.filter(stream=stream).values_list("version", flat=True).first()
