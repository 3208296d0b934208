"""Several configurations on one history, and what one would change against another."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from scoring.clock import DAY
from scoring.columns import to_array, with_columns
from scoring.configuration import Configuration
from scoring.engine import detect
from scoring.episodes import episode_openings
from scoring.history import History
from scoring.labelling import on_labelled_days, only
from scoring.learn.evaluation import CAUGHT, ECHO, Evaluation, incidents_of
from scoring.learn.shortfall import Shortfall
from scoring.outcomes import outcomes_of
from scoring.reference import risk_of

FRAUD, LEGIT, UNJUDGED = "fraud", "legit", "unjudged"
LATER_SHARE = 0.3


def replay(
    history: History,
    configurations: Sequence[Configuration],
    since: int,
    on_progress: Callable[[float], None] = lambda share: None,
) -> list[Evaluation]:
    """What came before `since` only builds the profiles."""
    start = int(np.searchsorted(history.known, since))
    if start == len(history.deltas):
        raise Shortfall(f"There are no {history.stream.name} in this period.")
    outcomes: list[list[pa.Table]] = [[] for _ in configurations]
    for first, inputs in history.batches(start):
        for own, configuration in zip(outcomes, configurations, strict=True) if first >= start else ():
            own.append(outcomes_of(detect(inputs, configuration)))
        on_progress((first + len(inputs)) / len(history.deltas))
    return [Evaluation(pa.concat_tables(own), history.labels, since) for own in outcomes]


def later_part(history: History) -> int:
    """When the part that is kept for validation begins: it holds the last 30% of incidents, or else of events."""
    starts = to_array(incidents_of(history.labels)["start"])
    starts = starts[(starts > history.known[0]) & (starts <= history.known[-1])]
    return int(np.quantile(starts if len(starts) > 1 else history.known, 1 - LATER_SHARE, method="higher"))


def earlier_part(history: History, time: int) -> History:
    """With the labels of its events, whenever they were given. An old file's verdicts all come after its last event."""
    labels = history.labels.filter(to_array(history.labels["start"]) < time)
    return History(history.stream, history.before(time).deltas, labels)


@dataclass(frozen=True)
class Comparison:
    """Each table has `account_key`, `start` and `end`; `live` and `draft`, which are flags; and a `_risk` for each."""

    incidents: pa.Table
    """Those with events. A flag says that the side catches it."""
    cases: pa.Table
    """On accounts, with their `judgement`. A flag says that the side opens it."""
    campaigns: tuple[int, int]
    """How many campaign cases each side opens."""


def compare(live: Evaluation, draft: Evaluation, labels: pa.Table) -> Comparison:
    sides = {"live": live, "draft": draft}
    incidents = live.incidents.select(["account_key", "start", "end"])
    for name, side in sides.items():
        listing = side.listing()
        caught = np.array(listing["outcome"].to_pylist(), str) == CAUGHT
        incidents = with_columns(incidents, **{name: caught, f"{name}_risk": listing["risk"]})
    keys = [to_array(side.outcomes["campaign"]) for side in sides.values()]
    campaigns = len(np.unique(keys[0][keys[0] != 0])), len(np.unique(keys[1][keys[1] != 0]))
    return Comparison(incidents.filter(incidents["live_risk"].is_valid()), _cases(sides, labels), campaigns)


def _cases(sides: dict[str, Evaluation], labels: pa.Table) -> pa.Table:
    """Episodes are formed from both sides' events, so that a case that only opens sooner is the same case."""
    queued, live = {name: to_array(side.outcomes["queued"]) for name, side in sides.items()}, sides["live"]
    rows = np.flatnonzero(queued["live"] | queued["draft"])
    rows = rows[np.lexsort((live.days[rows], live.accounts[rows]))]
    accounts, days, starts = live.accounts[rows], live.days[rows], to_array(live.outcomes["start"])[rows]
    opens = episode_openings(accounts, days)

    def highest(values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, np.flatnonzero(opens))

    judged = [highest(on_labelled_days(accounts, days, only(labels, each), ECHO)) for each in (FRAUD, LEGIT)]
    columns = {"account_key": accounts[opens], "start": -highest(-starts), "end": highest(starts)}
    for name, side in sides.items():
        columns |= {name: highest(queued[name][rows]), f"{name}_risk": risk_of(highest(side.rarities("score")[rows]))}
    return pa.table(columns | {"judgement": np.select(judged, [FRAUD, LEGIT], UNJUDGED)})


def days_covered(evaluation: Evaluation) -> float:
    return max(float(np.ptp(to_array(evaluation.outcomes["known"]))) / DAY, 1.0)
