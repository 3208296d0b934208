"""Whether a feed's silence is unusual for it. Times are whole hours since 1970."""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

DAY, WEEK = 24, 168
REMEMBERED = 3 * WEEK
FEWEST_REMEMBERED = 3
MISSED_HOURS = 3
LONG_WEEKEND = 4 * DAY


def hour_of(time: datetime) -> int:
    return int(time.timestamp()) // 3600


def remember(hours: Sequence[int], hour: int) -> list[int]:
    """A monthly file has no rhythm within three weeks, so the last few deliveries stay however old they are."""
    known = sorted({*hours, hour})
    return [each for each in known if each > hour - REMEMBERED or each in known[-FEWEST_REMEMBERED:]]


def is_unusual(hours: Sequence[int], now: int) -> bool:
    if len(hours) < FEWEST_REMEMBERED:
        return False
    return now - hours[-1] > _longest_to_expect(hours) or _missed(hours, now) >= MISSED_HOURS


def _longest_to_expect(hours: Sequence[int]) -> int:
    pause, age = max(later - earlier for earlier, later in pairwise(hours)), hours[-1] - hours[0]
    never_sleeps = age >= DAY and pause <= MISSED_HOURS
    # Until it has been through a week, a feed that rests at night may rest at the weekend too.
    return max(2 * pause, MISSED_HOURS if never_sleeps or age >= WEEK else LONG_WEEKEND)


def _missed(hours: Sequence[int], now: int) -> int:
    """The silent hours that were busy in each of the last two weeks, or in the only one so far."""
    busy, missed = set(hours), 0
    for hour in range(hours[-1] + 1, min(now, hours[-1] + WEEK)):
        before = [hour - weeks * WEEK for weeks in (1, 2) if hour - weeks * WEEK >= hours[0]]
        missed += bool(before) and busy.issuperset(before)
    return missed
