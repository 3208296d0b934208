from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from fraudui.accounts import actions, queries
from fraudui.audit.actions import audit
from fraudui.cases.activity.scope import Scope
from fraudui.cases.activity.views import serve_part
from fraudui.cases.explanation import explain
from fraudui.cases.filters import QueueFilter
from fraudui.cases.forms import FRAUD_KINDS, FraudForm, PeriodForm
from fraudui.cases.queries import cases_of, sibling_accounts
from fraudui.ingest.queries import account_detail
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from scoring.clock import to_datetime


@requires_role(Role.ANALYST)
@require_safe
def found(request: SignedInRequest) -> HttpResponse:
    """The accounts that go with a search of the queue."""
    chosen = QueueFilter(request.user, request.GET)
    text = chosen.cleaned_data["q"] if chosen.is_valid() else ""
    return render(
        request, "accounts/found.html", {"accounts": text and queries.search(text), "most": queries.MOST_FOUND}
    )


@requires_role(Role.ANALYST)
@require_http_methods(["GET", "HEAD", "POST"])
def account_page(request: SignedInRequest, key: str) -> HttpResponse:
    account = queries.account_or_404(key)
    scope, period = _chosen_period(request, account)
    form = FraudForm(request.POST if request.method == "POST" else None, scope.start, scope.end)
    if form.is_valid():
        try:
            actions.report_fraud(account, request.user, **form.cleaned_data)
            messages.success(request, "Reported as fraud. The period is being taken out of the account's baselines.")
            return redirect(request.get_full_path())
        except ValidationError as error:
            form.add_error(None, error)
    audit(request.user, "account.viewed", account.account, stream=account.stream)
    context = {
        "account": account,
        "scope": scope,
        "stream": scope.stream,
        "period": period,
        "form": form,
        "kinds": FRAUD_KINDS[account.stream],
        "other_cases": cases_of(account.account_key),
        "siblings": list(sibling_accounts(account.account_key)),
        "detail": account_detail(account.namespace, account.account),
        "labels": queries.labels_of(account),
    }
    return render(request, "accounts/account.html", context, status=400 if form.errors or period.errors else 200)


@requires_role(Role.ANALYST)
@require_safe
def part(request: SignedInRequest, key: str, period: str, name: str) -> HttpResponse:
    scope = queries.scope_at(key, period)
    if name != "breakdown":
        return serve_part(request, scope, name)
    context: dict[str, object] = {"stream": scope.stream}
    try:
        if peak := queries.peak(scope):
            context |= {
                "explanation": explain(peak[0]),
                "evidence": {"risk": peak[1], "time": to_datetime(peak[0].time)},
            }
    except queries.TooBusy as refusal:
        context["refusal"] = refusal
    return render(request, "accounts/breakdown.html", context)


@requires_role(Role.ANALYST)
@require_POST
def withdraw(request: SignedInRequest, key: str, label_id: int) -> HttpResponse:
    actions.withdraw_report(queries.account_or_404(key), request.user, label_id)
    messages.success(request, "The report is withdrawn.")
    return redirect("accounts:account", key)


def _chosen_period(request: SignedInRequest, account: queries.Account) -> tuple[Scope, PeriodForm]:
    """A period that makes no sense is shown with its error, over the usual one."""
    scope = queries.scope_of(account, None, None)
    asked = PeriodForm(request.GET, scope.start, scope.end, "period_%s")
    if asked.is_valid():
        try:
            scope = queries.scope_of(account, **asked.cleaned_data)
            return scope, PeriodForm(None, scope.start, scope.end, "period_%s")
        except ValidationError as error:
            asked.add_error(None, error)
    return scope, asked
