from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from fraudui.alerts import actions, queries
from fraudui.alerts.forms import TargetForm
from fraudui.alerts.models import Delivery, Target, Topic
from fraudui.alerts.wording import type_in_words
from fraudui.users.models import Role
from fraudui.users.permissions import SignedInRequest, requires_role


@requires_role(Role.LEAD)
@require_safe
def index(request: SignedInRequest) -> HttpResponse:
    state, before = request.GET.get("state", ""), request.GET.get("before", "0")
    if state not in ("", *Delivery.State.values) or not (before.isdecimal() and len(before) < 19):
        raise Http404
    deliveries, following = queries.log_page(state, int(before))
    context = {
        "targets": [(target, [Topic(topic).label for topic in target.topics]) for target in queries.targets()],
        "log": [(delivery, type_in_words(delivery.type)) for delivery in deliveries],
        "following": following,
        "state": state,
        "states": Delivery.State.values,
        "public_url": settings.PUBLIC_URL,
        "may_change": request.user.acts_as(Role.ADMIN),
    }
    return render(request, "alerts/index.html", context)


@requires_role(Role.ADMIN)
def add(request: SignedInRequest, kind: str) -> HttpResponse:
    if kind not in Target.Kind.values:
        raise Http404
    return _target_form(request, Target(kind=kind))


@requires_role(Role.ADMIN)
def change(request: SignedInRequest, target_id: int) -> HttpResponse:
    return _target_form(request, _target(target_id))


@requires_role(Role.ADMIN)
@require_POST
def test(request: SignedInRequest, target_id: int) -> HttpResponse:
    delivery = actions.send_test(request.user, _target(target_id))
    if delivery.state == Delivery.State.SENT:
        messages.success(request, f"{delivery.target} accepted the test.")
    else:
        messages.error(request, f"The test did not reach {delivery.target}. {delivery.outcome}")
    return redirect("alerts:index")


@requires_role(Role.ADMIN)
@require_POST
def retry(request: SignedInRequest, target_id: int) -> HttpResponse:
    actions.retry(request.user, target := _target(target_id))
    messages.success(request, f"Trying {target} again, except for alerts that later ones have overtaken.")
    return redirect("alerts:index")


@requires_role(Role.ADMIN)
@require_POST
def remove(request: SignedInRequest, target_id: int) -> HttpResponse:
    actions.remove_target(request.user, target := _target(target_id))
    messages.success(request, f"Removed {target}.")
    return redirect("alerts:index")


@sensitive_post_parameters("address")
@never_cache
def _target_form(request: SignedInRequest, target: Target) -> HttpResponse:
    form = TargetForm(target, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "alerts/target.html", {"form": form, "target": target})
    if secret := actions.save_target(request.user, target, form):
        # Shown in this answer, since a message would put it in a cookie.
        return render(request, "alerts/secret.html", {"secret": secret, "name": form.cleaned_data["name"]})
    messages.success(request, f"Saved {form.cleaned_data['name']}. Send it a test.")
    return redirect("alerts:index")


def _target(target_id: int) -> Target:
    return get_object_or_404(Target.objects.current(), pk=target_id)
