"""A lasting change: days in a row on which some metric is well past the account's own record."""

import numpy as np

from scoring.clock import DAY
from scoring.compiled import kernel_step
from scoring.profile.layout import BUCKET_COUNT, DAY_WINDOW, FIRST_BUCKET, WEEK_WINDOW
from scoring.profile.windows import Profile

LEARNING_DAYS = 14
RECORD_KEPT, RECORD_GROWTH, GROWTH_IN_A_STREAK = 0.997, 1.15, 1.05
FLOOR_SHARE = 0.25
# One long call or large payment can multiply a sum, but not a count.
MOST_OF_A_SIZE, MOST_OF_A_SUM, MOST_OF_A_COUNT = 1.2, 3.0, 6.0
ORDINARY_DOUBLINGS, KEPT_A_QUIET_DAY, LONGEST_STREAK = 0.4, 0.4, 12.0


@kernel_step
def today_of(profile: Profile, metric: int) -> float:
    return profile.buckets[FIRST_BUCKET[WEEK_WINDOW] + profile.clock // DAY % BUCKET_COUNT[WEEK_WINDOW], metric]


@kernel_step
def record_of(profile: Profile, metrics: np.ndarray, metric: int) -> float:
    unit = profile.typical_charge if metrics[metric].is_money else 1.0
    return max(
        profile.record[metric],
        FLOOR_SHARE * metrics[metric].floors[DAY_WINDOW] * unit,
        1.0 * (not metrics[metric].accrues),
    )


@kernel_step
def furthest_past_record(
    profile: Profile, metrics: np.ndarray, added: np.ndarray, movement: float
) -> tuple[float, int]:
    """Today's most doublings among the metrics that an event has `added` to, and the metric that has them."""
    most, which = 0.0, 0
    for metric in range(len(metrics) if profile.history_days >= LEARNING_DAYS else 0):
        today = today_of(profile, metric)
        record = (
            record_of(profile, metrics, metric) * movement if added[metric] and today > profile.record[metric] else 0.0
        )
        if today > record > 0:
            doublings = min(np.log2(today / record), MOST_OF_A_SUM if metrics[metric].accrues else MOST_OF_A_COUNT)
            if doublings * metrics[metric].lasting > most:
                most, which = doublings * metrics[metric].lasting, metric
    return most, which


@kernel_step
def close_streak(profile: Profile, metrics: np.ndarray, trust: float, days: int) -> None:
    """At the end of a day, `days` before the next event. A record rises slowly, so that a change shows for a while."""
    excess = profile.past_record - ORDINARY_DOUBLINGS
    profile.streak = min(profile.streak + excess, LONGEST_STREAK) if excess > 0 else profile.streak * KEPT_A_QUIET_DAY
    profile.streak *= KEPT_A_QUIET_DAY ** ((days - 1) / 2)
    profile.past_record, growth = 0, GROWTH_IN_A_STREAK if 1 < profile.streak < LONGEST_STREAK else RECORD_GROWTH
    for metric in range(len(metrics)):
        seen = trust * profile.high_today[DAY_WINDOW, metric]
        if profile.history_days >= LEARNING_DAYS:
            seen = min(seen, record_of(profile, metrics, metric) * growth)
        profile.record[metric] = max(profile.record[metric] * RECORD_KEPT, seen)


@kernel_step
def extend_size_run(profile: Profile, over_high: float, legit: bool) -> float:
    """A cumulative sum of doublings over the account's usual high size. It is 0 for an event that is not over it.

    An account with few events a day has daily sums too uneven to show that each event has grown.
    """
    step = min(max(over_high / np.log(2), -MOST_OF_A_SIZE), MOST_OF_A_SIZE)
    profile.size_run = 0 if legit else min(max(profile.size_run + step, 0.0), LONGEST_STREAK)
    return profile.size_run if step > 0 else 0.0
