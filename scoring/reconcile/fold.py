"""Kernels that sort records into events, and work out each event after each record.

Every choice between records is a maximum under a total order, so the order of arrival cannot matter.
"""

from typing import Any

import numpy as np

from scoring.clock import DAY, FOREVER, NEVER, SECOND
from scoring.compiled import kernel

REACH = 2 * DAY
"""An id that comes back further than this from its event names a new event."""

RUNNING, ENDED, ANSWERED = 0, 1, 2
UNNAMED, WHOLE = 0, 1
NEW, MERGED, DUPLICATE = 0, 1, 2

# Stored with each event: a change needs a migration.
PART = np.dtype(
    [
        ("pointer", "<i8"),
        ("time", "<i8"),
        ("talk_start", "<i8"),
        ("known", "<i8"),
        ("duration", "<f8"),
        ("money", "<f8"),
        ("fingerprint", "<u4"),
        ("leg", "<u4"),
        ("filled", "<u4"),
        ("preference", "u1"),
        ("status", "i1"),
        ("stage", "u1"),
        ("estimated", "?"),
        ("touched", "?"),
    ]
)

SUMMARY = np.dtype(
    [
        ("time", "i8"),
        ("ended", "i8"),
        ("known", "i8"),
        ("duration", "f8"),
        ("money", "f8"),
        ("status", "i1"),
        ("estimated", "?"),
        ("touched", "?"),
    ],
    align=True,
)

# The parts that hold a leg's latest totals and its latest price.
LEG = np.dtype([("latest", "i8"), ("priced", "i8")])

Part = Any


@kernel
def _or_zero(value: float) -> float:
    return 0.0 if np.isnan(value) else value


@kernel
def _end(part: Part) -> int:
    return part.talk_start + int(_or_zero(part.duration) * SECOND)


@kernel
def assign_events(key: np.ndarray, parts: np.ndarray, event: np.ndarray, stored: int) -> np.ndarray:
    """Fills in the event of each new part, which is -1 so far. Parts are in order of key, the stored ones first.

    A part within reach of several events makes them one. Returns the part at which each event was absorbed, or -1.
    """
    start = np.full(stored + len(parts), FOREVER)
    end = np.full(stored + len(parts), NEVER)
    absorbed_at = np.full(stored + len(parts), -1)
    candidates = np.empty(len(parts), np.int64)
    count, events = 0, stored
    for at in range(len(parts)):
        if at and key[at] != key[at - 1]:
            count = 0
        first, last = parts[at].time, _end(parts[at])
        if event[at] < 0:
            for other in candidates[:count]:
                if absorbed_at[other] >= 0 or max(start[other] - last, first - end[other]) > REACH:
                    continue
                if event[at] < 0:
                    event[at] = other
                else:
                    absorbed_at[other] = at
                    first, last = min(first, start[other]), max(last, end[other])
        if event[at] < 0:
            event[at], events = events, events + 1
        if start[event[at]] == FOREVER:
            candidates[count], count = event[at], count + 1
        start[event[at]], end[event[at]] = min(start[event[at]], first), max(end[event[at]], last)
    return absorbed_at


@kernel
def _progress(part: Part) -> tuple[int, int, float, float, int]:
    return part.stage, part.known, _or_zero(part.duration), abs(_or_zero(part.money)), part.fingerprint


@kernel
def _priority(part: Part) -> tuple[int, int, int, int]:
    return part.preference, part.time, part.known, part.fingerprint


@kernel
def _is_better_price(part: Part, other: Part) -> bool:
    if np.isnan(part.money) or np.isnan(other.money):
        return not np.isnan(part.money)
    return other.estimated if part.estimated != other.estimated else _progress(part) > _progress(other)


@kernel
def _place(part: Part) -> tuple[int, int, int]:
    return part.talk_start, part.leg, part.time


@kernel
def _update_legs(legs: np.ndarray, count: int, parts: np.ndarray, at: int) -> int:
    """Keeps the legs in order of their start. Returns how many there are now."""
    part = parts[at]
    index = 0
    while index < count:
        other = parts[legs[index].latest]
        if other.leg == part.leg and (part.leg != UNNAMED or other.time == part.time):
            break
        index += 1
    latest = priced = at
    if index == count:
        count += 1
    else:
        if _progress(part) < _progress(parts[legs[index].latest]):
            latest = legs[index].latest
        if not _is_better_price(part, parts[legs[index].priced]):
            priced = legs[index].priced
    while index and _place(parts[legs[index - 1].latest]) > _place(parts[latest]):
        legs[index], index = legs[index - 1], index - 1
    while index + 1 < count and _place(parts[legs[index + 1].latest]) < _place(parts[latest]):
        legs[index], index = legs[index + 1], index + 1
    legs[index].latest, legs[index].priced = latest, priced
    return count


@kernel
def _add_up(summary: Any, legs: np.ndarray, parts: np.ndarray) -> None:
    """Talk time is the union of the legs'. Their money adds, but unnamed legs that overlap tell of the same money."""
    summary.duration = summary.money = np.nan
    summary.estimated = False
    reached, overlapping = NEVER, 0.0
    for leg in legs:
        part, price = parts[leg.latest], parts[leg.priced]
        overlaps = part.talk_start < reached
        if not np.isnan(part.duration):
            counted = (min(reached, _end(part)) - part.talk_start) / SECOND if overlaps else 0.0
            summary.duration = _or_zero(summary.duration) + part.duration - counted
        overlapping = overlapping if overlaps and part.leg == UNNAMED else 0.0
        if not np.isnan(price.money):
            further = max(price.money - overlapping, 0.0) if overlapping else price.money
            summary.money = _or_zero(summary.money) + further
            summary.estimated |= price.estimated
            overlapping += further
        reached = max(reached, _end(part))
    summary.ended = reached


@kernel
def _status(legs: np.ndarray, parts: np.ndarray) -> int:
    best = parts[legs[0].latest]
    closed = NEVER
    for leg in legs:
        part = parts[leg.latest]
        if _progress(part) > _progress(best):
            best = part
        if part.stage != RUNNING and part.leg == UNNAMED:
            closed = max(closed, part.known)
    for leg in legs:
        part = parts[leg.latest]
        # A closing record whose start is a second off still closes an unnamed leg.
        if part.stage == RUNNING and (part.leg != UNNAMED or part.known > closed):
            return part.status
    return best.status


@kernel
def _repeats(parts: np.ndarray, first: int, at: int) -> bool:
    for earlier in range(first, at):
        if parts[earlier].fingerprint == parts[at].fingerprint and parts[earlier].known == parts[at].known:
            return True
    return False


@kernel
def fold(event: np.ndarray, parts: np.ndarray, fields: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For parts in order of event: each one's outcome, its event's summary after it, and where each field is from."""
    outcome = np.empty(len(parts), np.int8)
    summaries = np.empty(len(parts), SUMMARY)
    sources = np.empty((len(parts), fields), np.int32)
    legs = np.empty(len(parts), LEG)
    first = count = 0
    for at in range(len(parts)):
        part, summary = parts[at], summaries[at]
        if at == 0 or event[at] != event[at - 1]:
            outcome[at], first, count = NEW, at, 0
            summary.time, summary.known, summary.touched = part.time, part.known, part.touched
            for field in range(fields):
                sources[at, field] = at
        else:
            summaries[at] = summaries[at - 1]
            outcome[at] = DUPLICATE if _repeats(parts, first, at) else MERGED
            for field in range(fields):
                holder = sources[at, field] = sources[at - 1, field]
                if outcome[at] == MERGED and part.filled >> field & 1:  # noqa: SIM102
                    if not parts[holder].filled >> field & 1 or _priority(part) > _priority(parts[holder]):
                        sources[at, field] = at
        if outcome[at] != DUPLICATE:
            summary.time, summary.known = min(summary.time, part.time), max(summary.known, part.known)
            summary.touched |= part.touched
            count = _update_legs(legs, count, parts, at)
            _add_up(summary, legs[:count], parts)
            summary.status = _status(legs[:count], parts)
    return outcome, summaries, sources
