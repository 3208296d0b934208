"""What people do to their own sign-in."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from fraudui.users import two_factor
from fraudui.users.actions import set_password
from fraudui.users.forms import CodeForm, PasswordForm, TokenForm
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role
from fraudui.users.queries import usable_tokens
from fraudui.users.sessions import SECOND_FACTOR
from fraudui.users.views.enrolment import enrolment, recovery_codes_page
from fraudui.users.views.tokens import new_token_page


@requires_role(Role.ANALYST)
@never_cache
def account(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(request.user, request.POST or None)
    if form.is_valid():
        return new_token_page(request, request.user, form)
    context = {
        "token_form": form,
        "tokens": usable_tokens(request.user),
        "enrolled": two_factor.is_enrolled(request.user),
        "recovery_codes": two_factor.recovery_codes_left(request.user),
    }
    return render(request, "users/account.html", context)


@requires_role(Role.ANALYST)
def password(request: SignedInRequest) -> HttpResponse:
    if not request.user.uses_password:
        return redirect("users:account")
    form = PasswordForm(request.user, request.POST or None)
    if form.is_valid():
        set_password(request.user, form.cleaned_data["new_password1"], by=request.user)
        update_session_auth_hash(request, request.user)
        messages.success(request, "Your password is changed, and your other sessions have ended.")
        return redirect("users:account")
    return render(request, "users/password.html", {"form": form})


@requires_role(Role.ANALYST)
@never_cache
def second_factor(request: SignedInRequest) -> HttpResponse:
    if not request.user.uses_password:
        return redirect("users:account")
    if two_factor.is_enrolled(request.user):
        return _change_second_factor(request)
    response, enrolled = enrolment(request, request.user, reverse("users:account"))
    if enrolled:
        request.session[SECOND_FACTOR] = True
    return response


def _change_second_factor(request: SignedInRequest) -> HttpResponse:
    """It takes a code, so that an unattended screen is not enough."""
    form = CodeForm(request.POST or None)
    if form.is_valid():
        if not two_factor.verify(request.user, form.cleaned_data["code"]):
            form.refuse()
        elif "remove" in request.POST:
            two_factor.remove(request.user, by=request.user)
            request.session[SECOND_FACTOR] = False
            messages.success(request, "Your authenticator app is removed.")
            return redirect("users:account")
        else:
            return recovery_codes_page(request, two_factor.renew_recovery_codes(request.user), reverse("users:account"))
    return render(request, "users/two_factor.html", {"form": form, "required": settings.REQUIRE_TWO_FACTOR})
