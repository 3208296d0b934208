"""Judges a configuration's outcomes against labels, in the queue's own terms: incidents caught and cases opened."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from scoring.clock import DAY, FOREVER, NEVER
from scoring.columns import to_array, to_codes, to_times, with_columns
from scoring.episodes import EPISODE_GAP, episode_openings
from scoring.labelling import covered, on_labelled_days, only
from scoring.outcomes import in_queue
from scoring.peaks import groups_of, highest_of
from scoring.reference import risk_of

BLEND = "score"
MOST_DAYS_A_CASE = 30
ECHO = DAY
"""A case this soon after an incident is that incident's, though it came too late to catch it."""
CAUGHT, BELOW_THE_CUT, SUPPRESSED, WITHOUT_DATA = "caught", "below the cut", "suppressed", "without data"


@dataclass(frozen=True)
class Figures:
    incidents: int
    """Those with events in the period."""
    caught: int
    cases: int
    false_cases: int
    account_days: int
    average_precision: float | None
    """Of events."""
    median_delay: float | None
    """Seconds from an incident's first event to its case."""
    loss_avoided: dict[str, float]
    """By currency, what the caught incidents cost after their case had opened."""

    @property
    def recall(self) -> float | None:
        return self.caught / self.incidents if self.incidents else None

    @property
    def precision(self) -> float | None:
        return 1 - self.false_cases / self.cases if self.cases else None

    @property
    def false_rate(self) -> float:
        """For each 1,000 account-days."""
        return 1000 * self.false_cases / max(self.account_days, 1)


def incidents_of(labels: pa.Table) -> pa.Table:
    """An account's fraud labels are one incident where they lie as close together as one case's events would."""
    fraud = only(labels, "fraud").sort_by([("account_key", "ascending"), ("start", "ascending")])
    first: list[int] = []
    ends: list[int] = []
    last = None
    for row, (key, start, end) in enumerate(
        zip(*(to_array(fraud[name]) for name in ("account_key", "start", "end")), strict=True)
    ):
        if key == last and start <= ends[-1] + EPISODE_GAP:
            ends[-1] = max(ends[-1], end)
        else:
            last = key
            first.append(row)
            ends.append(end)
    return with_columns(fraud.take(np.array(first, int)), end=to_times(np.array(ends, np.int64))).sort_by("start")


class Evaluation:
    """Of what became known from `since` on. An incident that began earlier counts neither way."""

    def __init__(self, outcomes: pa.Table, labels: pa.Table, since: int = NEVER) -> None:
        in_period = to_array(outcomes["known"]) >= since
        self.outcomes = outcomes = outcomes if in_period.all() else outcomes.filter(in_period)
        self.accounts, self.days = to_array(outcomes["account_key"]), to_array(outcomes["until"]) // DAY
        starts, fraud = to_array(outcomes["start"]), only(labels, "fraud")
        incidents = incidents_of(fraud)
        self.incidents = incidents.filter(to_array(incidents["start"]) >= since)
        self.is_fraud = np.zeros(len(outcomes), bool)
        self.is_fraud[covered(self.accounts, starts, fraud)[0]] = True
        rows, incident = covered(self.accounts, starts, self.incidents)
        self.rows, self.incident = rows[self.is_fraud[rows]], incident[self.is_fraud[rows]]
        self.account_day = groups_of(self.accounts, self.days)
        first = np.unique(self.account_day, return_index=True)[1]
        self.is_honest = ~on_labelled_days(self.accounts[first], self.days[first], fraud, ECHO)[self.account_day]
        self.account_days = len(first)

    def rarities(self, name: str) -> np.ndarray:
        return to_array(self.outcomes[name])

    def at_the_cut(self, name: str = BLEND) -> Figures:
        """The blend as the queue has it, with its campaign cases. A detector as if it were the only one."""
        if name != BLEND:
            return self._figures(name, self._passing(name, to_array(self.outcomes["cut"])))
        own, campaign = to_array(self.outcomes["queued"]), to_array(self.outcomes["campaign"])
        true = len(np.unique(campaign[(campaign != 0) & ~self.is_honest]))
        return self._figures(name, in_queue(self.outcomes), own, (len(np.unique(campaign[campaign != 0])), true))

    def at_rate(self, false_rate: float, name: str = BLEND) -> Figures:
        """At the lowest cut that gives at most so many false cases for each 1,000 account-days."""
        return self._figures(name, self._passing(name, self.cut_for(false_rate, name)))

    def recall_at(self, false_rate: float, name: str = BLEND) -> float:
        caught = self._any(self._passing(name, self.cut_for(false_rate, name)))
        return caught.sum() / max(len(np.unique(self.incident)), 1)

    def case_days(self) -> np.ndarray:
        """The day on which each case on an account opened."""
        rows, opens = self._episodes(np.flatnonzero(to_array(self.outcomes["queued"])))
        return self.days[rows[opens]]

    def cut_for(self, false_rate: float, name: str = BLEND) -> float:
        allowed, rarity = false_rate * self.account_days / 1000, self.rarities(name)
        honest = np.flatnonzero(self.is_honest & self._may_open)
        peaks = highest_of(rarity[honest], self.account_day[honest])
        peaks = honest[peaks[peaks >= 0]]
        peaks = peaks[np.argsort(-rarity[peaks], kind="stable")]
        peaks = peaks[: int(MOST_DAYS_A_CASE * (allowed + 1))]
        lowest = float(rarity[peaks[-1]]) if len(peaks) else 0.0
        first_too_many = bisect_left(
            range(len(peaks)), True, key=lambda last: self._cases(peaks[: last + 1])[0] > allowed
        )
        return float(np.nextafter(rarity[peaks[first_too_many]], np.inf)) if first_too_many < len(peaks) else lowest

    def listing(self) -> pa.Table:
        """Each incident with its `outcome`, its peak `risk` and that peak's `rank` among account-days."""
        score, count = self.rarities(BLEND), len(self.incidents)
        peak = np.full(count, -1.0)
        np.maximum.at(peak, self.incident, score[self.rows])
        peaks = np.sort(score[highest_of(score, self.account_day)])
        tests = [peak < 0, self._any(in_queue(self.outcomes)), self._any(to_array(self.outcomes["suppressed"]))]
        return with_columns(
            self.incidents.drop_columns("known_at"),
            outcome=pa.array(np.select(tests, [WITHOUT_DATA, CAUGHT, SUPPRESSED], BELOW_THE_CUT), pa.string()),
            risk=pa.array(risk_of(peak), mask=peak < 0),
            rank=pa.array(len(peaks) - np.searchsorted(peaks, peak, "right") + 1, mask=peak < 0),
        )

    @cached_property
    def _may_open(self) -> np.ndarray:
        """Being targeted by a campaign opens no case on an account."""
        own = to_array(self.outcomes["queued"]) | to_array(self.outcomes["hit"])
        return own | (to_array(self.outcomes["campaign"]) == 0)

    def _passing(self, name: str, cut: float | np.ndarray) -> np.ndarray:
        return (self.rarities(name) >= cut) & self._may_open

    def _any(self, flags: np.ndarray) -> np.ndarray:
        return np.bincount(self.incident, flags[self.rows], len(self.incidents)) > 0

    def _cases(self, rows: np.ndarray) -> tuple[int, int]:
        """How many cases the rows would open, and how many of those touch an incident."""
        rows, opens = self._episodes(rows)
        return int(opens.sum()), len(np.unique(np.cumsum(opens)[~self.is_honest[rows]]))

    def _episodes(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows = rows[np.lexsort((self.days[rows], self.accounts[rows]))]
        return rows, episode_openings(self.accounts[rows], self.days[rows])

    def _figures(
        self, name: str, queued: np.ndarray, own: np.ndarray | None = None, campaigns: tuple[int, int] = (0, 0)
    ) -> Figures:
        cases, true = np.add(self._cases(np.flatnonzero(queued if own is None else own)), campaigns).tolist()
        known, starts = (to_array(self.outcomes[column])[self.rows] for column in ("known", "start"))
        began, noticed = np.full((2, len(self.incidents)), FOREVER)
        np.minimum.at(began, self.incident, starts)
        np.minimum.at(noticed, self.incident, np.where(queued[self.rows], known, FOREVER))
        caught = noticed < FOREVER
        codes, currencies = to_codes(self.outcomes["currency"].take(self.rows))
        later = to_array(self.outcomes["money"])[self.rows] * (starts > noticed[self.incident])
        return Figures(
            incidents=int((began < FOREVER).sum()),
            caught=int(caught.sum()),
            cases=cases,
            false_cases=cases - true,
            account_days=self.account_days,
            average_precision=average_precision(self.rarities(name), self.is_fraud),
            median_delay=float(np.median((noticed - began)[caught]) / 1e6) if caught.any() else None,
            loss_avoided={
                each: loss for each, loss in zip(currencies, np.bincount(codes, later).tolist(), strict=True) if loss
            },
        )


def average_precision(scores: np.ndarray, is_fraud: np.ndarray) -> float | None:
    if not is_fraud.any():
        return None
    # Imported late, since it takes a second to load.
    from sklearn.metrics import average_precision_score

    # What scores below every fraud changes nothing, and is most of the sorting.
    kept = scores >= scores[is_fraud].min()
    return float(average_precision_score(is_fraud[kept], scores[kept]))
