from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from fraudui.ingest import queries
from fraudui.ingest.forms import uploaded
from fraudui.ingest.models import Source
from fraudui.ingest.sources import actions
from fraudui.ingest.sources.forms import SourceForm
from fraudui.ingest.sources.warnings import warnings_of
from fraudui.ingest.wording import calls_in_progress, describe_source, for_a_page, stream_of
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from scoring.reading import ReadError


@requires_role(Role.LEAD)
@require_safe
def source(request: SignedInRequest, name: str) -> HttpResponse:
    return _page(request, get_object_or_404(queries.sources(), name=name))


@requires_role(Role.LEAD)
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: SignedInRequest, name: str | None = None) -> HttpResponse:
    source = get_object_or_404(Source, name=name) if name else Source()
    form = SourceForm(source, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            actions.save_source(source, form.apply(uploaded(request, "rates")), request.user)
        except ReadError as error:
            form.add_error(None, for_a_page(str(error)))
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, f"Saved {source}. Its settings hold for records from now on.")
            return redirect("ingest:source", source.name)
    return render(request, "ingest/source_form.html", {"form": form, "name": name}, status=400 if form.errors else 200)


@requires_role(Role.LEAD)
@require_POST
@never_cache
def act(request: SignedInRequest, name: str, deed: str) -> HttpResponse:
    source = get_object_or_404(Source, name=name)
    if deed == "token":
        # Shown in this answer alone: a message would be stored in the session.
        return _page(request, source, token=actions.issue_token(source, request.user))
    deeds = {"revoke": actions.revoke_token, "dismiss": actions.dismiss_warnings, "remove": actions.remove_source}
    if deed not in deeds:
        raise Http404
    try:
        deeds[deed](source, request.user)
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect("ingest:source", name) if source.pk else redirect("ingest:index")


def _page(request: SignedInRequest, source: Source, token: str | None = None) -> HttpResponse:
    context = {
        "source": source,
        "facts": describe_source(source),
        "warnings": list(warnings_of(source, timezone.now())),
        "calls_in_progress": calls_in_progress(source),
        "token": token,
        "address": request.build_absolute_uri(f"/api/v1/events/{stream_of(source) or 'calls'}/"),
        **queries.page_of_imports(queries.imports(source.name), request.GET.get("before")),
    }
    return render(request, "ingest/source.html", context)
