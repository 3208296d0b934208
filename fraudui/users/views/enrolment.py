"""Setting up an authenticator app: from the account page, or on the way in where the install requires it."""

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django_otp.plugins.otp_totp.models import default_key

from fraudui.users import two_factor
from fraudui.users.forms import CodeForm
from fraudui.users.models import User

OFFERED_KEY = "offered_key"


def enrolment(request: HttpRequest, user: User, onward: str) -> tuple[HttpResponse, bool]:
    """The page to show, and whether the user has just enrolled."""
    # In the session until it is proved, so that nobody else who knows the password is shown the same key.
    key = request.session.setdefault(OFFERED_KEY, default_key())
    form = CodeForm(request.POST or None)
    if form.is_valid():
        if codes := two_factor.enrol(user, key, form.cleaned_data["code"]):
            del request.session[OFFERED_KEY]
            return recovery_codes_page(request, codes, onward), True
        form.refuse()
    context = {"form": form, "invitation": two_factor.invite(user, key)}
    return TemplateResponse(request, "users/enrol.html", context), False


def recovery_codes_page(request: HttpRequest, codes: list[str], onward: str) -> HttpResponse:
    return TemplateResponse(request, "users/recovery_codes.html", {"codes": codes, "onward": onward})
