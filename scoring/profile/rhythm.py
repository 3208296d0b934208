"""When in the week an account is busy: its usual count of events in each four-hour slot.

The slots are in UTC and each account learns its own, so no time zone is needed.
"""

from scoring.clock import DAY
from scoring.compiled import kernel
from scoring.profile.layout import BUCKET_WIDTH, DAY_WINDOW, SLOTS_A_DAY, SLOTS_A_WEEK
from scoring.profile.windows import Profile

SLOT = BUCKET_WIDTH[DAY_WINDOW]
RISE, FALL = 0.6, 0.15
QUIETEST_SHARE = 0.1
# Slots are noisy, so anything near the busiest counts as the busiest.
TOLERANCE = 1.5


@kernel
def _usual(profile: Profile, slot: int) -> float:
    return profile.rhythm[slot % SLOTS_A_WEEK]


@kernel
def _share(level: float, busiest: float) -> float:
    return min(1.0, max(QUIETEST_SHARE, TOLERANCE * level / busiest)) if busiest else 1.0


@kernel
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


@kernel
def count_event(profile: Profile) -> None:
    profile.rhythm_today[profile.clock // SLOT % SLOTS_A_DAY] += 1


@kernel
def accept_slot(profile: Profile) -> None:
    profile.rhythm[profile.clock // SLOT % SLOTS_A_WEEK] = profile.busiest_slot


@kernel
def learn_rhythm(profile: Profile, trust: float) -> None:
    first = profile.clock // DAY * SLOTS_A_DAY
    for slot in range(SLOTS_A_DAY):
        seen, usual = profile.rhythm_today[slot], _usual(profile, first + slot)
        rate = 1.0 if profile.history_days < 7 else RISE if seen > usual else FALL
        profile.rhythm[(first + slot) % SLOTS_A_WEEK] = usual + trust * rate * (seen - usual)
        profile.rhythm_today[slot] = 0
    profile.busiest_slot = profile.busiest_day = day = 0.0
    for slot in range(SLOTS_A_WEEK + SLOTS_A_DAY):
        day += _usual(profile, slot) - (_usual(profile, slot - SLOTS_A_DAY) if slot >= SLOTS_A_DAY else 0.0)
        profile.busiest_slot = max(profile.busiest_slot, _usual(profile, slot))
        profile.busiest_day = max(profile.busiest_day, day)
