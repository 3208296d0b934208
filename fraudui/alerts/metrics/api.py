from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from prometheus_client.exposition import choose_encoder
from rest_framework.request import Request

from fraudui.alerts.metrics.collector import Readings
from fraudui.alerts.metrics.readings import present
from fraudui.labels.parameters import FileView
from fraudui.users.models import Role


class Metrics(FileView):
    # A token that can read no case is enough, since nothing here is customer data.
    roles = (Role.INGEST, Role.ANALYST)

    @extend_schema(summary="Metrics for Prometheus", responses={(200, "text/plain"): str})
    def get(self, request: Request) -> HttpResponse:
        encode, content_type = choose_encoder(request.headers.get("Accept", ""))
        body = encode(Readings((reading, None) for reading in present()))
        return HttpResponse(body, content_type=content_type, headers={"Cache-Control": "no-store"})
