from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param
from rest_framework.views import APIView

from fraudui.console.lists import adding, exporting, reading
from fraudui.console.lists.views import SearchForm, kind_or_404
from fraudui.console.pages import body_of, stream_or_404
from fraudui.ingest.api.errors import api_errors
from fraudui.labels.parameters import FileView, checked, described
from fraudui.labels.views import as_download
from fraudui.lists.actions import remove_entries
from fraudui.lists.models import Entry
from fraudui.users.models import Role
from scoring.streams import STREAMS

LIST = [
    OpenApiParameter("stream", location=OpenApiParameter.PATH, enum=list(STREAMS)),
    OpenApiParameter("kind", location=OpenApiParameter.PATH, enum=Entry.Kind.values),
]


class ListEntrySerializer(serializers.ModelSerializer[Entry]):
    class Meta:
        model = Entry
        fields = ["id", "field", "value", "note", "expires", "case", "created"]


class ListPageSerializer(serializers.Serializer[None]):
    results = ListEntrySerializer(many=True)
    next = serializers.CharField(allow_null=True)


class ListOutcomeSerializer(serializers.Serializer[adding.Outcome]):
    added = serializers.IntegerField()
    repeated = serializers.IntegerField()
    removed = serializers.IntegerField()
    skipped = serializers.IntegerField()


class Entries(APIView):
    roles = (Role.LEAD,)

    @extend_schema(parameters=[*LIST, *described(SearchForm)], responses=ListPageSerializer)
    def get(self, request: Request, stream: str, kind: str) -> Response:
        """Newest first. `q` finds the entries that start with it, and the prefixes, ranges and blocks that hold it."""
        found, before = checked(SearchForm, request).page_of(stream_or_404(stream), kind_or_404(kind))
        following = before and replace_query_param(request.build_absolute_uri(), "before", before)
        return Response({"results": ListEntrySerializer(found, many=True).data, "next": following})

    @extend_schema(
        parameters=[*LIST, *described(adding.AddForm)],
        request={"text/plain": OpenApiTypes.STR},
        responses={200: ListOutcomeSerializer, 400: OpenApiTypes.OBJECT},
    )
    def post(self, request: Request, stream: str, kind: str) -> Response:
        """Adds entries. The body has a value on each line, or is a list file."""
        listed, chosen = (stream_or_404(stream), kind_or_404(kind)), checked(adding.AddForm, request).cleaned_data
        with api_errors(adding.AddForm.base_fields):
            rows = reading.rows_of_file(body_of(request), "list")
            return Response(ListOutcomeSerializer(adding.add(*listed, rows, chosen, request.user, "API")).data)


class OneEntry(APIView):
    roles = (Role.LEAD,)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, entry_id: int) -> Response:
        entry = get_object_or_404(Entry, pk=entry_id, removed_position=None)
        remove_entries(entry.stream, Entry.objects.filter(pk=entry.pk), request.user)
        return Response(status=204)


class ListFile(FileView):
    roles = (Role.LEAD,)

    @extend_schema(
        parameters=[*LIST, *described(exporting.ExportForm)],
        responses={(200, each.content_type): OpenApiTypes.BINARY for each in exporting.FORMATS.values()},
    )
    def get(self, request: Request, stream: str, kind: str) -> StreamingHttpResponse:
        """The entries that have not expired. By default as text, with a value on each line."""
        chosen = checked(exporting.ExportForm, request).cleaned_data
        return as_download(exporting.export_list(stream_or_404(stream), kind_or_404(kind), user=request.user, **chosen))
