import numpy as np

BIN_EDGES = (0.25, 0.5, 0.75, 0.9, 0.99)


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
