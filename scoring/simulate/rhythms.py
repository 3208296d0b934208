"""When in the week people are active, in their own time."""

from typing import NamedTuple

import numpy as np


class Rhythm(NamedTuple):
    weekdays: tuple[float, ...]  # Monday first
    hours: tuple[float, ...]  # midnight first
    personal: float  # how many hours earlier or later one account typically is
    holiday: float  # what a public holiday multiplies activity by

    def hour(self, uniform: np.ndarray) -> np.ndarray:
        total = np.cumsum((0, *self.hours))
        return np.interp(uniform, total / total[-1], np.arange(25))


LEISURE = Rhythm(
    (0.95, 0.95, 0.95, 1, 1.05, 1.05, 1.05),
    (1.2, 0.6, 0.3, 0.2, 0.2, 0.5, 1.5, 3, 4.5, 5.5, 6, 6.5, 7, 6.5, 6.5, 7, 7.5, 8.5, 9, 9, 8, 6.5, 4, 2.2),
    personal=1.3,
    holiday=2.8,
)
OFFICE = Rhythm(
    (1.05, 1.05, 1, 1, 0.9, 0.1, 0.04),
    (0.05, 0.03, 0.03, 0.03, 0.05, 0.1, 0.5, 2, 7, 11, 12, 11, 8, 10, 11, 10, 8, 4, 1.5, 0.7, 0.4, 0.2, 0.1, 0.1),
    personal=0.6,
    holiday=0.15,
)
SHOP = Rhythm(
    (0.9, 0.9, 0.9, 1, 1.1, 1.1, 0.5),
    (0.1, 0.05, 0.05, 0.05, 0.05, 0.1, 0.3, 1, 4, 8, 9, 10, 10, 9, 9, 9, 9, 9, 7, 5, 3, 1, 0.3, 0.2),
    personal=0.7,
    holiday=0.7,
)
ROUND_THE_CLOCK = Rhythm((1, 1, 1, 1, 1, 0.8, 0.8), (2,) * 7 + (5,) * 13 + (3,) * 4, personal=2, holiday=0.9)
