"""Estimates from random samples, with 95% intervals."""

import math
from collections.abc import Iterable
from typing import NamedTuple

Z_95 = 1.96


class Stratum(NamedTuple):
    size: int
    judged: int
    hits: int


class Estimate(NamedTuple):
    total: float
    low: float
    high: float


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    """Where a share lies with 95% confidence. Unlike the usual formula, it is sound for few trials, or no hits."""
    centre = hits + Z_95**2 / 2
    spread = Z_95 * math.sqrt(hits * (trials - hits) / trials + Z_95**2 / 4)
    return max(0, (centre - spread) / (trials + Z_95**2)), min(1, (centre + spread) / (trials + Z_95**2))


def estimate_hits(strata: Iterable[Stratum]) -> Estimate:
    """How many hits the strata hold in all. Each needs a judged member. Their margins add in quadrature."""
    total = below = above = 0.0
    for size, judged, hits in strata:
        rest, share, (low, high) = size - judged, hits / judged, wilson_interval(hits, judged)
        total += hits + rest * share
        below += (rest * (share - low)) ** 2
        above += (rest * (high - share)) ** 2
    return Estimate(total, total - math.sqrt(below), total + math.sqrt(above))
