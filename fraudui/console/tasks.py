from celery import shared_task

from fraudui.console import runs, upkeep
from fraudui.stack.wake import wake


@shared_task(name="console.work")
def work() -> None:
    """One run at a time, so that uploads get their turn on the queue."""
    if runs.work_on_one():
        wake("console.work", queue="slow")


@shared_task(name="console.upkeep")
def start_what_is_due() -> None:
    upkeep.start_what_is_due()
