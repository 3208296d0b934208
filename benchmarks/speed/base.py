"""The base of the preloads: calls that were really imported, with trained models, a list and verdicts."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.speed import inputs, models
from benchmarks.speed.installation import Installation, user_named
from fraudui.cases.actions import decide
from fraudui.cases.models import Case, Verdict
from fraudui.lists.actions import add_entries
from fraudui.pipeline.waiting import helping
from fraudui.tuning.actions import promote
from fraudui.tuning.models import TrainedModel
from scoring.clock import DAY, to_micros
from scoring.columns import to_array
from scoring.simulate import simulate
from scoring.streams import STREAMS

EVENTS, ACCOUNTS, REGULAR_ACCOUNTS, DAYS, LISTED = 200_000, 10_000, 250, 28, 10_000
FEWEST_TO_TRAIN_ON = 60
REGULAR = "R"
"""Begins the names of accounts that have four weeks of history."""


def fill(installation: Installation, as_file: Callable[[str, pa.Table], Path], scale: float) -> None:
    accounts = max(round(REGULAR_ACCOUNTS * scale), FEWEST_TO_TRAIN_ON)
    regular = simulate(
        "calls", accounts=accounts, days=DAYS, seed=2, start=inputs.EPOCH, incidents=accounts // 3, scale=(0, 0.7)
    )
    calls = inputs.named(regular.records, REGULAR)
    occasional = _occasional(round(ACCOUNTS * scale) - accounts, round(EVENTS * scale) - len(inputs.finished(calls)))
    installation.call("import", as_file("base", pa.concat_tables([calls, occasional])), "--stream=calls")

    trained = models.trained("calls", scale).models
    facts = trained.facts | {"since": 0, "until": to_micros(inputs.EPOCH)}
    victims = {REGULAR + account for account in regular.incidents["account"].to_pylist()}
    with installation.in_process():
        lead = user_named("lead")
        add_entries("calls", "block", "number", models.listed_values("calls", LISTED).to_pylist(), lead)
        promote(TrainedModel.objects.create(stream="calls", payload=trained.to_bytes(), facts=facts), lead)
        for case in Case.objects.filter(link="").order_by("pk")[::2]:
            decide(case.pk, lead, Verdict.FRAUD if case.account in victims else Verdict.LEGIT, note="Simulated")
        with helping(STREAMS["calls"]) as waiter:
            waiter.finish()


def described(installation: Installation) -> str:
    accounts = installation.value("SELECT count(*) FROM store_profile")
    return (
        f"The base is {installation.events():,} calls of {accounts:,} accounts over {DAYS} days, really imported, with "
        f"{installation.cases():,} cases, half of them decided by the simulator's truth. Both trained models and a "
        f"list of {LISTED:,} numbers are in force."
    )


def _occasional(accounts: int, events: int) -> pa.Table:
    """Accounts that are seen for a few days only, as most must be when a million of them have 20 million events."""
    run = simulate("calls", accounts=accounts * 3 // 2, days=3, seed=3, start=inputs.EPOCH, incidents=0)
    calls, rng = inputs.finished(inputs.named(run.records, "O")), np.random.default_rng(0)
    account = to_array(pc.dictionary_encode(calls["account"].combine_chunks()).indices)
    account = rng.permutation(account.max() + 1)[account]
    draw = rng.random(len(calls))
    draw[np.unique(account, return_index=True)[1]] = 0  # every account keeps a call
    wanted = np.flatnonzero(account < accounts)
    kept = np.sort(wanted[np.argsort(draw[wanted])[: max(events, accounts)]])
    return inputs.moved(calls.take(kept), account[kept] % (DAYS - 2) * DAY)
