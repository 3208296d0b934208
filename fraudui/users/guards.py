"""Middleware that holds for every page, so that no view can forget it."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse

from fraudui.users.sessions import Responder

LARGEST_ANONYMOUS_BODY = 64 * 2**10


def keep_out_of_caches(get_response: Responder) -> Responder:
    """Pages hold customers' data, which must not outlast the session on a shared computer's disk."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def refuse_redirected_writes(get_response: Responder) -> Responder:
    """A client takes the redirect to a closing slash for success, or follows it without its body."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if response.status_code == 301 and request.method not in ("GET", "HEAD") and request.path.startswith("/api/"):
            return JsonResponse({"detail": f"Nothing was done. Send it to {response['Location']}"}, status=404)
        return response

    return middleware


def limit_anonymous_bodies(get_response: Responder) -> Responder:
    """A form is read into memory before its sender is checked. The API checks first."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        length = request.headers.get("Content-Length", "")
        is_large = length.isdecimal() and int(length) > LARGEST_ANONYMOUS_BODY
        if is_large and not request.path_info.startswith("/api/") and not request.user.is_authenticated:
            return HttpResponse("Nothing was stored. Sign in, then send it again.", "text/plain", status=413)
        return get_response(request)

    return middleware
