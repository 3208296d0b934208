"""The upload page. The browser keeps the file while it is previewed, so nothing is written before it is masked."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRedirect

from fraudui.ingest import queries
from fraudui.ingest.forms import too_large_message, uploaded
from fraudui.ingest.intake import Intake
from fraudui.ingest.models import Job, Source
from fraudui.ingest.saved import import_intake, reading_from, source_intake
from fraudui.ingest.sources.actions import save_source
from fraudui.ingest.uploads import actions
from fraudui.ingest.uploads.forms import CorrectionForm, UploadForm
from fraudui.ingest.uploads.preview import Preview, columns_of, preview_of
from fraudui.ingest.wording import for_a_page
from fraudui.store.models import Import, RawBlock
from fraudui.store.payloads import unpack
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from scoring import read
from scoring.read.masking import mask_text
from scoring.reading import RawTable, ReadError, Reading


@requires_role(Role.LEAD)
@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: SignedInRequest) -> HttpResponse:
    name = request.GET.get("source", "").replace("\0", "")
    source = get_object_or_404(Source, name=name) if name else None
    if request.method != "POST":
        context = {"form": UploadForm(source_intake(source)), "source": source, "sources": queries.source_names()}
        limit = {"limit": settings.UPLOAD_LIMIT, "too_large": too_large_message()}
        return render(request, "ingest/upload.html", context | limit)

    form, context = UploadForm(source_intake(source), request.POST), {}
    try:
        file, intake = uploaded(request), form.intake()
        if file is None:
            raise ReadError("Choose a file first.")
        name = mask_text(file.name or "upload", intake.masking)
        files = replace(form.base, encoding=intake.encoding).load(file.read(), name)
        context = {"files": len(files), "columns": columns_of(files[0], intake)}
        if (intake.drop, intake.mask) != (form.base.drop, form.base.mask):
            files = [read.mask(raw, intake.masking) for raw in files]
        context["preview"] = preview_of(files[0], intake, is_cut="cut" in request.POST)
        if "preview" not in request.POST and not context["preview"].is_hopeless:
            return _watch(request, _start(request, form, name, files, intake, source))
    except (ReadError, ValidationError) as error:
        message = " ".join(error.messages) if isinstance(error, ValidationError) else for_a_page(str(error))
        context["preview"] = replace(context.get("preview") or Preview(), error=message)
    secrets = [(each, column) for each in ("drop", "mask") for column in request.POST.getlist(each)]
    return render(request, "ingest/upload_preview.html", context | {"secrets": secrets})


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


@transaction.atomic
def _start(
    request: SignedInRequest, form: UploadForm, name: str, files: list[RawTable], intake: Intake, source: Source | None
) -> Job:
    if save_as := form.cleaned_data["save_as"]:
        intake = replace(intake, reading=replace(intake.reading, namespace=intake.reading.namespace or save_as))
        source = save_source(Source(name=save_as), intake, request.user)
    backfill = form.cleaned_data["backfill"]
    return actions.start_upload(name, files, intake.reading, request.user, source=source, backfill=backfill)


def _mend(request: SignedInRequest, job: Job) -> HttpResponse:
    if request.method != "POST" and request.headers.get("HX-Request"):
        return _watch(request, job)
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
    """The page for rows that are stored already."""
    form = CorrectionForm(base, request.POST if request.method == "POST" else None)
    try:
        intake = form.intake()
        preview = preview_of(raw, intake)
        if form.is_bound and "preview" not in request.POST and not preview.is_hopeless:
            return _watch(request, start(intake.reading))
    except ReadError as error:
        preview = Preview(error=str(error))
    template = "ingest/preview.html" if form.is_bound else "ingest/correct.html"
    return render(request, template, {"form": form, "preview": preview, "name": raw.name, **context})


def _first_rows(origin: Import) -> RawTable:
    return RawTable(origin.name, unpack(get_object_or_404(RawBlock, origin=origin, first_row=0).payload))


def _watch(request: SignedInRequest, job: Job) -> HttpResponse:
    return _go(request, reverse("ingest:job", args=[job.pk]))


def _go(request: SignedInRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.headers.get("HX-Request") else redirect(url)
