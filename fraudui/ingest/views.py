from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from fraudui.ingest import actions, queries
from fraudui.ingest.account_file import store_accounts
from fraudui.ingest.forms import AccountsForm, uploaded
from fraudui.ingest.rejects import rejects_response
from fraudui.ingest.wording import COUNTS, MEANINGS, calls_in_progress, describe_reading, for_a_page, gaps_of, stream_of
from fraudui.store.models import Import
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from scoring.reading import ReadError

REJECTS_SHOWN = 20


@requires_role(Role.LEAD)
@require_safe
def index(request: SignedInRequest) -> HttpResponse:
    everything = "all" in request.GET
    context = {
        "sources": [(source, stream_of(source), calls_in_progress(source)) for source in queries.sources()],
        "jobs": queries.unfinished_jobs(),
        "everything": everything,
        **queries.page_of_imports(queries.imports(files_only=not everything), request.GET.get("before")),
    }
    return render(request, "ingest/index.html", context)


@requires_role(Role.LEAD)
@require_safe
def report(request: SignedInRequest, pk: int) -> HttpResponse:
    origin = get_object_or_404(queries.imports(), pk=pk)
    context = {
        "origin": origin,
        "counts": [(label, getattr(origin, name), MEANINGS[name]) for name, label in COUNTS.items()],
        "settings": describe_reading(origin.reading | {"stream": origin.stream, "format": origin.format}),
        "gaps": gaps_of(origin),
        "warnings": map(for_a_page, origin.warnings),
        "rejects": [(each.line, for_a_page(each.cause)) for each in origin.rejects.order_by("row")[:REJECTS_SHOWN]],
        "successor": queries.successor_of(origin),
    }
    return render(request, "ingest/report.html", context)


@requires_role(Role.LEAD)
@require_safe
def rejects(request: SignedInRequest, pk: int) -> HttpResponseBase:
    return rejects_response(get_object_or_404(Import, pk=pk), request.user)


@requires_role(Role.LEAD)
@require_POST
def withdraw(request: SignedInRequest, pk: int) -> HttpResponse:
    actions.withdraw(get_object_or_404(Import, pk=pk), request.user)
    return redirect("ingest:import", pk)


@requires_role(Role.LEAD)
@require_http_methods(["GET", "HEAD", "POST"])
def accounts(request: SignedInRequest) -> HttpResponse:
    form = AccountsForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            if (file := uploaded(request)) is None:
                raise ReadError("Choose a file first.")
            intake = form.intake()
            files = intake.load(file.read(), file.name or "accounts")
            count = store_accounts(files, intake.reading, request.user, form.cleaned_data["replace"])
        except ReadError as error:
            form.add_error(None, for_a_page(str(error)))
        else:
            messages.success(request, f"Stored the details of {count:,} accounts. They hold for records from now on.")
            return redirect("ingest:accounts")
    wanted = request.GET.get("account", "").replace("\0", "").strip()
    context = {"form": form, "wanted": wanted, "details": queries.account_details_from(wanted)}
    return render(request, "ingest/accounts.html", context, status=400 if form.errors else 200)
