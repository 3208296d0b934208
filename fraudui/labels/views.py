from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from fraudui.labels import queries
from fraudui.labels.export import FORMATS
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role


@requires_role(Role.LEAD)
@require_safe
def incidents(request: SignedInRequest) -> HttpResponse:
    context = {"count": queries.label_count(), "newest": queries.newest_labels(), "formats": FORMATS}
    return render(request, "labels/incidents.html", context)


@requires_role(Role.LEAD)
@require_safe
def download(request: SignedInRequest, name: str) -> StreamingHttpResponse:
    if name not in FORMATS:
        raise Http404
    return export_response(name)


def export_response(name: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="incidents.{name}"', "Cache-Control": "no-store"}
    return StreamingHttpResponse(FORMATS[name].chunks(), content_type=FORMATS[name].content_type, headers=headers)
