"""The parts of the case page that read events. Each loads by itself, so a busy account does not delay the verdict."""

import json

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from fraudui.cases import queries
from fraudui.cases.activity.contacts import contacts
from fraudui.cases.activity.events import Place, event_at, event_page, period_totals
from fraudui.cases.activity.graph import graph
from fraudui.cases.activity.scope import REACH
from fraudui.cases.activity.table import event_table
from fraudui.cases.activity.timeline import timeline
from fraudui.cases.activity.usage import STEPS
from fraudui.cases.models import Case
from fraudui.store.queries import raw_records
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from scoring.breakdown import Breakdown
from scoring.streams import STREAMS


@requires_role(Role.ANALYST)
@require_safe
def timeline_part(request: SignedInRequest, case_id: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=case_id)
    breakdown = Breakdown.from_json(queries.peak_evidence(case).breakdown)
    drawn = timeline(case, breakdown, request.GET.get("metric", ""), request.GET.get("step", ""))
    figure = drawn.figure and json.dumps(drawn.figure)
    return _part(request, "timeline", case, timeline=drawn, figure=figure, steps=STEPS)


@requires_role(Role.ANALYST)
@require_safe
def graph_part(request: SignedInRequest, case_id: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=case_id)
    found = contacts(case)
    return _part(
        request,
        "graph",
        case,
        figure=found and json.dumps(graph(case.account, found, STREAMS[case.stream].noun)),
        new=sum(contact.members for contact in found if contact.new),
        usual=sum(contact.members for contact in found if not contact.new),
        grouped=any(contact.members > 1 for contact in found),
    )


@requires_role(Role.ANALYST)
@require_safe
def events_part(request: SignedInRequest, case_id: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=case_id)
    page = event_page(case, **{side: _place(request.GET[side]) for side in ("before", "after") if side in request.GET})
    return _part(request, "events", case, page=page, table=event_table(case, page.events), totals=period_totals(case))


@requires_role(Role.ANALYST)
@require_safe
def records_part(request: SignedInRequest, case_id: int, place: str) -> HttpResponse:
    case = get_object_or_404(Case, pk=case_id)
    event = event_at(case, _place(place))
    if event is None:
        raise Http404
    # As pairs, since a template would take a column named "items" for the dict's method.
    records = [(record, list(record.values.items())) for record in raw_records(event)]
    return _part(request, "records", case, records=records)


def _part(request: SignedInRequest, name: str, case: Case, **context: object) -> HttpResponse:
    shared = {"case": case, "stream": STREAMS[case.stream], "reach": REACH}
    return render(request, f"cases/activity/{name}.html", shared | context)


def _place(text: str) -> Place:
    try:
        return Place.parse(text)
    except ValueError as error:
        raise Http404 from error
