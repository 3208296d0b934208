"""An account's usual high for each metric and window, learned at the end of each day on which it was active."""

import numpy as np

from scoring.clock import DAY
from scoring.compiled import kernel_step
from scoring.profile.layout import DAY_WINDOW, WEEK_WINDOW, WINDOWS
from scoring.profile.rhythm import learn_rhythm
from scoring.profile.shift import close_streak
from scoring.profile.windows import Profile

SETTLED_DAYS = 7
# Rising faster than it falls, a baseline settles near the account's busier days: a weekly habit stays normal.
RISE, FALL = 0.5, 0.03
LARGEST_STEP = 3.0
FIRST_MONTH = 30
SURPRISE_THAT_HALVES_TRUST = 5.0
# A longer silence is more likely a wrong date than experience.
LONGEST_COUNTED_GAP = 180


@kernel_step
def confidence(history_days: int, newcomer_share: float) -> float:
    """The part of a metric's weight that this much history supports."""
    return newcomer_share + (1 - newcomer_share) * min(1.0, history_days / SETTLED_DAYS) ** 2


@kernel_step
def unit_of(metric: Profile, typical_charge: float) -> float:
    """Money is measured in typical charges, so that floors fit any currency and tariff."""
    return typical_charge if metric.is_money else 1.0


@kernel_step
def _limit(profile: Profile, metrics: np.ndarray, window: int, metric: int) -> float:
    floor = metrics[metric].floors[window] * unit_of(metrics[metric], profile.typical_charge)
    return max(baseline_of(profile, window, metric), floor)


@kernel_step
def baseline_of(profile: Profile, window: int, metric: int) -> float:
    if window == WEEK_WINDOW and profile.history_days <= SETTLED_DAYS:
        # No whole week has been seen yet.
        return max(profile.baseline[window, metric], np.float32(7) * profile.baseline[DAY_WINDOW, metric])
    return profile.baseline[window, metric]


@kernel_step
def _surprise(profile: Profile, metrics: np.ndarray) -> float:
    """The day's doublings over baseline, summed over the metrics."""
    total = 0.0
    for metric in range(len(metrics)):
        ratio = 1.0
        for window in range(len(WINDOWS)):
            usual = _limit(profile, metrics, window, metric)
            if usual > 0:
                ratio = max(ratio, profile.high_today[window, metric] / usual)
        if ratio > 1:
            total += np.log2(ratio) * confidence(profile.history_days, metrics[metric].newcomer_share)
    return total


@kernel_step
def close_day(profile: Profile, metrics: np.ndarray, now: int) -> float:
    """Returns the trust in the day. A surprising day teaches little, so an attack does not become normal."""
    trust = 1 / (1 + (_surprise(profile, metrics) / SURPRISE_THAT_HALVES_TRUST) ** 4)
    close_streak(profile, metrics, trust, now // DAY - profile.clock // DAY)
    for metric in range(len(metrics)):
        sure = confidence(profile.history_days, metrics[metric].newcomer_share)
        rise = 1.0 if profile.history_days < SETTLED_DAYS else RISE
        for window in range(len(WINDOWS)):
            usual, seen = profile.baseline[window, metric], profile.high_today[window, metric]
            if sure > 0:
                seen = min(seen, _limit(profile, metrics, window, metric) * LARGEST_STEP / sure**2)
            profile.baseline[window, metric] += trust * (rise if seen > usual else FALL) * (seen - usual)
            profile.high_today[window, metric] = 0
    gap = now // DAY - profile.clock // DAY
    gap = gap if gap <= LONGEST_COUNTED_GAP else 0
    learn_rhythm(profile, trust, gap)
    if profile.history_days < FIRST_MONTH:
        profile.first_month_day = profile.busiest_day
    profile.history_days = min(profile.history_days + gap, 60_000)
    return trust
