"""What the console's views share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from scoring.reading import TooLarge
from scoring.streams import STREAMS, Stream

View = Callable[..., HttpResponseBase]
READ, WRITE = ("GET", "HEAD"), ("POST",)


def for_leads(*methods: str) -> Callable[[View], View]:
    """The view gets the `stream` of its address as a Stream."""

    def guard(view: View) -> View:
        @requires_role(Role.LEAD)
        @require_http_methods(methods)
        @wraps(view)
        def guarded(request: SignedInRequest, **parts: Any) -> HttpResponseBase:
            if "stream" in parts:
                parts["stream"] = stream_or_404(parts["stream"])
            return view(request, **parts)

        return guarded

    return guard


def stream_or_404(name: str) -> Stream:
    if name not in STREAMS:
        raise Http404
    return STREAMS[name]


def posted(request: SignedInRequest) -> Any:
    return request.POST if request.method == "POST" else None


def page(request: SignedInRequest, template: str, stream: Stream, **context: Any) -> HttpResponse:
    status = 400 if "form" in context and context["form"].errors else 200
    return render(request, f"console/{template}.html", {"stream": stream, "streams": STREAMS, **context}, status=status)


def body_of(request: Any) -> bytes:
    """Of an API request that sends a file. Raises TooLarge."""
    try:
        return request.body
    except RequestDataTooBig:
        raise TooLarge(f"The limit for a request is {settings.UPLOAD_LIMIT / 2**20:g} MB.") from None
