from django.http import StreamingHttpResponse
from rest_framework.exceptions import ValidationError
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from fraudui.labels.export import FORMATS
from fraudui.labels.views import export_response
from fraudui.users.models import Role


class Incidents(APIView):
    roles = (Role.LEAD,)

    def get(self, request: Request) -> StreamingHttpResponse:
        name = request.query_params.get("format", "jsonl")
        if name not in FORMATS:
            raise ValidationError({"format": [f"Choose one of {', '.join(FORMATS)}."]})
        return export_response(name)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[JSONRenderer, str]:
        """Only errors go through a renderer, so `Accept: text/csv` is no reason to refuse."""
        return JSONRenderer(), JSONRenderer.media_type
