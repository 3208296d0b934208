"""The small forms of the queue and the case page. Each says how it went, and leads back or on."""

from django.contrib import messages
from django.http import HttpResponse
from django.views.decorators.http import require_POST
from rest_framework.exceptions import ValidationError

from fraudui.cases import actions, queries
from fraudui.cases.api.changes import known_change
from fraudui.cases.inputs import ChangeSerializer, SavedViewSerializer, as_bad_request, checked, first_message
from fraudui.cases.views.flow import go_to, offer_undo, on_to_the_next, working_view
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role

# After these, the case is off the analyst's desk.
PARTING = {"assign", "escalate", "snooze"}


@requires_role(Role.ANALYST)
@require_POST
def take_next(request: SignedInRequest) -> HttpResponse:
    case = actions.take_next(request.user, working_view(request).to_work())
    if case is None:
        messages.info(request, "No unclaimed case is waiting in this view.")
    return go_to(request, case.pk if case else None)


@requires_role(Role.ANALYST)
@require_POST
def change(request: SignedInRequest, case_id: int | None = None) -> HttpResponse:
    """From a case's page, or from the queue with its selection."""
    try:
        with as_bad_request():
            asked = checked(ChangeSerializer, request.POST)
            if asked["action"] == "assign" and not asked.get("owner"):
                asked["action"] = "release"
            outcome = actions.apply(request.user, **asked)
    except ValidationError as error:
        messages.error(request, f"Nothing was changed. {first_message(error.detail)}")
        return go_to(request, case_id)
    _tell_refusals(request, outcome)
    if not outcome.done:
        return go_to(request, case_id)
    told = actions.ACTIONS[asked["action"]].format(_named(outcome.done)) + "."
    if asked["action"] == "note":
        messages.success(request, told)
    else:
        offer_undo(request, told, outcome.change, on_a_case=bool(case_id))
    kept = asked["action"] == "assign" and asked["owner"] == request.user
    parting = asked["action"] in PARTING and not kept
    return on_to_the_next(request, case_id) if case_id and parting else go_to(request, case_id)


@requires_role(Role.ANALYST)
@require_POST
def undo(request: SignedInRequest) -> HttpResponse:
    outcome = actions.undo(request.user, known_change(request.POST.get("change", "")))
    _tell_refusals(request, outcome)
    if outcome.done:
        messages.success(request, f"Undone on {_named(outcome.done)}.")
    returning = len(outcome.done) == 1 and request.POST.get("from") == "case"
    return go_to(request, outcome.done[0] if returning else None)


@requires_role(Role.ANALYST)
@require_POST
def take_back(request: SignedInRequest, case_id: int) -> HttpResponse:
    seen = request.POST.get("seen", "")
    try:
        actions.take_back(queries.case_or_404(case_id).pk, request.user, seen=int(seen) if seen.isdecimal() else None)
        messages.success(request, "The verdict is undone, and the case is open again.")
    except actions.Refused as refusal:
        messages.error(request, str(refusal))
    return go_to(request, case_id)


@requires_role(Role.ANALYST)
@require_POST
def save_view(request: SignedInRequest) -> HttpResponse:
    asked = {"name": request.POST.get("name", ""), "query": working_view(request).query}
    try:
        with as_bad_request():
            actions.save_view(request.user, **checked(SavedViewSerializer, asked))
    except ValidationError as error:
        messages.error(request, f"The view was not saved. {first_message(error.detail)}")
    return go_to(request)


@requires_role(Role.ANALYST)
@require_POST
def delete_view(request: SignedInRequest, view_id: int) -> HttpResponse:
    actions.delete_view(request.user, view_id)
    return go_to(request)


def _named(cases: list[int]) -> str:
    return f"case {cases[0]}" if len(cases) == 1 else f"{len(cases)} cases"


def _tell_refusals(request: SignedInRequest, outcome: actions.Outcome) -> None:
    if refused := outcome.refused:
        more = f" {len(refused) - 3} more were left as they were." if len(refused) > 3 else ""
        messages.warning(request, " ".join(refused[:3]) + more)
