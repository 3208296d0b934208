"""What administrators do to other people's access."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from fraudui.users import actions, two_factor
from fraudui.users.forms import NewUserForm, RoleForm, TokenForm
from fraudui.users.models import Role, User
from fraudui.users.permissions import SignedInRequest, requires_role
from fraudui.users.queries import all_users, usable_tokens
from fraudui.users.views.tokens import PAGE_SIZE, new_token_page


@requires_role(Role.ADMIN)
@never_cache
def index(request: SignedInRequest) -> HttpResponse:
    form = NewUserForm(request.POST or None)
    if form.is_valid():
        password = None if form.cleaned_data["role"] == Role.INGEST else actions.new_password()
        try:
            added = actions.add_user(**form.cleaned_data, password=password, by=request.user)
        except ValidationError as error:
            form.add_error("name", error.messages)
        else:
            return _password_page(request, added, password) if password else redirect("users:user", added.pk)
    page = Paginator(all_users(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "users/users.html", {"form": form, "page": page})


@requires_role(Role.ADMIN)
@never_cache
def person(request: SignedInRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(all_users(), pk=pk)
    form = TokenForm(user, request.POST or None)
    if user.is_active and form.is_valid():
        return new_token_page(request, user, form)
    context = {"token_form": form, "tokens": usable_tokens(user), "role_form": RoleForm(initial={"role": user.role})}
    return render(request, "users/user.html", {"person": user, **context})


@requires_role(Role.ADMIN)
@require_POST
@never_cache
def change(request: SignedInRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    try:
        match request.POST.get("change"):
            case "password":
                actions.set_password(user, password := actions.new_password(), by=request.user)
                return _password_page(request, user, password)
            case "role" if (form := RoleForm(request.POST)).is_valid():
                actions.set_role(user, form.cleaned_data["role"], by=request.user)
            case "enable" | "disable" as wanted:
                actions.set_active(user, wanted == "enable", by=request.user)
            case "two-factor" if user != request.user:
                two_factor.remove(user, by=request.user)
            case _:
                raise ValidationError("That change cannot be made here.")
    except ValidationError as error:
        messages.error(request, " ".join(error.messages))
    else:
        messages.success(request, "Saved.")
    return redirect("users:user", pk)


def _password_page(request: SignedInRequest, user: User, password: str) -> HttpResponse:
    return render(request, "users/new_password.html", {"person": user, "secret": password})
