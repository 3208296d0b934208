"""What is measured. No label holds customer data."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db.models import BooleanField, Count, ExpressionWrapper, F, Max, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from fraudui.alerts import queries
from fraudui.alerts.lag import waiting_since
from fraudui.alerts.outbox import link
from fraudui.cases.models import Case, Evidence
from fraudui.store.queries import stream_status
from scoring.streams import STREAMS

TOP_CASES = 10

GAUGES = {
    "events": "Stored events.",
    "pending_records": "Records accepted and not yet scored.",
    "pipeline_lag_seconds": "How long the oldest of them has been seen waiting.",
    "waiting_alerts": "Alerts not yet delivered, by the id of their target.",
    "open_cases": "Cases in the queue.",
    "overdue_cases": "Open cases past their due time.",
    "oldest_case_age_seconds": "How long the oldest open case has been in the queue.",
    "top_risk": "The highest risk of an open case, from 0 to 100.",
    "case_risk": f"The risks of the {TOP_CASES} riskiest open cases of each stream.",
}

Reading = tuple[str, dict[str, str], float]


def present() -> Iterator[Reading]:
    now, status, since = timezone.now(), stream_status(), waiting_since()
    for stream in STREAMS:
        counts, labels = status.get(stream, {}), {"stream": stream}
        yield "events", labels, counts.get("events", 0)
        yield "pending_records", labels, counts.get("pending", 0)
        yield "pipeline_lag_seconds", labels, max(0, (now - since.get(stream, now)).total_seconds())
    for target_id, waiting in queries.targets().values_list("id", "waiting"):  # type: ignore[misc]
        yield "waiting_alerts", {"target": str(target_id)}, waiting or 0
    yield from _queue(Case.objects.filter(state=Case.State.OPEN).annotate(reached=F("risk"), since=F("created")), now)


def past(moment: datetime) -> Iterator[Reading]:
    """The queue as the events had made it by then, so that a replayed period shows on its own dates."""
    evidence = Evidence.objects.filter(case=OuterRef("pk"), time__lte=moment).order_by("-risk").values("risk")[:1]
    still_open = Q(state=Case.State.OPEN) | Q(state=Case.State.CLOSED, decided__gt=moment)
    cases = Case.objects.filter(still_open, opened__lte=moment).annotate(reached=Subquery(evidence), since=F("opened"))
    return _queue(cases, moment)


def _queue(cases: QuerySet[Any], moment: datetime) -> Iterator[Reading]:
    """`cases` come with the risk that they have `reached`, and `since` when they wait."""
    totals = cases.values_list("stream").annotate(
        count=Count("*"), overdue=Count("id", filter=Q(due__lt=moment)), oldest=Min("since"), top=Max("reached")
    )
    by_stream = {stream: rest for stream, *rest in totals}
    ranked = cases.filter(reached__isnull=False).order_by("-reached", "id")
    ranked = ranked.annotate(backfill=ExpressionWrapper(Q(due=None), BooleanField()))
    for stream in STREAMS:
        count, overdue, oldest, top = by_stream.get(stream, (0, 0, moment, 0))
        labels = {"stream": stream}
        yield "open_cases", labels, count
        yield "overdue_cases", labels, overdue
        yield "oldest_case_age_seconds", labels, max(0, (moment - oldest).total_seconds())
        yield "top_risk", labels, top or 0
        riskiest = ranked.filter(stream=stream).values_list("id", "reached", "backfill")[:TOP_CASES] if count else []
        for case_id, risk, backfill in riskiest:
            case = {"case": str(case_id), "link": link("cases:case", case_id), "backfill": str(backfill).lower()}
            yield "case_risk", labels | case, risk
