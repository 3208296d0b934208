"""Training and what-if, asked for as the lead's pages ask."""

from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.speed.installation import Installation, user_named
from fraudui.console import runs
from fraudui.console.models import Run
from fraudui.console.upkeep import start_training
from fraudui.tuning.queries import live_choices

STUDIES = {Run.Kind.WHAT_IF: "what-if", Run.Kind.TRAINING: "training"}


@contextmanager
def study(installation: Installation, kind: Run.Kind) -> Iterator[int]:
    """Gives the run's id. If it is unfinished after the block, it is cancelled."""
    with installation.in_process():
        lead, draft = user_named("lead"), live_choices("calls").to_json() | {"cut": 99.8}
        if kind == Run.Kind.TRAINING:
            run = start_training("calls", lead)
        else:
            run = runs.start("calls", kind, lead, choices=draft, days=30)
    try:
        yield run.pk
    finally:
        with installation.in_process():
            runs.cancel(run)


def state_of(installation: Installation, run: int) -> str:
    state, error = installation.sql("SELECT state, error FROM console_run WHERE id = %s", [run])[0]
    if state == Run.State.FAILED:
        raise RuntimeError(error)
    return state
