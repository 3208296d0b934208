"""Each account-day's highest scores. References are fitted to these: per event, a few busy accounts own the tail."""

import numpy as np
import pyarrow as pa

from scoring.clock import DAY
from scoring.columns import numbered, to_array, to_binary
from scoring.compiled import kernel
from scoring.detectors import DETECTORS, RATIOS
from scoring.detectors.trained import Trained
from scoring.engine import Scored
from scoring.hashing import hash_rows
from scoring.population.layout import TARGETED
from scoring.profile.baselines import SETTLED_DAYS
from scoring.profile.tables import metric_table

HIGHEST = ("score", "risk", *DETECTORS)
"""Each is the day's highest. A trained detector's is a rarity, which outlasts its model. An absent one's is -1."""
AT_RATIOS_PEAK = ("segment", "settled", "points", "usual", "habits")


def peaks_of(scored: Scored, rows: np.ndarray) -> pa.Table:
    accounts, days = to_array(scored.deltas["account_key"])[rows], scored.time[rows] // DAY
    group = groups_of(accounts, days)
    own = {
        name: scored.rarities[name] if isinstance(DETECTORS[name], Trained) else score
        for name, score in scored.scores.items()
    }
    # One campaign targets thousands of accounts that no label will name, and they would pass for honest days.
    own["links"] = own["links"] * (scored.batch.inputs.crowd["part"] != TARGETED)
    highest = {
        name: values[rows[highest_of(values[rows], group)]]
        for name, values in {"score": scored.score, "risk": scored.risk, **own}.items()
    }
    top = rows[highest_of(scored.scores[RATIOS.name][rows], group)]
    batch = scored.batch.take(top)
    context = batch.inputs.context
    units = np.where(metric_table(scored.stream)["is_money"], np.maximum(context["typical_charge"][:, None], 1e-9), 1)
    return pa.table(
        {
            "account_key": batch.inputs.deltas["account_key"],
            "day": (context["clock"] // DAY).astype(np.int32),
            **{name: highest.get(name, np.full(len(top), -1.0)) for name in HIGHEST},
            "segment": batch.segment,
            "settled": context["history_days"] >= SETTLED_DAYS,
            "points": to_binary(RATIOS.points(batch)),
            "usual": to_binary(np.log1p(batch.inputs.features.baselines[:, :2] / units[:, None]).astype(np.float16)),
            "habits": to_binary(context["habits"][:, : len(scored.stream.habits)].astype(np.float16)),
        }
    )


def merged(batches: list[pa.Table]) -> pa.Table:
    peaks = pa.concat_tables(batches)
    group = groups_of(to_array(peaks["account_key"]), to_array(peaks["day"]))
    leaders = {name: highest_of(to_array(peaks[name]), group) for name in HIGHEST}
    return pa.table({name: peaks[name].take(leaders.get(name, leaders[RATIOS.name])) for name in peaks.column_names})


def groups_of(accounts: np.ndarray, days: np.ndarray) -> np.ndarray:
    """Numbers the distinct pairs from 0, in order of first appearance."""
    return numbered(hash_rows([days], accounts))[0]


@kernel
def highest_of(scores: np.ndarray, group: np.ndarray) -> np.ndarray:
    """The row of each group's highest score; the first of them on a tie."""
    best = np.full(group.max() + 1 if len(group) else 0, -1)
    for row in range(len(scores)):
        if best[group[row]] < 0 or scores[row] > scores[best[group[row]]]:
            best[group[row]] = row
    return best
