"""How long a session lasts. Its expiry date does the ending; this only moves that date on while someone works."""

from collections.abc import Callable
from datetime import UTC, datetime

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from fraudui.audit.actions import audit
from fraudui.users.models import User
from fraudui.users.proxies import address_of

BEGAN, SEEN, SECOND_FACTOR = "began", "seen", "second_factor"
PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"
# Noting every request would add a write to every page.
NOTES_PER_IDLE_TIME = 20

Responder = Callable[[HttpRequest], HttpResponseBase]


def begin(request: HttpRequest, user: User, method: str) -> None:
    """The one way in, once every factor has been checked."""
    request.session.flush()
    auth.login(request, user, PASSWORD_BACKEND)
    request.session[BEGAN] = timezone.now().timestamp()
    request.session[SECOND_FACTOR] = method != "password"
    _extend(request)
    audit(user, "session.began", user, method=method, address=address_of(request))


def note_refusal(request: HttpRequest, name: str, cause: str) -> None:
    # Only a real name is kept: people type their password into the wrong box.
    user = User.objects.filter(username=name).first()
    audit(user or "(unknown)", "session.refused", user or "", cause=cause, address=address_of(request))


def keep_alive(get_response: Responder) -> Responder:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if BEGAN in request.session:
            if settings.REQUIRE_TWO_FACTOR and not request.session[SECOND_FACTOR]:
                auth.logout(request)
            elif _is_worth_noting(request):
                _extend(request)
        return get_response(request)

    return middleware


def _is_worth_noting(request: HttpRequest) -> bool:
    if request.method == "GET" and "HX-Request" in request.headers:
        return False  # a page that refreshes itself is no sign of a person
    unnoted = timezone.now().timestamp() - request.session[SEEN]
    return unnoted > settings.SESSION_IDLE.total_seconds() / NOTES_PER_IDLE_TIME


def _extend(request: HttpRequest) -> None:
    now, began = timezone.now(), datetime.fromtimestamp(request.session[BEGAN], UTC)
    request.session[SEEN] = now.timestamp()
    request.session.set_expiry(min(now + settings.SESSION_IDLE, began + settings.SESSION_LONGEST))
