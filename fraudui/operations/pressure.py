"""Refusing records that could not be kept or scored, so that their sender holds on to them."""

import shutil
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from fraudui.operations.errors import try_later
from fraudui.store.queries import stream_status

ROUTES_FOR_RECORDS = {"api-events", "ingest:upload"}
# Counting a long backlog at every request would add to the load that made it.
BACKLOG_REMEMBERED_SECONDS = 2


def free_bytes() -> int | None:
    """None for an external database, whose disk cannot be seen from here."""
    return shutil.disk_usage(settings.HOME).free if settings.EMBEDDED_DATABASE else None


class RefuseWhenFull(MiddlewareMixin):
    def process_view(
        self, request: HttpRequest, view: object, args: object, route: dict[str, Any]
    ) -> HttpResponse | None:
        if request.method != "POST" or getattr(request.resolver_match, "view_name", "") not in ROUTES_FOR_RECORDS:
            return None
        if (free := free_bytes()) is not None and free < settings.LEAST_FREE_BYTES:
            return _refusal(request, "The server's disk is almost full.", 503, seconds=60)
        streams: Any = cache.get_or_set("stream-status", stream_status, BACKLOG_REMEMBERED_SECONDS)
        if streams.get(route.get("stream"), {}).get("pending", 0) >= settings.LONGEST_BACKLOG:
            return _refusal(request, "Too many records are waiting to be scored.", 429, seconds=30)
        return None


def _refusal(request: HttpRequest, why: str, status: int, seconds: int) -> HttpResponse:
    # A client that is cut off while still sending sees a broken connection instead of this answer.
    body = request.META["wsgi.input"] if request.headers.get("Transfer-Encoding") == "chunked" else request
    for _ in range(settings.UPLOAD_LIMIT // 2**20):
        if not body.read(2**20):
            break
    return try_later(request, f"{why} Nothing was stored: send these records again later.", status, seconds)
