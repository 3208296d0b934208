from typing import get_type_hints

from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from fraudui.labels.parameters import checked, described
from fraudui.reports.catalogue import Report
from fraudui.reports.scope import ScopeForm
from fraudui.users.models import Role


def view_of(report: Report) -> type[APIView]:
    """A class for each report, so that each has its own schema."""

    class ReportView(APIView):
        roles = (Role.LEAD,)

        @extend_schema(
            summary=f"Report: {report.title.lower()}",
            parameters=described(ScopeForm),
            responses={200: resolve_type_hint(get_type_hints(report.measure)["return"]), 400: OpenApiTypes.OBJECT},
        )
        def get(self, request: Request) -> Response:
            return Response(report.measure(checked(ScopeForm, request).scope))

    return ReportView
