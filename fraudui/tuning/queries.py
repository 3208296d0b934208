from django.db.models import F, QuerySet

from fraudui.store.models import SegmentState
from fraudui.tuning.choices import Choices
from fraudui.tuning.models import Draft, Version
from scoring.version import DEFAULT_SEGMENT, Settings


def newest_version(stream: str) -> Version | None:
    """The one that scores whatever arrives now. A recalibration never follows a published version in the log."""
    versions = Version.objects.filter(stream=stream).defer("reference").order_by("id")
    return versions.filter(author__isnull=False).last() or versions.last()


def live_choices(stream: str) -> Choices:
    newest = newest_version(stream)
    return Choices.of(newest) if newest else Choices()


def drafted_choices(stream: str, live: Choices | None = None) -> Choices:
    """With no draft, the live ones."""
    changes = Draft.objects.filter(stream=stream).values_list("changes", flat=True).first() or {}
    return Choices.from_json((live or live_choices(stream)).to_json() | changes)


def segment_names(stream: str, settings: Settings) -> list[str]:
    """Those that a lead has defined or tuned come first."""
    seen = SegmentState.objects.filter(stream=stream).values_list("segment", flat=True)
    tuned = {*settings.weights, *settings.floors, *settings.segment_cuts, *(rule.name for rule in settings.segments)}
    return sorted({*seen, *tuned} - {DEFAULT_SEGMENT}, key=lambda name: (name not in tuned, name))


def past_versions(stream: str) -> QuerySet[Version]:
    """Newest first, and without their references, which are large."""
    versions = Version.objects.filter(stream=stream).select_related("author").defer("reference")
    return versions.annotate(account_days=F("reference__account_days")).order_by("-id")
