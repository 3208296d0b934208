"""The upload page. The browser keeps the file while it is previewed, so nothing is written before it is masked."""

from dataclasses import replace
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods

from fraudui.ingest import queries
from fraudui.ingest.forms import too_large_message, uploaded
from fraudui.ingest.intake import Intake
from fraudui.ingest.models import Job, Source
from fraudui.ingest.saved import source_intake
from fraudui.ingest.sources.actions import save_source
from fraudui.ingest.uploads import actions
from fraudui.ingest.uploads.forms import UploadForm
from fraudui.ingest.uploads.job_views import go_to_job
from fraudui.ingest.uploads.preview import Preview, columns_of, preview_of
from fraudui.ingest.wording import for_a_page
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from scoring import read
from scoring.read.masking import mask_text
from scoring.reading import RawTable, ReadError


@requires_role(Role.LEAD)
@require_http_methods(["GET", "HEAD", "POST"])
def upload(request: SignedInRequest) -> HttpResponse:
    name = request.GET.get("source", "").replace("\0", "")
    source = get_object_or_404(Source, name=name) if name else None
    if request.method != "POST":
        context = {"form": UploadForm(source_intake(source)), "source": source, "sources": queries.source_names()}
        limit = {"limit": settings.UPLOAD_LIMIT, "too_large": too_large_message()}
        return render(request, "ingest/upload.html", context | limit)
    return _receive(request, source)


def _receive(request: SignedInRequest, source: Source | None) -> HttpResponse:
    form = UploadForm(source_intake(source), request.POST)
    context: dict[str, Any] = {}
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
            return go_to_job(request, _start(request, form, name, files, intake, source))
    except (ReadError, ValidationError) as error:
        message = " ".join(error.messages) if isinstance(error, ValidationError) else for_a_page(str(error))
        context["preview"] = replace(context.get("preview") or Preview(), error=message)
    return render(request, "ingest/upload_preview.html", context | {"form": form})


@transaction.atomic
def _start(
    request: SignedInRequest, form: UploadForm, name: str, files: list[RawTable], intake: Intake, source: Source | None
) -> Job:
    if save_as := form.cleaned_data["save_as"]:
        intake = replace(intake, reading=replace(intake.reading, namespace=intake.reading.namespace or save_as))
        source = save_source(Source(name=save_as), intake, request.user)
    backfill = form.cleaned_data["backfill"]
    return actions.start_upload(name, files, intake.reading, request.user, source=source, backfill=backfill)
