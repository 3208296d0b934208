from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_safe

from fraudui.labels import queries
from fraudui.labels.export import Export, export_incidents
from fraudui.labels.export.formats import FORMATS
from fraudui.labels.forms import ExportForm
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role


@requires_role(Role.LEAD)
@require_safe
def incidents(request: SignedInRequest) -> HttpResponse:
    chosen = ExportForm(request.GET)
    context = {"form": chosen, "formats": FORMATS.values(), "any_incidents": queries.any_incidents()}
    if chosen.is_valid():
        labels = queries.incidents(chosen)
        context |= {"count": labels.count(), "newest": queries.newest(labels)}
    return render(request, "labels/incidents.html", context)


@requires_role(Role.LEAD)
@require_GET
def download(request: SignedInRequest, name: str) -> HttpResponseBase:
    if name not in FORMATS:
        raise Http404
    chosen = ExportForm(request.GET)
    if not chosen.is_valid():
        return render(request, "labels/incidents.html", {"form": chosen}, status=400)
    return as_download(export_incidents(request.user, chosen, name))


def as_download(export: Export) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{export.file_name}"', "Cache-Control": "no-store"}
    return StreamingHttpResponse(export.chunks, content_type=export.content_type, headers=headers)
