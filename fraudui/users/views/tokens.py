from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from fraudui.users.actions import issue_token, revoke_tokens
from fraudui.users.forms import TokenForm
from fraudui.users.models import Role, Token, User
from fraudui.users.permissions import SignedInRequest, requires_role
from fraudui.users.queries import usable_tokens

PAGE_SIZE = 100


@requires_role(Role.ADMIN)
def index(request: SignedInRequest) -> HttpResponse:
    page = Paginator(usable_tokens(), PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "users/tokens.html", {"page": page})


@requires_role(Role.ANALYST)
@require_POST
def revoke(request: SignedInRequest, pk: int) -> HttpResponse:
    tokens = Token.objects.all() if request.user.is_admin else Token.objects.filter(user=request.user)
    token = get_object_or_404(tokens, pk=pk)
    revoke_tokens(tokens.filter(pk=pk), by=request.user)
    messages.success(request, f"Revoked {token}.")
    back = request.headers.get("Referer", "")
    return redirect(
        back if url_has_allowed_host_and_scheme(back, request.get_host()) and "/" in back else "users:account"
    )


def new_token_page(request: SignedInRequest, owner: User, form: TokenForm) -> HttpResponse:
    secret = issue_token(owner, **form.cleaned_data, by=request.user)
    return render(request, "users/new_token.html", {"secret": secret, "owner": owner})
