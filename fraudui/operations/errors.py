"""Answers for when a request cannot be served."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from fraudui.stack.outage import is_outage
from scoring.stored import OtherFormat


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this for an error anywhere, in middleware too, while the error is still being handled."""
    if is_outage(sys.exception()):
        return try_later(request, "The database is not available. It is safe to try again.", 503, seconds=10)
    if isinstance(sys.exception(), OtherFormat):
        return try_later(request, str(sys.exception()), 503, seconds=600)
    if _is_api(request):
        return JsonResponse({"detail": "Something went wrong. The server's log has the cause."}, status=500)
    return defaults.server_error(request)


def try_later(request: HttpRequest, why: str, status: int, seconds: int) -> HttpResponse:
    headers = {"Retry-After": str(seconds)}
    if _is_api(request):
        return JsonResponse({"detail": why}, status=status, headers=headers)
    # Drawn without the request, since looking up its user needs the database.
    return HttpResponse(render_to_string("operations/try_later.html", {"why": why}), status=status, headers=headers)


def _is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")
