"""Random draws that the streams share."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike


def stable(*keys: ArrayLike) -> np.ndarray:
    """A uniform draw that is the same whenever the keys are: an account's third contact needs no table."""
    state = np.zeros(1, np.uint64)
    for key in keys:
        state = state + np.asarray(key).astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return (state >> np.uint64(11)) / 2.0**53


def by_weight(weights: ArrayLike, uniform: ArrayLike) -> np.ndarray:
    """For each uniform draw, an index chosen in proportion to its weight."""
    total = np.cumsum(np.asarray(weights, float))
    return np.searchsorted(total / total[-1], np.asarray(uniform), side="right")


def by_rank(count: ArrayLike, uniform: ArrayLike) -> np.ndarray:
    """A rank below `count` by Zipf's law: a few favourites and a long tail."""
    return ((np.asarray(count) + 1.0) ** np.asarray(uniform)).astype(np.int64) - 1


def around(rng: Generator, median: ArrayLike, spread: ArrayLike, count: int) -> np.ndarray:
    """Log-normal draws."""
    return np.asarray(median) * np.exp(np.asarray(spread) * rng.standard_normal(count))


def chance(rng: Generator, probability: ArrayLike, count: int) -> np.ndarray:
    return rng.random(count) < np.asarray(probability)


def runs(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For runs of these lengths laid end to end: each item's run, and its place in that run."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - (np.cumsum(lengths) - lengths)[run]
