"""An install's stored scores, against the simulator's truth."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Ranks:
    """The scores that the install gave live, from some day on."""

    incidents: np.ndarray
    """The peak of each that began since."""
    is_new_kind: np.ndarray
    honest: pa.Table
    """The account-days that no attack touched, by account and day."""

    def caught(self, cut: float = CUT) -> np.ndarray:
        return self.incidents >= cut

    def cut_to_catch(self, count: int) -> float:
        return float(np.sort(self.incidents)[-count]) if count else np.inf

    def false_cases(self, cut: float = CUT) -> int:
        past = self.honest.filter(to_array(self.honest["score"]) >= cut)
        return int(episode_openings(to_array(past["account_key"]), to_array(past["day"])).sum())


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
