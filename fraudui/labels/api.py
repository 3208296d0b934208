from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from fraudui.labels.export import export_incidents
from fraudui.labels.export.formats import FORMATS
from fraudui.labels.forms import ExportForm, OptionalChoice
from fraudui.labels.parameters import FileView, checked, described
from fraudui.labels.views import as_download
from fraudui.users.models import Role

CONTENT_TYPES = [*(each.content_type for each in FORMATS.values()), "application/zip"]


class ExportQuery(ExportForm):
    format = OptionalChoice(list(FORMATS), "JSON Lines")


class Incidents(FileView):
    roles = (Role.LEAD,)

    @extend_schema(
        summary="Export labelled incidents",
        description="JSON Lines unless `format` says otherwise. With `include`, a zip archive with a file a table.",
        parameters=described(ExportQuery),
        responses={**{(200, kind): OpenApiTypes.BINARY for kind in CONTENT_TYPES}, 400: OpenApiTypes.OBJECT},
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        chosen = checked(ExportQuery, request)
        return as_download(export_incidents(request.user, chosen, chosen.cleaned_data.pop("format") or "jsonl"))
