from celery import shared_task
from django.db import transaction

from fraudui.alerts.cases import announce_sustained
from fraudui.alerts.models import Target
from fraudui.alerts.problems import announce_problems
from fraudui.alerts.sending import deliver_to, targets_with_work
from fraudui.pipeline.locks import try_lock
from fraudui.stack.wake import wake


@shared_task(name="alerts.sweep")
def sweep() -> None:
    """A task for each target, so that a slow one does not hold up the others."""
    for target_id in targets_with_work().values_list("id", flat=True):
        wake("alerts.deliver", target_id)


@shared_task(name="alerts.deliver")
def deliver(target_id: int) -> None:
    deliver_to(Target.objects.get(pk=target_id))


@shared_task(name="alerts.watch")
def watch() -> None:
    for announce in (announce_sustained, announce_problems):
        with transaction.atomic():
            # Two at once would each announce the same thing.
            if try_lock("alerts", 0):
                announce()
