"""How far a whole segment is above its usual level for the time of week, as on a holiday."""

import numpy as np

from scoring.compiled import kernel_step
from scoring.population.layout import DAY, HOUR, HOURS_A_WEEK
from scoring.population.links import Slot
from scoring.population.sketches import even_count, is_stray, swept

FADES_IN = 10 * HOUR
FULL_WEIGHT_EVENTS = 20
"""Past this many recent events, an account's events weigh ever less, so that no attack moves its segment."""
FEWEST_ACCOUNTS = 8
LARGEST = 5.0
LEARNING = 0.3


@kernel_step
def weigh(account: Slot, now: int) -> float:
    fade = np.exp(min(account.clock - now, 0) / FADES_IN)
    account.clock, account.events = now, account.events * fade + 1
    weight = min(1.0, FULL_WEIGHT_EVENTS / account.events) ** 2
    account.weight = account.weight * fade + weight
    return weight


@kernel_step
def count_in_segment(segment: Slot, now: int, bit: np.uint64, weight: float) -> None:
    if is_stray(segment, now):
        return
    if segment.behind or now > segment.clock + 7 * DAY:
        segment.clock, segment.behind, segment.level, segment.hours = now, 0, 0, 0
    for hour in range(segment.clock // HOUR + 1, now // HOUR + 1):
        level, usual = (
            segment.level * np.exp((segment.clock - hour * HOUR) / FADES_IN),
            segment.usual[hour % HOURS_A_WEEK],
        )
        segment.hours += 1
        # The level takes a day to build up, and one holiday must not raise the next week's.
        is_first = segment.hours <= HOURS_A_WEEK + 24
        segment.usual[hour % HOURS_A_WEEK] = (
            level if is_first else usual + LEARNING * (min(level, 2 * usual + 1) - usual)
        )
    if now > segment.clock:
        segment.level *= np.exp((segment.clock - now) / FADES_IN)
        segment.accounts, segment.clock = swept(segment.accounts, segment.clock, now, 2 * DAY), now
    segment.level += weight
    segment.accounts |= bit


@kernel_step
def movement_of(segment: Slot, now: int, own_weight: float) -> float:
    """At least 1. The account's own events are left out."""
    if segment.hours < HOURS_A_WEEK + 24 or abs(now - segment.clock) > DAY:
        return 1.0
    if even_count(segment.accounts) < FEWEST_ACCOUNTS:
        return 1.0
    # The coming hour's entry is still last week's.
    usual = max(segment.usual[now // HOUR % HOURS_A_WEEK], segment.usual[(now // HOUR + 1) % HOURS_A_WEEK])
    return min(max((segment.level - own_weight) / (usual + 2 * np.sqrt(usual) + 2), 1.0), LARGEST)
