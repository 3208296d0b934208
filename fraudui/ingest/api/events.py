from typing import Any

from django.conf import settings
from django.utils import timezone
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from fraudui.ingest.actions import accept
from fraudui.ingest.api import serializers
from fraudui.ingest.api.authentication import WITH_SOURCES, IsSourceOrHasRole
from fraudui.ingest.api.errors import OverLimit, api_errors
from fraudui.ingest.models import Source
from fraudui.ingest.options import SNAPSHOTS, intake_from
from fraudui.ingest.saved import find_source, source_intake
from fraudui.ingest.sources.feeds import noting_refusal
from fraudui.pipeline import summaries
from fraudui.store.models import Import, Reject
from fraudui.store.queries import stream_status
from fraudui.users.models import Role
from scoring.streams import STREAMS

# All else is the source's to say, or its token could write to another source's accounts.
OPTIONS_OF_A_SOURCE = {"format", "backfill"}
ALL_OPTIONS = set(serializers.EventOptionsSerializer().fields)
REJECTS_SHOWN = 100


class Events(APIView):
    roles = (Role.INGEST, Role.LEAD)
    authentication_classes = WITH_SOURCES
    permission_classes = [IsSourceOrHasRole]

    @extend_schema(
        summary="Send records",
        parameters=[
            OpenApiParameter("stream", location=OpenApiParameter.PATH, enum=list(STREAMS)),
            serializers.EventOptionsSerializer,
        ],
        request={
            "application/json": {"type": "array", "items": {"type": "object"}},
            "application/x-ndjson": OpenApiTypes.STR,
            "text/csv": OpenApiTypes.STR,
        },
        responses={202: serializers.ReceiptSerializer, **dict.fromkeys((400, 404, 413), serializers.RefusalSerializer)},
    )
    def post(self, request: Request, stream: str) -> Response:
        if stream not in STREAMS:
            raise NotFound(f"There is no stream {stream!r}. Choose from: {', '.join(STREAMS)}.")
        options, received = _options(request), timezone.now()
        parameters = OPTIONS_OF_A_SOURCE if isinstance(request.auth, Source) else ALL_OPTIONS
        with api_errors(sorted(parameters)):
            source = request.auth if isinstance(request.auth, Source) else find_source(options.get("source"))
            if source and (source.reading.get("stream") or stream) != stream:
                raise ParseError(f"The source {source} sends {source.reading['stream']}, not {stream}.")
            intake, body = intake_from(options | {"stream": stream}, source_intake(source)), _body(request)
            # A switch with no calls lists no channels.
            if intake.reading.format == SNAPSHOTS and not body.strip():
                return Response(_receipt([]), status.HTTP_202_ACCEPTED)
            with noting_refusal(source):
                imports = accept(
                    intake.parse_all(intake.load(body, "request"), received),
                    intake,
                    received,
                    channel=Import.Channel.API,
                    source=source,
                    user=request.user if request.user.is_authenticated else None,
                    backfill=options["backfill"],
                )
        return Response(_receipt(imports), status.HTTP_202_ACCEPTED)


class Status(APIView):
    roles = (Role.INGEST, Role.ANALYST)
    authentication_classes = WITH_SOURCES
    permission_classes = [IsSourceOrHasRole]

    @extend_schema(summary="Events stored, and records not yet scored", responses=serializers.StatusSerializer)
    def get(self, request: Request) -> Response:
        streams = {name: {"events": 0, "pending": 0} for name in STREAMS} | stream_status()
        # So that once nothing is pending, every case's figures are complete.
        for stream in summaries.lagging().values_list("stream", flat=True):
            streams[stream]["pending"] += 1
        totals = {name: sum(counts[name] for counts in streams.values()) for name in ("events", "pending")}
        return Response(totals | {"streams": streams})


def _options(request: Request) -> dict[str, Any]:
    options = serializers.checked(serializers.EventOptionsSerializer(data=request.query_params))
    if isinstance(request.auth, Source) and (others := options.keys() - OPTIONS_OF_A_SOURCE):
        raise ParseError(f"A source's token brings its own settings. Leave out: {', '.join(sorted(others))}.")
    return options


def _body(request: Request) -> bytes:
    too_large = OverLimit(f"The body is over the limit of {settings.UPLOAD_LIMIT:,} bytes. Send it in parts.")
    if int(request.META.get("CONTENT_LENGTH") or 0) > settings.UPLOAD_LIMIT:
        raise too_large
    if request.content_type.startswith("multipart/"):
        files = [file for _, each in request.FILES.lists() for file in each]
        if len(files) != 1:
            raise ParseError("A form must hold exactly one file.")
        return files[0].read()
    if request.headers.get("Transfer-Encoding") != "chunked":
        return request.body
    # Django takes a body of unstated length for an empty one.
    body = request.META["wsgi.input"].read(settings.UPLOAD_LIMIT + 1)
    if len(body) > settings.UPLOAD_LIMIT:
        raise too_large
    return body


def _receipt(imports: list[Import]) -> dict[str, Any]:
    rejected = [origin for origin in imports if origin.rejected]
    rejects = Reject.objects.filter(origin__in=rejected).order_by("origin", "row").values("line", "cause")
    return {
        "imports": [origin.pk for origin in imports],
        "accepted": sum(origin.records for origin in imports),
        "skipped": sum(origin.skipped for origin in imports),
        "rejected": sum(origin.rejected for origin in imports),
        "rejects": list(rejects[:REJECTS_SHOWN]),
        "warnings": [warning for origin in imports for warning in origin.warnings],
    }
