"""Events while they are being made: equally long arrays of numbers. Text is written last, once."""

import numpy as np
from numpy.typing import ArrayLike

Events = dict[str, np.ndarray]

# Times are seconds since the Monday midnight (UTC) before the run, so a remainder gives the hour or the weekday.
MINUTE, HOUR, DAY, WEEK = 60, 3600, 86_400, 604_800


def events(**columns: ArrayLike) -> Events:
    """A single value stands for a whole column."""
    return dict(zip(columns, map(np.array, np.broadcast_arrays(*columns.values())), strict=True))


def join(*parts: Events) -> Events:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def take(source: Events, rows: np.ndarray) -> Events:
    return {name: column[rows] for name, column in source.items()}
