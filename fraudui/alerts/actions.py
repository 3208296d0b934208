from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from fraudui.alerts.forms import TargetForm
from fraudui.alerts.models import Delivery, Target
from fraudui.alerts.outbox import enqueue, link
from fraudui.alerts.sealing import new_signing_secret, seal
from fraudui.alerts.sending import attempt
from fraudui.audit.actions import audit
from fraudui.users.models import User

SETTINGS = ("name", "topics", "customer_data", "sustained_risk", "sustained_minutes", "paused")


@transaction.atomic
def save_target(user: User, target: Target, form: TargetForm) -> str | None:
    """Returns a webhook's signing secret if it got a new one. That is the only time anyone sees it."""
    is_new, given = target.pk is None, form.cleaned_data
    target = target if is_new else _locked(target)
    settings = {name: given[name] for name in SETTINGS}
    for name, value in settings.items():
        setattr(target, name, value)
    if given["address"]:
        target.sealed_address, target.service = seal(given["address"]), form.service
    secret = None
    if target.kind == Target.Kind.WEBHOOK and (is_new or given["new_secret"]):
        target.sealed_signing_secret = seal(secret := new_signing_secret())
    target.save()
    _hurry(target)
    changes = {"new_address": bool(given["address"]), "new_secret": bool(secret)}
    audit(user, "alert_target.added" if is_new else "alert_target.changed", _named(target), **settings, **changes)
    return secret


@transaction.atomic
def remove_target(user: User, target: Target) -> None:
    Target.objects.filter(pk=target.pk).update(removed=True, sealed_address="", sealed_signing_secret="")
    waiting = target.deliveries.filter(state=Delivery.State.WAITING)
    waiting.update(state=Delivery.State.FAILED, outcome="The target was removed.")
    audit(user, "alert_target.removed", _named(target))


@transaction.atomic
def send_test(user: User, target: Target) -> Delivery:
    """At once, and only once: whoever pressed the button is waiting for the answer."""
    target = _locked(target)
    (test,) = enqueue([target], "test", "test", {}, data={"link": link("alerts:index")}, state=Delivery.State.FAILED)
    attempt(target, [test])
    test.refresh_from_db()
    if test.state == Delivery.State.SENT:
        _hurry(target)
    audit(user, "alert_target.tested", _named(target), state=test.state)
    return test


@transaction.atomic
def retry(user: User, target: Target) -> None:
    """Tries what waits now, and what was given up on, unless a later alert on its subject may have arrived."""
    target = _locked(target)
    later = target.deliveries.filter(subject=OuterRef("subject"), id__gt=OuterRef("id"), attempts__gt=0)
    given_up = target.deliveries.filter(state=Delivery.State.FAILED).exclude(type="test")
    revived = given_up.filter(~Exists(later)).update(state=Delivery.State.WAITING)
    _hurry(target)
    audit(user, "alert_target.retried", _named(target), revived=revived)


def _locked(target: Target) -> Target:
    """Waits for a message that is on its way."""
    return Target.objects.select_for_update(no_key=True).get(pk=target.pk)


def _hurry(target: Target) -> None:
    now = timezone.now()
    Target.objects.filter(pk=target.pk).update(rests_until=now)
    target.deliveries.filter(state=Delivery.State.WAITING, next_attempt__gt=now).update(next_attempt=now)


def _named(target: Target) -> str:
    return f"target {target.pk}: {target.name}"
