"""Settles local times in the hour that the autumn clock change repeats.

Each such time has two meanings. A file that is in order rules some out: after 01:50, a row at 01:10 must be the
second 01:10. Every order that fits the rows nearby is tried, and a time is settled only if they all agree.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from scoring.clock import DAY, MINUTE, NEVER
from scoring.read.values.cells import Cells
from scoring.read.values.times import Times

UNSETTLED = "happened twice when the clocks went back, and the file's order does not show which: export it in UTC"

_NEIGHBOURS = 50
_FEWEST_ROWS = 3
_RINGING = 3 * MINUTE
"""How far start plus talk time can fall short of a call's end."""


def settle_starts(cells: Cells, times: Times, lengths: np.ndarray, accounts: pa.Array) -> np.ndarray:
    is_usable = cells.causes.is_sound & (times.earlier != NEVER)
    is_open = is_usable & (times.earlier != times.later)
    if not is_open.any():
        return times.earlier
    settled = times.earlier.copy()
    for rows in _stretches(np.flatnonzero(is_usable), is_open, times, accounts):
        can_be = _possible(np.stack([times.earlier[rows], times.later[rows]]), lengths[rows])
        is_settled = is_open[rows] & (can_be[0] != can_be[1])
        settled[rows] = np.where(is_settled & can_be[1], times.later[rows], settled[rows])
        is_open[rows[is_settled]] = False
    cells.refuse(is_open, UNSETTLED)
    return settled


def settle_after(cells: Cells, times: Times, expected: np.ndarray) -> np.ndarray:
    """For an answer or a last touch, which comes at the `expected` time or later, and mostly just then."""
    is_open = times.earlier != times.later
    if not is_open.any():
        return times.earlier
    margin = (times.later - times.earlier) // 4
    is_later = times.earlier < expected - margin
    cells.refuse(is_open & (times.earlier > expected + margin), UNSETTLED)
    return np.where(is_later, times.later, times.earlier)


def _stretches(rows: np.ndarray, is_open: np.ndarray, times: Times, accounts: pa.Array) -> Iterator[np.ndarray]:
    """The rows around each clock change: the file's, then each account's, as reports are often grouped by it."""
    yield from _around(rows, is_open, times)
    codes = accounts.dictionary_encode().indices.fill_null(-1).to_numpy()
    rows = rows[np.isin(codes[rows], codes[is_open])]
    rows = rows[np.argsort(codes[rows], kind="stable")]
    for own in np.split(rows, np.flatnonzero(np.diff(codes[rows])) + 1):
        # A few rows scattered over a file are in order by chance too often to trust.
        if len(own) and own[-1] - own[0] < 2 * len(own):
            yield from _around(own, is_open, times)


def _around(rows: np.ndarray, is_open: np.ndarray, times: Times) -> Iterator[np.ndarray]:
    places = np.flatnonzero(is_open[rows])
    nights = np.abs(np.diff(times.earlier[rows[places]])) > DAY
    for night in np.split(places, np.flatnonzero(nights) + 1):
        if len(night) and len(rows) >= _FEWEST_ROWS:
            yield rows[max(0, night[0] - _NEIGHBOURS) : night[-1] + _NEIGHBOURS + 1]


def _possible(meanings: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """For both meanings of each row, whether any order allows it: by start or by end, oldest or newest first."""
    can_be = np.zeros(meanings.shape, np.bool_)
    for keys, slack in [(meanings, 0), *([(meanings + lengths, _RINGING)] if lengths.any() else [])]:
        can_be |= _possible_ascending(keys, slack)
        can_be |= _possible_ascending(keys[:, ::-1], slack)[:, ::-1]
    return can_be


def _possible_ascending(keys: np.ndarray, slack: int) -> np.ndarray:
    floors = _floors(keys, slack)
    ceilings = _floors(-keys[::-1, ::-1], slack)
    if floors is None or ceilings is None:
        return np.zeros(keys.shape, np.bool_)
    return (keys >= floors) & (keys <= -ceilings[::-1])


def _floors(keys: np.ndarray, slack: int) -> np.ndarray | None:
    """The least that each key can be, given the rows before it. None if the rows cannot be in this order."""
    floors, floor = [], NEVER
    for earlier, later in keys.T.tolist():
        if later < floor:
            return None
        floors.append(floor)
        floor = max(floor, (earlier if earlier >= floor else later) - slack)
    return np.array(floors)
