"""When in the week an account is busy: its mean count of events in each four-hour slot.

Every slot that passes is counted, with or without events, so the estimate leans toward no day. A moving average
over events would lean toward today. The slots are in UTC and each account learns its own, so no zone is needed.
"""

from scoring.clock import DAY
from scoring.compiled import kernel_step
from scoring.profile.layout import BUCKET_WIDTH, DAY_WINDOW, SLOTS_A_DAY, SLOTS_A_WEEK
from scoring.profile.windows import Profile

SLOT = BUCKET_WIDTH[DAY_WINDOW]
WEEKS_REMEMBERED = 6
QUIETEST_SHARE = 0.15
# Slots are noisy, so anything near the busiest counts as the busiest.
TOLERANCE = 1.5
NEWCOMERS_PACE = 4.0
PRIOR_DAILY_EVENTS, PRIOR_DAYS = 5.0, 0.5


@kernel_step
def _usual(profile: Profile, slot: int) -> float:
    return profile.rhythm[slot % SLOTS_A_WEEK]


@kernel_step
def _share(level: float, busiest: float) -> float:
    return min(1.0, max(QUIETEST_SHARE, TOLERANCE * level / busiest)) if busiest else 1.0


@kernel_step
def usual_shares(profile: Profile) -> tuple[float, float, float]:
    """How busy the current hour, day and week usually are, beside the account's busiest."""
    if profile.history_days < 7:
        return 1.0, 1.0, 1.0
    slot = profile.clock // SLOT
    hour = max(_usual(profile, slot), _usual(profile, slot - 1) / 2, _usual(profile, slot + 1) / 2)
    day = 0.0
    for back in range(SLOTS_A_DAY):
        day += _usual(profile, slot - back)
    return _share(hour, profile.busiest_slot), _share(day, profile.busiest_day), 1.0


@kernel_step
def daily_rates(profile: Profile) -> tuple[float, float]:
    """Events a day, at this time of week and over all. A thin slot borrows from the same hours of other days."""
    days = min(profile.history_days, 7 * WEEKS_REMEMBERED)
    weeks, slot = max(days / 7, 1.0), profile.clock // SLOT
    overall = (profile.weekly_events * weeks + PRIOR_DAILY_EVENTS * PRIOR_DAYS) / (days + PRIOR_DAYS) / SLOTS_A_DAY
    same_hours = 0.0
    for day in range(7):
        same_hours += _usual(profile, slot + day * SLOTS_A_DAY) * weeks
    pooled = (same_hours + 2) / (days + 2 / overall)
    own = (_usual(profile, slot) * weeks + 1) / (weeks + 1 / pooled) if days >= 7 else max(pooled, overall)
    # Sheer volume says nothing about a stranger, so until a week has been seen its pace so far is its usual one.
    so_far = 0.0
    for today in range(SLOTS_A_DAY if days < 7 else 0):
        so_far += profile.rhythm_today[today] * NEWCOMERS_PACE
    return max(own * SLOTS_A_DAY, so_far), max(overall * SLOTS_A_DAY, so_far)


@kernel_step
def count_event(profile: Profile, trust: float) -> None:
    profile.rhythm_today[profile.clock // SLOT % SLOTS_A_DAY] += trust


@kernel_step
def accept_slot(profile: Profile) -> None:
    profile.rhythm[profile.clock // SLOT % SLOTS_A_WEEK] = profile.busiest_slot


@kernel_step
def learn_rhythm(profile: Profile, trust: float, days: int) -> None:
    """Learns the day that has ended, and the idle ones after it: `days` in all."""
    for day in range(min(max(days, 1), 7 * WEEKS_REMEMBERED)):
        rate = (trust if day == 0 else 1.0) / min((profile.history_days + day) // 7 + 1, WEEKS_REMEMBERED)
        for slot in range(SLOTS_A_DAY):
            at = ((profile.clock // DAY + day) * SLOTS_A_DAY + slot) % SLOTS_A_WEEK
            profile.rhythm[at] += rate * (profile.rhythm_today[slot] - profile.rhythm[at])
            profile.rhythm_today[slot] = 0
    busiest_slot = busiest_day = week = recent = 0.0
    for slot in range(SLOTS_A_DAY):
        recent += profile.rhythm[SLOTS_A_WEEK - 1 - slot]
    for slot in range(SLOTS_A_WEEK):
        recent += profile.rhythm[slot] - profile.rhythm[slot - SLOTS_A_DAY]
        week += profile.rhythm[slot]
        busiest_slot, busiest_day = max(busiest_slot, profile.rhythm[slot]), max(busiest_day, recent)
    profile.busiest_slot, profile.busiest_day, profile.weekly_events = busiest_slot, busiest_day, week
