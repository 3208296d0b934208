"""The parts of a page that read events. Each loads by itself, so a busy account does not delay the verdict."""

import json
from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from rest_framework.exceptions import ValidationError

from fraudui.cases.activity import choices
from fraudui.cases.activity.contacts import contacts
from fraudui.cases.activity.destinations import destinations
from fraudui.cases.activity.events import event_page, period_totals
from fraudui.cases.activity.graph import graph, link_of, name_of
from fraudui.cases.activity.scope import Scope
from fraudui.cases.activity.table import event_table
from fraudui.cases.activity.timeline import metrics_of, timeline
from fraudui.cases.activity.usage import STEPS
from fraudui.cases.activity.week import week, week_figure
from fraudui.cases.inputs import checked
from fraudui.store.queries import raw_records

Context = dict[str, Any]


def serve_part(request: HttpRequest, scope: Scope, part: str) -> HttpResponse:
    if part not in PARTS:
        raise Http404
    try:
        context = PARTS[part](scope, request.GET)
    except ValidationError as error:
        raise Http404 from error
    return render(request, f"cases/activity/{part}.html", {"scope": scope, "stream": scope.stream, **context})


def _timeline(scope: Scope, query: Any) -> Context:
    asked = checked(choices.TimelineQuery, query)
    drawn = timeline(scope, asked["metric"], asked["step"])
    figure = drawn.figure and json.dumps(drawn.figure)
    return {"timeline": drawn, "figure": figure, "steps": STEPS, "metrics": metrics_of(scope).values()}


def _week(scope: Scope, query: Any) -> Context:
    drawn = week(scope)
    return {
        "week": drawn,
        "figure": (drawn.current or drawn.usual) and json.dumps(week_figure(drawn, scope.stream.noun)),
    }


def _destinations(scope: Scope, query: Any) -> Context:
    field, shares = destinations(scope)
    return {"heading": choices.FIELD_NAMES.get(field, "Countries"), "destinations": shares}


def _graph(scope: Scope, query: Any) -> Context:
    view = choices.graph_view(scope, checked(choices.GraphQuery, query))
    nodes = contacts(scope, view)
    return {
        "view": view,
        "fields": [(field, choices.FIELD_NAMES[field]) for field in choices.graph_fields(scope)],
        "figure": nodes and json.dumps(graph(scope, view, nodes)),
        "rows": [
            (node, name_of(node), link_of(scope, view, node)) for node in sorted(nodes, key=lambda node: not node.new)
        ],
        "new": sum(node.members for node in nodes if node.new),
        "usual": sum(node.members for node in nodes if not node.new),
    }


def _events(scope: Scope, query: Any) -> Context:
    asked = checked(choices.EventsBothWays, query)
    page = event_page(scope, choices.event_filter(scope, asked), asked.get("before"), asked.get("after"))
    table = event_table(scope, page.events)
    return {"page": page, "table": table, "totals": period_totals(scope), "only": asked["contact"] or asked["status"]}


def _records(scope: Scope, query: Any) -> Context:
    # As pairs, since a template would take a column named "items" for the dict's method.
    records = raw_records(choices.event_or_404(scope, query.get("place", "")))
    return {"records": [(record, list(record.values.items())) for record in records]}


PARTS: dict[str, Callable[[Scope, Any], Context]] = {
    "timeline": _timeline,
    "week": _week,
    "destinations": _destinations,
    "graph": _graph,
    "events": _events,
    "records": _records,
}
