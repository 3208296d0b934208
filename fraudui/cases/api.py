from django.core import exceptions
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from fraudui.cases import actions
from fraudui.cases.filters import QueueFilter
from fraudui.cases.models import Case
from fraudui.cases.serializers import CaseDetailSerializer, CaseSerializer, DispositionSerializer
from fraudui.users.models import Role


class CaseList(APIView):
    roles = (Role.ANALYST,)

    def get(self, request: Request) -> Response:
        chosen = QueueFilter(request.query_params)
        if not chosen.is_valid():
            raise ValidationError(chosen.errors)
        page = chosen.page()
        following = page.next and replace_query_param(request.build_absolute_uri(), "after", page.next)
        return Response({"results": CaseSerializer(page.cases, many=True).data, "next": following})


class CaseDetail(APIView):
    roles = (Role.ANALYST,)

    def get(self, request: Request, case_id: int) -> Response:
        return Response(CaseDetailSerializer(get_object_or_404(Case, pk=case_id)).data)


class Disposition(APIView):
    roles = (Role.ANALYST,)

    def post(self, request: Request, case_id: int) -> Response:
        case = get_object_or_404(Case, pk=case_id)
        given = DispositionSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        try:
            case = actions.decide(case.pk, request.user, **given.validated_data)
        except exceptions.ValidationError as error:
            raise ValidationError(error.message_dict) from error
        except actions.NotOpen as refusal:
            case.refresh_from_db()
            return Response({"detail": str(refusal), "state": case.state, "verdict": case.verdict}, status=409)
        return Response(CaseDetailSerializer(case).data)
