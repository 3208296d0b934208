from typing import Any

from django.conf import settings
from django.http import QueryDict
from django.utils import timezone
from rest_framework import status
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from fraudui.ingest.actions import accept
from fraudui.ingest.options import intake_from
from fraudui.store.models import Import, Reject
from fraudui.store.queries import stream_status
from fraudui.users.models import Role
from scoring.reading import ReadError, TooLarge
from scoring.streams import STREAMS

# The command's options, less those that name a file on the server.
SINGLE_OPTIONS = (
    "format",
    "timezone",
    "region",
    "outside_prefix",
    "currency",
    "date_order",
    "decimal",
    "encoding",
    "namespace",
)
REPEATED_OPTIONS = ("map", "trunk", "drop", "mask")
REJECTS_SHOWN = 100


class Events(APIView):
    roles = (Role.INGEST, Role.LEAD)

    def post(self, request: Request, stream: str) -> Response:
        if stream not in STREAMS:
            raise NotFound(f"There is no stream {stream!r}. Choose from: {', '.join(STREAMS)}.")
        try:
            intake = intake_from(_options(request.query_params) | {"stream": stream})
            imports = accept(
                intake.load(_body(request), "request"),
                intake,
                timezone.now(),
                channel=Import.Channel.API,
                user=request.user,
                backfill=request.query_params.get("backfill") in ("true", "1"),
            )
        except ReadError as error:
            code = (
                status.HTTP_413_REQUEST_ENTITY_TOO_LARGE if isinstance(error, TooLarge) else status.HTTP_400_BAD_REQUEST
            )
            return Response({"detail": str(error)}, code)
        return Response(_receipt(imports), status.HTTP_202_ACCEPTED)


class Status(APIView):
    roles = (Role.INGEST, Role.ANALYST)

    def get(self, request: Request) -> Response:
        streams = {name: {"events": 0, "pending": 0} for name in STREAMS} | stream_status()
        totals = {name: sum(counts[name] for counts in streams.values()) for name in ("events", "pending")}
        return Response(totals | {"streams": streams})


def _options(query: QueryDict) -> dict[str, Any]:
    if any("\0" in value for _, values in query.lists() for value in values):
        raise ReadError("An option holds a NUL character.")
    return {name: query.get(name) for name in SINGLE_OPTIONS} | {name: query.getlist(name) for name in REPEATED_OPTIONS}


def _body(request: Request) -> bytes:
    too_large = TooLarge(f"The body is over the limit of {settings.UPLOAD_LIMIT:,} bytes. Send it in parts.")
    if int(request.META.get("CONTENT_LENGTH") or 0) > settings.UPLOAD_LIMIT:
        raise too_large
    if request.content_type.startswith("multipart/"):
        if len(request.FILES) != 1:
            raise ReadError("A form must hold exactly one file.")
        return next(iter(request.FILES.values())).read()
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
