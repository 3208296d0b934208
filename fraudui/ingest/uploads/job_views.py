"""Pages for rows that are stored already: a job's progress, mending a failed one, and reading an import again."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from fraudui.ingest import queries
from fraudui.ingest.intake import Intake
from fraudui.ingest.models import Job
from fraudui.ingest.saved import import_intake, reading_from, source_intake
from fraudui.ingest.uploads import actions
from fraudui.ingest.uploads.forms import CorrectionForm
from fraudui.ingest.uploads.preview import Preview, preview_of
from fraudui.ingest.wording import for_a_page
from fraudui.store.models import Import, RawBlock
from fraudui.store.payloads import unpack
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from scoring.reading import RawTable, ReadError, Reading


@requires_role(Role.LEAD)
@require_http_methods(["GET", "HEAD", "POST"])
def read_again(request: SignedInRequest, pk: int) -> HttpResponse:
    origin = get_object_or_404(Import, pk=pk)
    if successor := queries.successor_of(origin):
        return _go(request, reverse("ingest:read-again", args=[successor]))

    def start(reading: Reading) -> Job:
        return actions.start_reading_again(origin, reading, request.user)

    return _correct(request, _first_rows(origin), import_intake(origin), start, origin=origin)


@requires_role(Role.LEAD)
@require_http_methods(["GET", "HEAD", "POST"])
def job(request: SignedInRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    imports = list(job.imports.order_by("pk"))
    if job.state == Job.State.DONE and len(imports) == 1:
        return _go(request, reverse("ingest:import", args=[imports[0].pk]))
    if job.state == Job.State.FAILED and not imports:
        return _mend(request, job)
    total, done = sum(each.records for each in imports), sum(each.sequenced for each in imports)
    context = {"job": job, "imports": imports, "total": total, "done": done}
    return render(request, "ingest/job.html", context | {"is_running": job.state in actions.UNFINISHED})


@requires_role(Role.LEAD)
@require_POST
def discard(request: SignedInRequest, pk: int) -> HttpResponse:
    actions.discard(get_object_or_404(Job, pk=pk), request.user)
    return redirect("ingest:index")


def _mend(request: SignedInRequest, job: Job) -> HttpResponse:
    if request.method != "POST" and request.headers.get("HX-Request"):
        return go_to_job(request, job)
    base = import_intake(job.replaces) if job.replaces else source_intake(job.source)
    raw = _first_rows(job.replaces) if job.replaces else actions.staged_files(job, most=1)[0]

    def start(reading: Reading) -> Job:
        actions.retry(job, reading)
        return job

    base = replace(base, reading=reading_from(job.reading))
    return _correct(request, raw, base, start, job=job, error=for_a_page(job.error))


def _correct(
    request: SignedInRequest, raw: RawTable, base: Intake, start: Callable[[Reading], Job], **context: Any
) -> HttpResponse:
    form = CorrectionForm(base, request.POST if request.method == "POST" else None)
    try:
        intake = form.intake()
        preview = preview_of(raw, intake)
        if form.is_bound and "preview" not in request.POST and not preview.is_hopeless:
            return go_to_job(request, start(intake.reading))
    except ReadError as error:
        preview = Preview(error=str(error))
    template = "ingest/preview.html" if form.is_bound else "ingest/correct.html"
    return render(request, template, {"form": form, "preview": preview, "name": raw.name, **context})


def _first_rows(origin: Import) -> RawTable:
    return RawTable(origin.name, unpack(get_object_or_404(RawBlock, origin=origin, first_row=0).payload))


def go_to_job(request: SignedInRequest, job: Job) -> HttpResponse:
    return _go(request, reverse("ingest:job", args=[job.pk]))


def _go(request: SignedInRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.headers.get("HX-Request") else redirect(url)
