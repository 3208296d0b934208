"""Slowing down password guesses, without giving strangers a way to lock people out.

Failures count for one name from one address. Many people can share an address, so a browser that has signed in under
a name also carries a cookie that gives it a count of its own.
"""

import secrets
from typing import Any

from axes.backends import AxesStandaloneBackend
from axes.models import AccessAttempt
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from fraudui.users.models import User

COOKIE = "known_browser"
COOKIE_SECONDS = 365 * 24 * 3600


class Throttle(AxesStandaloneBackend):
    def authenticate(self, request: HttpRequest | None, username: str, password: str) -> None:
        if request is not None:
            super().authenticate(request, username, password)


def counter_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    name = _disguised((credentials or {}).get("username") or "")
    return f"{name} {request.get_signed_cookie(COOKIE, '', salt=name, max_age=COOKIE_SECONDS)}"


def remember_browser(response: HttpResponseBase, user: User) -> None:
    response.set_signed_cookie(
        COOKIE,
        secrets.token_hex(8),
        salt=_disguised(user.username),
        max_age=COOKIE_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )


def forget_failures(user: User) -> None:
    AccessAttempt.objects.filter(username__startswith=_disguised(user.username)).delete()


def locked_out(request: HttpRequest, *_: object) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    response = render(request, "users/locked_out.html", {"minutes": seconds // 60}, status=429)
    response["Retry-After"] = seconds
    return response


def _disguised(name: str) -> str:
    """What was typed as a name may be a password, and of any length."""
    return salted_hmac("fraudui.throttling", name, algorithm="sha256").hexdigest()
