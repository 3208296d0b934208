"""Signing in with a password. Nobody has a session until their second factor, if they need one, has been checked."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from fraudui.audit.actions import audit
from fraudui.users import sessions, two_factor
from fraudui.users.forms import CodeForm, SignInForm
from fraudui.users.models import User
from fraudui.users.throttling import remember_browser
from fraudui.users.views.enrolment import enrolment

HALFWAY = "halfway"
HALFWAY_SECONDS = 600


class SignIn(LoginView):
    template_name = "users/sign_in.html"
    form_class = SignInForm
    next_page = "/"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(single_sign_on=bool(settings.OIDC_ISSUER), **context)

    def form_valid(self, form: Any) -> HttpResponse:
        user = form.get_user()
        if not (settings.REQUIRE_TWO_FACTOR or two_factor.is_enrolled(user)):
            return _admit(self.request, user, "password", redirect(self.get_success_url()))
        self.request.session.flush()
        self.request.session[HALFWAY] = [user.pk, user.get_session_auth_hash(), self.get_success_url()]
        self.request.session.set_expiry(HALFWAY_SECONDS)
        return redirect("users:code")

    def form_invalid(self, form: Any) -> HttpResponse:
        if form.non_field_errors():
            cause = "too many tries" if getattr(self.request, "axes_locked_out", False) else "wrong name or password"
            sessions.note_refusal(self.request, form.cleaned_data["username"], cause)
        return super().form_invalid(form)


class SignOut(LogoutView):
    next_page = "sign-in"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        audit(request.user, "session.ended", request.user)
        return super().post(request, *args, **kwargs)


@login_not_required
@never_cache
def code(request: HttpRequest) -> HttpResponse:
    key, password_mark, onward = request.session.get(HALFWAY, (None, "", ""))
    user = User.objects.filter(pk=key, is_active=True).first()
    if user is None or not constant_time_compare(password_mark, user.get_session_auth_hash()):
        return redirect("sign-in")
    if not two_factor.is_enrolled(user):
        response, enrolled = enrolment(request, user, onward)
        return _admit(request, user, "app code", response) if enrolled else response
    form = CodeForm(request.POST or None)
    if form.is_valid():
        if method := two_factor.verify(user, form.cleaned_data["code"]):
            return _admit(request, user, method, redirect(onward))
        sessions.note_refusal(request, user.username, "wrong code")
        form.refuse()
    return render(request, "users/code.html", {"form": form})


def _admit(request: HttpRequest, user: User, method: str, response: HttpResponse) -> HttpResponse:
    sessions.begin(request, user, method)
    remember_browser(response, user)
    return response
