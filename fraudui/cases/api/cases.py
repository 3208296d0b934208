from collections.abc import Callable

from django import forms
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from fraudui.audit.actions import audit
from fraudui.cases import actions, campaigns, queries
from fraudui.cases.api.serializers import (
    CaseDetailSerializer,
    CasePageSerializer,
    ConflictSerializer,
    TouchedSerializer,
)
from fraudui.cases.filters import QueueFilter
from fraudui.cases.inputs import DispositionSerializer, as_bad_request, checked
from fraudui.users.models import Role

FILTERS = [
    OpenApiParameter(
        name,
        description=str(field.help_text),
        enum=[value for value, _ in vars(field)["_choices"]] if isinstance(field, forms.ChoiceField) else None,
    )
    for name, field in QueueFilter.base_fields.items()
]


class AnalystView(APIView):
    roles = (Role.ANALYST,)


class CaseList(AnalystView):
    @extend_schema(operation_id="cases_list", parameters=FILTERS, responses=CasePageSerializer)
    def get(self, request: Request) -> Response:
        """The queue, 50 cases a page."""
        chosen = _chosen(request)
        page = chosen.page()
        following = page.next and replace_query_param(request.build_absolute_uri(), "after", page.next)
        return Response(
            CasePageSerializer({"results": page.cases, "next": following, "partial": chosen.found.partial}).data
        )


class NextCase(AnalystView):
    @extend_schema(parameters=FILTERS, request=None, responses={200: CaseDetailSerializer, 204: None})
    def post(self, request: Request) -> Response:
        """Claims the top unclaimed case. No two callers get the same one."""
        case = actions.take_next(request.user, _chosen(request).to_work())
        return _shown(request, case.pk) if case else Response(status=204)


class CaseDetail(AnalystView):
    @extend_schema(responses=CaseDetailSerializer)
    def get(self, request: Request, case_id: int) -> Response:
        """A case, with its breakdowns and history."""
        return _shown(request, case_id)


class Disposition(AnalystView):
    @extend_schema(request=DispositionSerializer, responses={200: CaseDetailSerializer, 409: ConflictSerializer})
    def post(self, request: Request, case_id: int) -> Response:
        """Gives a verdict or, with `revise`, replaces one."""
        return _after(
            case_id, lambda: actions.decide(case_id, request.user, **checked(DispositionSerializer, request.data))
        )

    @extend_schema(responses={200: CaseDetailSerializer, 409: ConflictSerializer})
    def delete(self, request: Request, case_id: int) -> Response:
        """Undoes the verdict, with its labels and list entries, and opens the case again."""
        return _after(case_id, lambda: actions.take_back(case_id, request.user))


class OffsetSerializer(serializers.Serializer):
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0)


class TouchedAccounts(AnalystView):
    @extend_schema(parameters=[OffsetSerializer], responses=TouchedSerializer(many=True))
    def get(self, request: Request, case_id: int) -> Response:
        """The accounts that a campaign touched, 100 at a time, those that were hit first."""
        found = campaigns.touched_accounts(
            queries.case_or_404(case_id), **checked(OffsetSerializer, request.query_params)
        )
        return Response(TouchedSerializer(found, many=True).data)


def _chosen(request: Request) -> QueueFilter:
    chosen = QueueFilter(request.user, request.query_params)
    if not chosen.is_valid():
        raise serializers.ValidationError(chosen.errors)
    return chosen


def _shown(request: Request, case_id: int) -> Response:
    case = queries.case_or_404(case_id)
    audit(request.user, "case.viewed", case.pk)
    return Response(CaseDetailSerializer(case).data)


def _after(case_id: int, deed: Callable[[], object]) -> Response:
    queries.case_or_404(case_id)
    try:
        with as_bad_request():
            deed()
    except actions.Refused as refusal:
        case = queries.case_or_404(case_id)
        return Response({"detail": str(refusal), "state": case.state, "verdict": case.verdict}, status=409)
    return Response(CaseDetailSerializer(queries.case_or_404(case_id)).data)
