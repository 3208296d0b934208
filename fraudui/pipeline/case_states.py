"""What the pipeline does alike to an account's case and to a campaign's."""

from datetime import datetime, timedelta

from django.db.models import Max
from django.utils import timezone

from fraudui.cases.models import Case, Evidence, HistoryEntry
from fraudui.store.models import Import, ShardBatch
from scoring.breakdown import Breakdown
from scoring.clock import to_datetime
from scoring.reference import risk_of

TIME_TO_DECIDE = timedelta(hours=24)


def due_time(batch: ShardBatch) -> datetime | None:
    return None if batch.backfill else timezone.now() + TIME_TO_DECIDE


def add_evidence(case: Case, score: float, breakdown: Breakdown, batch: ShardBatch) -> None:
    """Saves the case, at the risk of this evidence."""
    case.risk, case.score = float(risk_of(score)), float(score)
    case.reason, case.detector = breakdown.reasons()[0], breakdown.leading_detector
    # Not those of the rises in between, which depend on where batches ended.
    opening = case.evidence.order_by("id").first() if case.pk and not case.link else None
    case.signals = sorted(breakdown.signals | (Breakdown.from_json(opening.breakdown).signals if opening else set()))
    case.save()
    time = to_datetime(breakdown.time)
    Evidence.objects.create(
        case=case, version_id=batch.version_id, time=time, risk=case.risk, breakdown=breakdown.to_json()
    )


def reopen(case: Case, time: datetime) -> None:
    """For the caller to save. The earlier labels stand, and the next verdict is about what came after them."""
    labelled = case.labels.filter(retracted_position=None).aggregate(end=Max("end"))["end"] or case.end
    case.reopened_after = min(labelled, time - timedelta(seconds=1))
    case.state, case.verdict, case.decided, case.owner, case.escalated = Case.State.OPEN, "", None, None, False
    # Whatever containment there was has not held. The history keeps it.
    case.containment_asked = case.containment_done = None


def wake_snoozed(case: Case) -> None:
    if case.is_snoozed:
        case.snoozed_until = None
        case.save(update_fields=["snoozed_until"])
        HistoryEntry.objects.create(case=case, kind=HistoryEntry.Kind.WOKEN)


def mark_withdrawn(case: Case, origin: Import) -> None:
    case.state = Case.State.WITHDRAWN
    case.save(update_fields=["state"])
    note = f"It rested on {origin.name}, which was withdrawn."
    HistoryEntry.objects.create(case=case, kind=HistoryEntry.Kind.WITHDRAWN, note=note)
