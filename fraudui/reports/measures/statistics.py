import math

import numpy as np

Z_95 = 1.96
BIN_EDGES = (0.25, 0.5, 0.75, 0.9, 0.99)


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    """Where a share lies with 95% confidence. Unlike the usual formula, it is sound for few trials, or no hits."""
    centre = hits + Z_95**2 / 2
    spread = Z_95 * math.sqrt(hits * (trials - hits) / trials + Z_95**2 / 4)
    return max(0, (centre - spread) / (trials + Z_95**2)), min(1, (centre + spread) / (trials + Z_95**2))


def stability_index(reference: np.ndarray, recent: np.ndarray) -> float:
    """The population stability index, over bins at the reference's quantiles. Equal distributions give 0."""
    edges = np.unique(np.quantile(reference, BIN_EDGES))
    before, after = (_shares(values, edges) for values in (reference, recent))
    possible = (before > 0) | (after > 0)
    # Half an observation keeps the logarithm finite where only one side has any.
    before, after = np.maximum(before, 0.5 / len(reference)), np.maximum(after, 0.5 / len(recent))
    return float(np.sum((after - before) * np.log(after / before), where=possible))


def _shares(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return np.bincount(np.searchsorted(edges, values), minlength=len(edges) + 1) / len(values)
