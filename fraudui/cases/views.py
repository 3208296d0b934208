from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from fraudui.cases import actions, queries
from fraudui.cases.explanation import explain
from fraudui.cases.filters import EVERY_STATE, QueueFilter
from fraudui.cases.forms import DispositionForm
from fraudui.cases.models import Case
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from scoring.breakdown import Breakdown
from scoring.streams import STREAMS


@requires_role(Role.ANALYST)
@require_safe
def queue(request: SignedInRequest) -> HttpResponse:
    chosen = QueueFilter(request.GET)
    if not chosen.is_valid():
        messages.warning(request, "That address has a filter that the queue does not know. These are all open cases.")
        return redirect("cases:queue")
    counts = queries.counts_by_state(chosen.in_any_state())
    states = [(state, counts.get(state, 0)) for state in Case.State.values]
    context = {
        "chosen": chosen.cleaned_data,
        "page": chosen.page(),
        "states": [*states, (EVERY_STATE, sum(counts.values()))],
        "any_case": bool(counts),
        "streams": STREAMS,
        "anything_imported": queries.anything_imported,
    }
    return render(request, "cases/queue.html", context)


@requires_role(Role.ANALYST)
@require_http_methods(["GET", "HEAD", "POST"])
def case_page(request: SignedInRequest, case_id: int) -> HttpResponse:
    case = get_object_or_404(Case, pk=case_id)
    if request.method != "POST":
        return _show(request, case, DispositionForm(case))

    form = DispositionForm(case, request.POST)
    if form.is_valid():
        try:
            return _on_to_the_next(request, actions.decide(case.pk, request.user, **form.cleaned_data))
        except ValidationError as error:
            form.add_error(None, error)
        except actions.NotOpen as refusal:
            messages.error(request, f"{refusal} Your verdict was not saved.")
            case.refresh_from_db()
            return _show(request, case, form, status=409)
    return _show(request, case, form, status=400)


def _show(request: SignedInRequest, case: Case, form: DispositionForm, status: int = 200) -> HttpResponse:
    opening, peak = queries.opening_evidence(case), queries.peak_evidence(case)
    evidence = opening if request.GET.get("evidence") == "opening" else peak
    context = {
        "case": case,
        "stream": STREAMS[case.stream],
        "working": _stream_filter(request),
        "opening": opening,
        "peak": peak,
        "evidence": evidence,
        "explanation": explain(Breakdown.from_json(evidence.breakdown)),
        "form": form,
        "history": queries.history(case),
        "other_cases": queries.other_cases(case),
    }
    return render(request, "cases/case.html", context, status=status)


def _on_to_the_next(request: SignedInRequest, decided: Case) -> HttpResponse:
    stream = _stream_filter(request)
    query = {"stream": stream} if stream else {}
    following = queries.top_open_case(stream)
    closed = f"Closed case {decided.pk} ({decided.account}) as {decided.verdict}."
    if following is None:
        messages.success(request, closed)
        return redirect(reverse("cases:queue", query=query))
    messages.success(request, f"{closed} This is the next open case.")
    return redirect(reverse("cases:case", args=[following.pk], query=query))


def _stream_filter(request: SignedInRequest) -> str:
    """An analyst who came from one stream's queue stays in that stream."""
    stream = request.GET.get("stream", "")
    return stream if stream in STREAMS else ""
