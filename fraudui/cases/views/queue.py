import re

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from fraudui.cases import queries
from fraudui.cases.filters import MARKS, QueueFilter
from fraudui.cases.models import Verdict
from fraudui.cases.queue import SORTS, arrived_since, count_in_words, newest_entry
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from scoring.streams import STREAMS

# Each tab sets these parts of the filter, and keeps the rest.
TAB = {"state": "open", "owner": "", "only": "", "verdict": ""}
TABS = {
    "Open": TAB,
    "Mine": TAB | {"owner": "me"},
    "Escalated": TAB | {"only": "escalated"},
    "Snoozed": TAB | {"state": "snoozed"},
    "Closed": TAB | {"state": "closed"},
    "All": TAB | {"state": "all"},
}


@requires_role(Role.ANALYST)
@require_safe
def queue(request: SignedInRequest) -> HttpResponse:
    chosen = QueueFilter(request.user, request.GET)
    if not chosen.is_valid():
        messages.warning(request, "That address has a filter that the queue does not know. These are all open cases.")
        return redirect("cases:queue")
    views, analysts = list(queries.saved_views(request.user)), list(queries.analysts())
    context = {
        # Before the page: whatever happens between the two is then announced.
        "seen": newest_entry(),
        "page": chosen.page(),
        "partial": chosen.found.partial,
        "chosen": chosen.cleaned_data,
        "query": chosen.query,
        "tabs": _tabs(chosen),
        "views": views,
        "current_view": next((view for view in views if view.query == chosen.query), None),
        "streams": STREAMS,
        "owners": {"": "Any owner", "me": "Mine", "none": "Unclaimed"} | {str(each): str(each) for each in analysts},
        "verdicts": Verdict.values,
        "showing_snoozed": chosen.cleaned_data["state"] == "snoozed",
        "marks": MARKS,
        "sorts": SORTS,
        "analysts": analysts,
        "anything_imported": queries.anything_imported,
    }
    return render(request, "cases/queue.html", context)


@requires_role(Role.ANALYST)
@require_safe
def news(request: SignedInRequest) -> HttpResponse:
    chosen, seen = QueueFilter(request.user, request.GET), request.GET.get("seen", "")
    count = arrived_since(chosen.cases(), int(seen)) if chosen.is_valid() and re.fullmatch("[0-9]{1,18}", seen) else 0
    if not count or str(count) == request.GET.get("told"):
        return HttpResponse(status=204)
    return render(request, "cases/news.html", {"count": count, "query": chosen.query})


def _tabs(chosen: QueueFilter) -> list[dict[str, object]]:
    given = chosen.cleaned_data
    fitting = [name for name, tab in TABS.items() if all(given[part] == value for part, value in tab.items() if value)]
    return [
        {
            "name": name,
            "query": chosen.query_with(**tab),
            "current": fitting[-1:] == [name],
            # A search is not repeated for each tab.
            "count": "" if given["q"] or name == "All" else count_in_words(chosen.cases(**tab)),
        }
        for name, tab in TABS.items()
    ]
