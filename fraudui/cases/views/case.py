from datetime import datetime
from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods, require_safe

from fraudui.audit.actions import audit
from fraudui.cases import actions, campaigns, queries, queue
from fraudui.cases.activity.events import event_page, period_loss, period_totals
from fraudui.cases.activity.scope import Scope
from fraudui.cases.activity.table import event_table
from fraudui.cases.activity.views import serve_part
from fraudui.cases.explanation import explain
from fraudui.cases.forms import FRAUD_KINDS, LEGIT_REASONS, DispositionForm
from fraudui.cases.models import Case
from fraudui.cases.views.flow import go_to, offer_undo, on_to_the_next, working_view
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from scoring.breakdown import Breakdown

MOST_PRINTED = 1000


@requires_role(Role.ANALYST)
@require_http_methods(["GET", "HEAD", "POST"])
def case_page(request: SignedInRequest, case_id: int) -> HttpResponse:
    case = queries.case_or_404(case_id)
    if request.method != "POST":
        audit(request.user, "case.viewed", case.pk)
        return _show(request, case)

    form, change = DispositionForm(request.POST, case.start, case.end), uuid4()
    if form.is_valid():
        try:
            case = actions.decide(case.pk, request.user, **form.cleaned_data, change_id=change)
        except ValidationError as error:
            form.add_error(None, error)
        except actions.Refused as refusal:
            messages.error(request, f"{refusal} Your verdict was not saved.")
            return _show(request, queries.case_or_404(case_id), form, status=409)
        else:
            if form.cleaned_data["revise"]:
                messages.success(request, f"Revised the verdict to {case.verdict}.")
                return go_to(request, case.pk)
            offer_undo(request, f"Closed case {case.pk} ({case.account[:48]}) as {case.verdict}.", change)
            return on_to_the_next(request, case.pk)
    return _show(request, case, form, status=400)


@requires_role(Role.ANALYST)
@require_safe
def part(request: SignedInRequest, case_id: int, name: str) -> HttpResponse:
    return serve_part(request, Scope.of(queries.case_or_404(case_id)), name)


@requires_role(Role.ANALYST)
@require_safe
def neighbour(request: SignedInRequest, case_id: int, side: str) -> HttpResponse:
    chosen = working_view(request)
    found = queue.neighbour(chosen.cases(), chosen.sort_order, queries.case_or_404(case_id), below=side == "below")
    return go_to(request, found.pk if found else None)


@requires_role(Role.ANALYST)
@require_safe
def more_accounts(request: SignedInRequest, case_id: int, offset: int) -> HttpResponse:
    case = queries.case_or_404(case_id)
    if offset >= case.accounts_touched:
        raise Http404
    return render(request, "cases/touched_rows.html", {"case": case, **_touched(case, offset)})


@requires_role(Role.ANALYST)
@require_safe
def report(request: SignedInRequest, case_id: int) -> HttpResponse:
    case = queries.case_or_404(case_id)
    audit(request.user, "case.printed", case.pk)
    context = _evidence(request, case)
    scope = context["scope"]
    if given := context["given"]:
        scope = scope.during(*(datetime.fromisoformat(given.details[side]) for side in ("start", "end")))
    page = event_page(scope, Q(time__gte=scope.start), size=MOST_PRINTED)
    context |= {
        "start": scope.start,
        "end": scope.end,
        "table": event_table(scope, page.events[::-1], printed=True),
        "totals": period_totals(scope),
        "touched": case.link and campaigns.touched_accounts(case, most=MOST_PRINTED),
    }
    return render(request, "cases/report.html", context)


def _evidence(request: SignedInRequest, case: Case) -> dict[str, Any]:
    opening, peak = queries.opening_evidence(case), queries.peak_evidence(case)
    evidence = opening if request.GET.get("evidence") == "opening" else peak
    scope = Scope.of(case)
    return {
        "case": case,
        "scope": scope,
        "stream": scope.stream,
        "opening": opening,
        "peak": peak,
        "evidence": evidence,
        "explanation": explain(Breakdown.from_json(evidence.breakdown)),
        "history": list(queries.history(case)),
        "given": queries.last_verdict(case),
    }


def _show(request: SignedInRequest, case: Case, form: DispositionForm | None = None, status: int = 200) -> HttpResponse:
    context = _evidence(request, case)
    scope, given = context["scope"], context["given"]
    form = form or DispositionForm.of(case, given and given.details)
    suggested, others = queries.contacts_to_list(case)
    context |= {
        "loss": None if given or form.is_bound else _loss(case, scope),
        "form": form,
        # After a refusal it stays folded, or the next Enter would overturn a colleague's verdict.
        "unfolded": not given or bool(form.errors),
        "query": working_view(request).query,
        "seen": max((entry.pk for entry in context["history"]), default=0),
        "kinds": FRAUD_KINDS[case.stream],
        "reasons": LEGIT_REASONS,
        "suggested": suggested,
        "to_list": suggested + others,
        "analysts": queries.analysts(),
        "other_cases": queries.cases_of(case.account_key, but=case.pk),
    }
    if case.link:
        context |= _touched(case, 0)
        excepted = set(form["exceptions"].value() or ())
        context |= {"excepted": excepted, "unlisted": excepted - {str(each.account_key) for each in context["touched"]}}
    else:
        context["siblings"] = list(queries.sibling_accounts(case.account_key))
    return render(request, "cases/case.html", context, status=status)


def _loss(case: Case, scope: Scope) -> float | None:
    """What a verdict of fraud would record, with the form left as it is."""
    if case.link:
        return None if case.reopened_after else case.stake
    is_stored = scope.periods == [(case.start, case.end)] and not case.summary_lag
    return case.stake if is_stored else period_loss(scope, case.currency)


def _touched(case: Case, offset: int) -> dict[str, Any]:
    following = offset + campaigns.PAGE_SIZE
    return {
        "touched": campaigns.touched_accounts(case, offset),
        "more": following < case.accounts_touched and following,
    }
