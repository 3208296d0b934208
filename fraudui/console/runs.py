"""Runs, from the page that asks for one to the worker that does it."""

import logging
from functools import partial
from importlib import import_module
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from fraudui.console.models import Run
from fraudui.stack.wake import wake
from fraudui.store.locks import sole_worker
from fraudui.users.models import User
from scoring.learn.shortfall import Shortfall

UNFINISHED = (Run.State.WAITING, Run.State.RUNNING)
MOST_ATTEMPTS = 2
MOST_KEPT = 20
GAVE_UP = "The worker stopped twice on this, perhaps for lack of memory."
BROKE = "This failed unexpectedly. The worker's log has the cause."

logger = logging.getLogger(__name__)


class Cancelled(Exception):
    pass


def runs_of(stream: str, kind: str) -> QuerySet[Run]:
    """Newest first."""
    return Run.objects.filter(stream=stream, kind=kind).order_by("-id")


@transaction.atomic
def start(stream: str, kind: str, author: User | None, **given: Any) -> Run:
    """Asking again while the same is under way gives that run."""
    run = runs_of(stream, kind).filter(state__in=UNFINISHED, given=given).first()
    run = run or Run.objects.create(stream=stream, kind=kind, author=author, given=given)
    Run.objects.filter(pk__in=runs_of(stream, kind)[MOST_KEPT:]).delete()
    transaction.on_commit(partial(wake, "console.work", queue="slow"))
    return run


def cancel(run: Run) -> None:
    """Its worker stops at its next report of progress."""
    Run.objects.filter(pk=run.pk, state__in=UNFINISHED).delete()


def report(run: Run, stage: str, progress: float) -> None:
    if not Run.objects.filter(pk=run.pk).update(stage=stage, progress=progress):
        raise Cancelled


def work_on_one() -> bool:
    """Whether it did. It also finds runs whose message was lost, or whose worker died."""
    waiting = Run.objects.filter(state__in=UNFINISHED)
    for pk, _ in sorted(waiting.values_list("pk", "kind"), key=lambda each: (Run.Kind.values.index(each[1]), each[0])):
        with sole_worker(f"run {pk}") as alone:
            if alone and (run := waiting.filter(pk=pk).first()):
                _attempt(run)
                return True
    return False


def _attempt(run: Run) -> None:
    stored = Run.objects.filter(pk=run.pk)
    if run.attempts >= MOST_ATTEMPTS:
        stored.update(state=Run.State.FAILED, error=GAVE_UP)
        return
    stored.update(state=Run.State.RUNNING, attempts=run.attempts + 1)
    try:
        # By name, so that only a worker loads the libraries that learning needs.
        result = import_module(f"fraudui.console.studies.{run.kind}").study(run)
        stored.update(state=Run.State.DONE, result=result)
    except Cancelled:
        pass
    except Shortfall as shortfall:
        stored.update(state=Run.State.FAILED, error=str(shortfall))
    except Exception:
        logger.exception("The %s failed.", run)
        stored.update(state=Run.State.FAILED, error=BROKE)
