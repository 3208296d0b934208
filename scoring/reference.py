"""Turns a score into a risk: the percentile, among account-days, of a day that peaks at that score."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np

RARITIES = np.array([0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0])
"""A rarity of 3 is one account-day in 10**3."""

# One day's worth of a large install says little about a week, and a small install's tail is mostly chance.
PRIOR_ACCOUNT_DAYS = 2_000
PRIOR_DAYS = 14
LAST_OBSERVED_RARITY = 2.5


@dataclass(frozen=True)
class Reference:
    scores: tuple[float, ...] = (0.0, 0.3, 1.5, 4.0, 7.5, 11.5, 16.0, 25.0, 43.0)
    """The score at each of RARITIES. The default is provisional: it serves until an install has its own days."""
    account_days: int = 0

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(tuple(stored["scores"]), stored["account_days"])

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def risk(self, scores: np.ndarray) -> np.ndarray:
        # Growing ever more slowly past the last knot, risk stays below 100 and keeps the worst cases in order.
        beyond = np.log1p(np.maximum(scores / self.scores[-1] - 1, 0))
        return 100 * (1 - 10 ** -(np.interp(scores, self.scores, RARITIES) + beyond))


def fit_reference(peaks: np.ndarray, days: int, scale: float = 1.0) -> Reference:
    """From the peaks of account-days on `days` different days. `scale` is how far the weights inflate a score."""
    prior = np.array(Reference().scores) * scale
    peaks = peaks[peaks < prior[RARITIES == 4]]  # What is higher looks like fraud.
    if not len(peaks):
        return Reference(tuple(prior.tolist()))
    body = RARITIES <= LAST_OBSERVED_RARITY
    observed = np.quantile(peaks, 1 - 10 ** -RARITIES[body])
    slope = (observed[-1] - observed[-3]) / (RARITIES[body][-1] - RARITIES[body][-3])
    observed = np.append(observed, observed[-1] + slope * (RARITIES[~body] - LAST_OBSERVED_RARITY))
    belief = len(peaks) / (len(peaks) + PRIOR_ACCOUNT_DAYS) * min(1, days / PRIOR_DAYS)
    # However regular the traffic, a trifle must not open a case.
    scores = belief * np.maximum(observed, prior / 2) + (1 - belief) * prior
    scores[0] = 0
    return Reference(tuple(np.maximum.accumulate(scores + 1e-6 * RARITIES).tolist()), len(peaks))
