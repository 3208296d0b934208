"""Alerts about the feeds and the pipeline. Each problem is announced once, and again when it ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, Sum
from django.utils import timezone

from fraudui.alerts.lag import waiting_since
from fraudui.alerts.models import OpenProblem, Target, Topic
from fraudui.alerts.outbox import enqueue, iso, link
from fraudui.ingest.queries import source_warnings
from fraudui.pipeline.failures.queries import failures
from fraudui.store.models import Import

STALL = timedelta(minutes=5)
RECENT = timedelta(hours=1)
IMPORTS_SEARCHED = 50_000
LEAST_REJECTS = 20
LEAST_REJECTED_SHARE = 0.05
TIMES_THE_USUAL_SHARE = 3

TOPICS = {
    "source.quiet": Topic.QUIET,
    "source.columns": Topic.REJECTS,
    "source.rejects": Topic.REJECTS,
    "scoring.stalled": Topic.STALLED,
    "scoring.failed": Topic.STALLED,
}


@dataclass(frozen=True)
class Problem:
    type: str
    where: dict[str, Any]
    facts: dict[str, Any]
    detail: str = ""
    """May quote a source's records, so it counts as customer data."""

    @property
    def subject(self) -> str:
        return " ".join([self.type, *map(str, self.where.values())])


@transaction.atomic
def announce_problems() -> None:
    # A problem that nobody wants to hear of is not noted, so that a target added later is told of it.
    found = {each.subject: each for each in (*_stalls(), *_failures(), *_source_troubles(), *_reject_spikes())}
    known = OpenProblem.objects.in_bulk()
    for subject, problem in found.items():
        if subject not in known and (targets := Target.objects.wanting(TOPICS[problem.type])):
            OpenProblem.objects.create(subject=subject, type=problem.type, data=problem.where)
            data = problem.where | problem.facts | {"link": link("alerts:index")}
            enqueue(targets, problem.type, subject, {"detail": problem.detail} if problem.detail else {}, data=data)
    for subject, over in known.items():
        if subject not in found:
            data = over.data | {"problem": over.type, "link": link("alerts:index")}
            enqueue(Target.objects.wanting(TOPICS[over.type]), "problem.resolved", subject, {}, data=data)
            over.delete()


def _stalls() -> Iterator[Problem]:
    for stream, since in waiting_since().items():
        if timezone.now() - since >= STALL:
            yield Problem("scoring.stalled", {"stream": stream}, {"since": iso(since)})


def _failures() -> Iterator[Problem]:
    for each in failures():
        yield Problem("scoring.failed", {"stream": each.stream}, {"since": iso(each.since), "what": each.what})


def _source_troubles() -> Iterator[Problem]:
    for warning in source_warnings():
        yield Problem(f"source.{warning.kind}", {"source": warning.source}, {"since": iso(warning.since)}, warning.text)


def _reject_spikes() -> Iterator[Problem]:
    newest = Import.objects.order_by("id").values_list("id", flat=True).last() or 0
    imports = Import.objects.filter(id__gt=newest - IMPORTS_SEARCHED, backfill=False)
    recent = Q(received__gte=timezone.now() - RECENT)
    totals = (
        imports.exclude(state=Import.State.WITHDRAWN)
        .values_list("source__name", "stream")
        .annotate(
            recent_rows=Sum("rows", filter=recent, default=0),
            recent_rejects=Sum("rejected", filter=recent, default=0),
            earlier_rows=Sum("rows", filter=~recent, default=0),
            earlier_rejects=Sum("rejected", filter=~recent, default=0),
        )
    )
    for source, stream, rows, rejected, earlier_rows, earlier_rejects in totals:
        limit = max(LEAST_REJECTED_SHARE, TIMES_THE_USUAL_SHARE * earlier_rejects / (earlier_rows or 1))
        if rejected >= max(LEAST_REJECTS, min(limit, 1) * rows):
            yield Problem("source.rejects", {"source": source, "stream": stream}, {"rejected": rejected, "rows": rows})
