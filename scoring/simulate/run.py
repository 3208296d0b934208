from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa

from scoring.simulate import truth
from scoring.simulate.calls import CALLS
from scoring.simulate.events import DAY, WEEK, take
from scoring.simulate.logins import LOGINS
from scoring.simulate.payments import PAYMENTS
from scoring.simulate.plan import plan, within_run
from scoring.simulate.population import populate
from scoring.simulate.simulation import Simulation
from scoring.simulate.tables import Tables, event_ids

MODELS = {"calls": CALLS, "logins": LOGINS, "payments": PAYMENTS}
KINDS = {stream: tuple(model.kinds) for stream, model in MODELS.items()}

START = datetime(2026, 1, 5, tzinfo=UTC)
QUIET_DAYS = 14
INCIDENTS_AN_ACCOUNT_DAY = 0.0015


def simulate(
    stream: str,
    *,
    accounts: int,
    days: int,
    seed: int,
    start: datetime = START,
    incidents: int | None = None,
    kinds: Sequence[str] | None = None,
    attacks_from_day: int | None = None,
    scale: tuple[float, float] | None = None,
) -> Simulation:
    """Honest traffic with attacks in it. The same arguments give the same tables.

    The last four arguments change only the attacks. `incidents` counts victims, and is met unless suitable accounts
    run out. `scale` narrows the attacks' sizes: 0 is barely above the victim's normal and 1 is the largest.
    """
    if stream not in MODELS:
        raise ValueError(f"Unknown stream {stream!r}. Choose from {', '.join(MODELS)}.")
    kinds = KINDS[stream] if kinds is None else tuple(dict.fromkeys(kinds))
    scale = scale or (0, 1)
    if attacks_from_day is None:
        attacks_from_day = QUIET_DAYS if days > QUIET_DAYS else days // 2
    if incidents is None:
        incidents = round(accounts * (days - attacks_from_day) * INCIDENTS_AN_ACCOUNT_DAY)
    for holds, problem in (
        (accounts > 0 and days > 0, "accounts and days must be at least 1."),
        (start.utcoffset() is not None, "start needs a time zone."),
        (set(kinds) <= set(KINDS[stream]), f"kinds for {stream} must be among {', '.join(KINDS[stream])}."),
        (0 <= attacks_from_day < days, "attacks_from_day must be a day of the run, counted from 0."),
        (incidents >= 0, "incidents cannot be negative."),
        (0 <= scale[0] <= scale[1] <= 1, "scale must be (low, high) between 0 and 1."),
    ):
        if not holds:
            raise ValueError(problem)

    model = MODELS[stream]
    people_rng, honest_rng, attack_rng, order_rng, report_rng = np.random.default_rng(seed).spawn(5)
    begin = int((start - START).total_seconds() // 1 % WEEK)
    people = populate(people_rng, model.personas, accounts, begin, begin + days * DAY)
    honest = within_run(people, model.settle(people, model.honest(honest_rng, people)), begin)
    planned = list(plan(attack_rng, model, people, kinds, incidents, begin + attacks_from_day * DAY, scale))
    attacks = [attack for _, attack in planned]

    events = truth.mark(honest, attacks)
    # Ties are broken at random, or fraud would always come last within its second.
    events = take(events, np.argsort(events["time"] + order_rng.random(len(events["time"])) / 2, kind="stable"))
    hits = np.flatnonzero(events["hit"])
    misses = np.flatnonzero(~events["hit"] & (events["attack"] != truth.HONEST))
    found, rows = truth.periods(take(events, hits), attacks)

    tables = Tables(people, int(start.timestamp() // 1) - begin)
    return Simulation(
        records=tables.records(model, events),
        incidents=tables.incidents(found, [kind for kind, _ in planned], *truth.reports(report_rng, found)),
        fraud_ids=event_ids(hits),
        incident_rows=pa.array(rows),
        targeted=tables.targeted(truth.periods(take(events, misses), attacks)[0]),
        targeted_ids=event_ids(misses),
    )
