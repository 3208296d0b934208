"""Turns a score into a rarity: 3 means that one account-day in 10**3 peaks so high."""

from collections.abc import Sequence

import numpy as np

RARITIES = np.array([0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0])
Knots = Sequence[float] | np.ndarray
"""The score at each of RARITIES."""

# One day's worth of a large install says little about a week, and a small install's tail is mostly chance.
PRIOR_ACCOUNT_DAYS = 2_000
PRIOR_DAYS = 14
LEAST_DAYS_BEYOND = 20


def rarity_of(scores: np.ndarray, knots: Knots) -> np.ndarray:
    # Growing ever more slowly past the last knot, risk stays below 100 and keeps the worst cases in order.
    rarity = np.interp(scores, knots, RARITIES)
    beyond = np.flatnonzero(scores > knots[-1])
    rarity[beyond] += np.log1p((scores[beyond] - knots[-1]) / (knots[-1] - knots[0]))
    return rarity


def risk_of(rarity: np.ndarray | float) -> np.ndarray:
    return 100 * (1 - np.power(10.0, -rarity))


def rarity_at(risk: float) -> float:
    return float(-np.log10(max(1 - risk / 100, 1e-12)))


def observed_knots(peaks: np.ndarray, furthest: float) -> np.ndarray:
    """Quantiles as far as the sample and `furthest` allow, and past them a fitted exponential tail."""
    furthest = max(min(furthest, np.log10(len(peaks) / LEAST_DAYS_BEYOND)), 1.0)
    knots = np.quantile(peaks, 1 - 10 ** -np.minimum(RARITIES, furthest))
    slope = knots[-1] - np.quantile(peaks, 1 - 10 ** -(furthest - 1))
    return knots + slope * np.maximum(RARITIES - furthest, 0)


def fit_knots(peaks: np.ndarray, days: int, prior: Knots, least: float = 0.6) -> list[float]:
    """From the peaks of account-days on `days` different days. The far tail would hold unreported fraud."""
    if not len(peaks):
        return list(prior)
    belief = len(peaks) / (len(peaks) + PRIOR_ACCOUNT_DAYS) * min(1, days / PRIOR_DAYS)
    # However regular the traffic, a trifle must not open a case.
    knots = belief * np.maximum(observed_knots(peaks, 2.7), np.multiply(prior, least)) + (1 - belief) * np.array(prior)
    return rising([0, *knots[1:]])


def rising(knots: Knots) -> list[float]:
    return (np.maximum.accumulate(knots) + 1e-4 * RARITIES).tolist()
