import logging
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from jwt import PyJWTError
from mozilla_django_oidc.views import OIDCAuthenticationCallbackView, OIDCAuthenticationRequestView
from requests import RequestException

from fraudui.users import sessions
from fraudui.users.sso.claims import Refused
from fraudui.users.sso.provider import Discovering

logger = logging.getLogger(__name__)


class _Departure(Discovering, OIDCAuthenticationRequestView):
    pass


class _Return(OIDCAuthenticationCallbackView):
    def login_success(self) -> HttpResponse:
        onward = self.success_url
        sessions.begin(self.request, self.user, "single sign-on")
        return redirect(onward)

    def login_failure(self) -> HttpResponse:
        return _back(self.request, "Single sign-on was not completed. Try again.")


@login_not_required
def start(request: HttpRequest) -> HttpResponse:
    return _explained(_Departure, request)


@login_not_required
def callback(request: HttpRequest) -> HttpResponse:
    return _explained(_Return, request)


def _explained(view: Any, request: HttpRequest) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404
    try:
        return view.as_view()(request)
    except Refused as refusal:
        sessions.note_refusal(request, refusal.name, f"single sign-on, as {refusal.name}: {refusal.cause}")
        return _back(request, f"You cannot sign in: {refusal.cause}. Ask an administrator.")
    except (RequestException, PyJWTError, SuspiciousOperation) as error:
        # The messages of these errors can quote tokens.
        status = getattr(getattr(error, "response", None), "status_code", "")
        logger.warning("Single sign-on failed: %s %s", type(error).__name__, status)
        return _back(request, "Single sign-on failed. Try again; if it fails again, the server's log has the cause.")


def _back(request: HttpRequest, message: str) -> HttpResponse:
    messages.error(request, message)
    return redirect("sign-in")
