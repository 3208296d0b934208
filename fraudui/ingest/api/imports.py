from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, status
from rest_framework.pagination import CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response

from fraudui.ingest import actions, queries
from fraudui.ingest.api.errors import Conflict, api_errors
from fraudui.ingest.api.serializers import ImportSerializer, RefusalSerializer, RereadOptionsSerializer, checked
from fraudui.ingest.options import intake_from
from fraudui.ingest.rejects import rejects_response
from fraudui.ingest.saved import import_intake
from fraudui.store.models import Import
from fraudui.users.models import Role


class NewestFirst(CursorPagination):
    ordering = "-pk"
    page_size = 100


class ImportView(generics.GenericAPIView):
    roles = (Role.LEAD,)
    serializer_class = ImportSerializer

    def get_queryset(self) -> QuerySet[Import]:
        return queries.imports()


@extend_schema(summary="Imports, the newest first", parameters=[OpenApiParameter("source")])
class Imports(ImportView, generics.ListAPIView):
    pagination_class = NewestFirst

    def get_queryset(self) -> QuerySet[Import]:
        return queries.imports(self.request.query_params.get("source"))


@extend_schema(summary="An import's data report", responses={200: ImportSerializer, 404: RefusalSerializer})
class Report(ImportView, generics.RetrieveAPIView):
    pass


class Rejects(ImportView):
    @extend_schema(
        summary="The rows that were set aside", responses={(200, "text/csv"): OpenApiTypes.STR, 404: RefusalSerializer}
    )
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return rejects_response(self.get_object(), request.user)


class Withdraw(ImportView):
    @extend_schema(
        summary="Take an import's records back out",
        request=None,
        responses={202: ImportSerializer, **dict.fromkeys((404, 409), RefusalSerializer)},
    )
    def post(self, request: Request, pk: int) -> Response:
        with api_errors():
            if not actions.withdraw(self.get_object(), request.user):
                raise Conflict("This import was withdrawn already.")
        return Response(ImportSerializer(self.get_object()).data, status.HTTP_202_ACCEPTED)


class ReadAgain(ImportView):
    @extend_schema(
        summary="Withdraw an import, and read its rows again with these settings changed",
        request=RereadOptionsSerializer,
        responses={202: ImportSerializer, **dict.fromkeys((400, 404), RefusalSerializer)},
    )
    def post(self, request: Request, pk: int) -> Response:
        origin, options = self.get_object(), checked(RereadOptionsSerializer(data=request.data))
        with api_errors():
            new = actions.accept_again(origin, intake_from(options, import_intake(origin)), request.user)
        return Response(ImportSerializer(queries.imports().get(pk=new.pk)).data, status.HTTP_202_ACCEPTED)
