"""An install's stored scores, against the simulator's truth."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from benchmarks.learning.world import World
from scoring.clock import DAY, to_micros
from scoring.columns import to_array
from scoring.episodes import episode_openings
from scoring.reconcile import account_keys
from scoring.reference import rarity_at
from scoring.streams import STREAMS
from scoring.version import DEFAULT_CUT

PEAKS = pa.schema({"account_key": pa.int64(), "day": pa.int32(), "score": pa.float64()})
CUT = rarity_at(DEFAULT_CUT)
RESAMPLES = 1_000


@dataclass(frozen=True)
class Ranks:
    """The scores that the install gave live, from some day on."""

    incidents: np.ndarray
    """The peak of each that began since."""
    is_new_kind: np.ndarray
    honest: pa.Table
    """The account-days that no attack touched, by account and day."""

    @classmethod
    def pooled(cls, parts: list["Ranks"]) -> "Ranks":
        return cls(
            np.concatenate([part.incidents for part in parts]),
            np.concatenate([part.is_new_kind for part in parts]),
            pa.concat_tables(part.honest for part in parts).combine_chunks(),
        )

    def caught(self) -> np.ndarray:
        return self.incidents >= CUT

    def cut_to_catch(self, count: int) -> float:
        return float(np.sort(self.incidents)[-count]) if count else np.inf

    def false_cases(self, cut: float = CUT) -> np.ndarray:
        """The account of each."""
        past = self.honest.filter(to_array(self.honest["score"]) >= cut)
        accounts = to_array(past["account_key"])
        return accounts[episode_openings(accounts, to_array(past["day"]))]


def false_cases_at_recall(without: Ranks, with_feedback: Ranks, recall: float | None = None) -> list[int]:
    """Each side's. By default, the recall is that of the side without feedback at the default cut."""
    return [len(accounts) for accounts in _at_recall([without, with_feedback], recall)]


def interval_of_ratio(without: Ranks, with_feedback: Ranks, recall: float | None = None) -> np.ndarray:
    """A paired bootstrap over incidents and over honest accounts. Half a case on each side keeps the ratio finite."""
    random, ratios, sides = np.random.default_rng(0), [], (without, with_feedback)
    accounts = np.union1d(*(to_array(side.honest["account_key"]) for side in sides))
    for _ in range(RESAMPLES):
        drawn = random.integers(len(without.incidents), size=len(without.incidents))
        times = random.poisson(1, len(accounts))
        cases = _at_recall([replace(side, incidents=side.incidents[drawn]) for side in sides], recall)
        before, after = (times[np.searchsorted(accounts, own)].sum() + 0.5 for own in cases)
        ratios.append(after / before)
    return np.quantile(ratios, [0.05, 0.95])


def _at_recall(sides: list[Ranks], recall: float | None) -> list[np.ndarray]:
    count = round(recall * len(sides[0].incidents)) if recall else int(sides[0].caught().sum())
    return [side.false_cases(side.cut_to_catch(count)) for side in sides]


def ranks_of(world: World, peaks: pa.Table, first_day: int) -> Ranks:
    peaks = peaks.filter(to_array(peaks["day"]) >= first_day)
    accounts, days, scores = (to_array(column) for column in peaks.columns)
    attacks = [*world.incidents, *world.targeted]
    keys = account_keys(STREAMS[world.stream], "", pa.array([each["account"] for each in attacks]))
    is_honest, found, is_new = np.ones(len(peaks), bool), [], []
    for key, attack in zip(keys, attacks, strict=True):
        start, end = (to_micros(attack[side]) // DAY for side in ("start", "end"))
        since = (accounts == key) & (days >= start)
        is_honest &= ~(since & (days <= end + 1))
        if "kind" in attack and start >= first_day:
            found.append(scores[since & (days <= end)].max(initial=0))
            is_new.append(attack["kind"] == world.new_kind)
    return Ranks(np.array(found), np.array(is_new), peaks.filter(is_honest))
