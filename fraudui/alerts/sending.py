"""Delivers what waits in the database: at least once, and in order for each subject."""

import time
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone

from fraudui.alerts.cases import describe_opened
from fraudui.alerts.channels import CHANNELS
from fraudui.alerts.failures import NotDelivered
from fraudui.alerts.models import Delivery, Target
from fraudui.pipeline.locks import limit_silence

FIRST_DELAY = timedelta(seconds=5)
LONGEST_DELAY = timedelta(minutes=10)
GIVE_UP_AFTER = timedelta(days=3)
BETWEEN_MESSAGES = timedelta(minutes=1)
MOST_IN_A_MESSAGE = 5000
SECONDS_A_TURN = 5
LONGEST_ATTEMPT_SECONDS = 30


def targets_with_work() -> QuerySet[Target]:
    due = Delivery.objects.filter(target=OuterRef("pk"), state=Delivery.State.WAITING, next_attempt__lte=timezone.now())
    return _ready().filter(Exists(due))


def deliver_to(target: Target) -> None:
    """Takes a short turn, because the worker is shared with scoring."""
    with transaction.atomic():
        limit_silence()
        describe_opened(target)
    deadline = time.monotonic() + SECONDS_A_TURN
    while _send_next(target.pk) and time.monotonic() < deadline:
        pass


def attempt(target: Target, deliveries: list[Delivery]) -> bool:
    """Sends one message and records how it went. The caller holds the target's lock."""
    rows = Delivery.objects.filter(pk__in=[each.pk for each in deliveries])
    rows.update(attempts=F("attempts") + 1, attempted=timezone.now())
    try:
        CHANNELS[target.kind].send(target, deliveries)
    except NotDelivered as failure:
        rows.update(outcome=str(failure), next_attempt=timezone.now() + _delay(deliveries[0].attempts))
        rows.filter(time__lt=timezone.now() - GIVE_UP_AFTER).update(state=Delivery.State.FAILED)
        # A refusal of one alert must not hold up those about other accounts.
        if failure.target_is_down:
            _rest(target, _delay(target.failures), target.failures + 1)
        return False
    grouped = f"In one message of {len(deliveries):,} alerts." if len(deliveries) > 1 else ""
    rows.update(state=Delivery.State.SENT, outcome=grouped)
    # People get the first alert at once. What follows within the rest is grouped.
    _rest(target, BETWEEN_MESSAGES if target.kind == Target.Kind.PEOPLE else timedelta(0), 0)
    return True


@transaction.atomic
def _send_next(target_id: int) -> bool:
    limit_silence(LONGEST_ATTEMPT_SECONDS)
    # One sender a target keeps the order. This kind of lock does not hold up a case that is writing an alert.
    target = _ready().filter(pk=target_id).select_for_update(no_key=True, skip_locked=True).first()
    if target is None or not (deliveries := _next_message(target)):
        return False
    attempt(target, deliveries)
    return True


def _next_message(target: Target) -> list[Delivery]:
    waiting = target.deliveries.filter(state=Delivery.State.WAITING).order_by("id")
    earlier = waiting.filter(subject=OuterRef("subject"), id__lt=OuterRef("id"))
    described = waiting.filter(data__isnull=False)
    if target.kind == Target.Kind.PEOPLE:
        return list(described.filter(~Exists(earlier.filter(data__isnull=True)))[:MOST_IN_A_MESSAGE])
    return list(described.filter(~Exists(earlier), next_attempt__lte=timezone.now())[:1])


def _ready() -> QuerySet[Target]:
    return Target.objects.current().filter(paused=False, rests_until__lte=timezone.now())


def _rest(target: Target, length: timedelta, failures: int) -> None:
    Target.objects.filter(pk=target.pk).update(rests_until=timezone.now() + length, failures=failures)


def _delay(earlier_failures: int) -> timedelta:
    return min(FIRST_DELAY * 2 ** min(earlier_failures, 20), LONGEST_DELAY)
