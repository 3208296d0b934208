"""One byte a histogram bin: a count on a logarithmic scale, rounded at random so that small updates are unbiased."""

import numpy as np

from scoring.compiled import kernel_step
from scoring.hashing import scramble

COUNTS = (0.25 * np.expm1(np.arange(256) / 19)).astype(np.float32)
"""What each byte stands for. A step is about 5%."""


@kernel_step
def draw(key: int, purpose: int) -> float:
    """From a hash of the event, so that a replay is exact."""
    return (scramble(np.uint64(key) + np.uint64(purpose)) >> np.uint64(11)) / 2.0**53


@kernel_step
def rounded(byte: int, count: float, uniform: float) -> int:
    """The byte for a count that is near that of `byte`."""
    at = int(byte)
    while at > 0 and COUNTS[at] > count:
        at -= 1
    while at < len(COUNTS) - 1 and COUNTS[at + 1] <= count:
        at += 1
    if at < len(COUNTS) - 1 and COUNTS[at] + uniform * (COUNTS[at + 1] - COUNTS[at]) < count:
        return at + 1
    return at
