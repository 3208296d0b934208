"""Distinct accounts, counted in 64 bits. An account sets one bit, and a slow sweep clears each bit once a period."""

import numpy as np

from scoring.compiled import kernel_step
from scoring.population.layout import DAY

BITS = 64
ONE = np.uint64(1)
# Neighbouring bits of a skewed sketch must not be swept together.
STRIDE = 37
SKEW = 5.0
FAR_BEHIND = 2 * DAY
PATIENCE = 8


def _estimates(chances: np.ndarray) -> np.ndarray:
    """For each number of set bits, the count of accounts that is expected to set so many."""
    counts = np.append(0, np.geomspace(1, 1e7, 2000))
    expected = (1 - (1 - chances) ** counts[:, None]).sum(axis=1)
    return np.interp(np.minimum(np.arange(BITS + 1), BITS - 0.5), expected, counts).astype(np.float32)


_EVEN = _estimates(np.full(BITS, 1 / BITS))
_SKEWED = _estimates(-np.diff(np.append(np.exp(-np.arange(BITS) / SKEW), 0)))


@kernel_step
def even_bit(account: np.uint64) -> np.uint64:
    """Close for small counts, and full at about 300."""
    return ONE << (account >> np.uint64(58))


@kernel_step
def skewed_bit(account: np.uint64) -> np.uint64:
    """Within a third or so, up to a million."""
    uniform = ((account >> np.uint64(11)) + ONE) / 2.0**53
    return ONE << np.uint64(min(int(-np.log(uniform) * SKEW), BITS - 1) * STRIDE % BITS)


@kernel_step
def _set_bits(bits: np.uint64) -> int:
    bits -= (bits >> ONE) & np.uint64(0x5555555555555555)
    bits = (bits & np.uint64(0x3333333333333333)) + ((bits >> np.uint64(2)) & np.uint64(0x3333333333333333))
    bits = (bits + (bits >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int((bits * np.uint64(0x0101010101010101)) >> np.uint64(56))


@kernel_step
def even_count(bits: np.uint64) -> float:
    return _EVEN[_set_bits(bits)]


@kernel_step
def skewed_count(bits: np.uint64) -> float:
    return _SKEWED[_set_bits(bits)]


@kernel_step
def swept(bits: np.uint64, then: int, now: int, period: int) -> np.uint64:
    first, count = then * BITS // period, now * BITS // period - then * BITS // period
    if count <= 0 or count >= BITS:
        return bits if count <= 0 else np.uint64(0)
    run, shift = (ONE << np.uint64(count)) - ONE, np.uint64(first % BITS)
    return bits & ~(run << shift | (run >> ONE) >> (np.uint64(BITS - 1) - shift))


@kernel_step
def is_stray(state: np.void, now: int) -> bool:
    """An old event stays out of the windows. After a run of them the clock was wrong, or a history begins."""
    state["behind"] = state["behind"] + 1 if now < state["clock"] - FAR_BEHIND else 0
    return bool(0 < state["behind"] <= PATIENCE)
