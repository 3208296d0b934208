"""The bytes of a profile."""

import numpy as np

from scoring.clock import DAY, HOUR, MINUTE, NEVER

FORMAT = 1

WINDOWS = ("hour", "day", "week")
HOUR_WINDOW, DAY_WINDOW, WEEK_WINDOW = range(3)
# A window is a ring of buckets: the current one and those just before it.
BUCKET_WIDTH = (15 * MINUTE, 4 * HOUR, DAY)
BUCKET_COUNT = (4, 6, 7)
FIRST_BUCKET = (0, 4, 10)

SLOTS_A_DAY = BUCKET_COUNT[DAY_WINDOW]
SLOTS_A_WEEK = 7 * SLOTS_A_DAY

# One layout for every stream, so that each kernel is compiled once.
MOST_METRICS = 12
MOST_REMEMBERED = 100
MOST_HABITS = 10
SIGNATURE_BYTES = 64
PACES = 2
QUANTILES = (0.5, 0.95)

MARK_BITS, FAMILIAR, ESTABLISHED = 0x3FFF, 0x8000, 0x4000
"""A remembered value is a short hash and two bits: the account has accepted it, and an ordinary day has ended since."""

PROFILE = np.dtype(
    [
        ("format", "<u2"),
        ("history_days", "<u2"),
        ("currency", "<u4"),
        ("clock", "<i8"),
        ("known", "<i8"),
        ("busy_since", "<i8"),
        ("busy_until", "<i8"),
        ("run_began", "<i8"),
        ("new_today", "<u4", (8,)),
        ("typical_charge", "<f4"),
        ("busiest_slot", "<f4"),
        ("busiest_day", "<f4"),
        ("first_month_day", "<f4"),
        ("events", "<f4"),
        ("weekly_events", "<f4"),
        ("overlap", "<f4"),
        ("past_record", "<f4"),
        ("streak", "<f4"),
        ("lately", "<f4"),
        ("lately_vouched", "<f4"),
        ("evidence", "<f4", (PACES,)),
        ("quantiles", "<f4", (len(QUANTILES),)),
        ("densities", "<f4", (len(QUANTILES),)),
        ("sizes", "<f4"),
        ("mean_size", "<f4"),
        ("oversize", "<f4"),
        ("size_run", "<f4"),
        ("buckets", "<f4", (sum(BUCKET_COUNT), MOST_METRICS)),
        ("baseline", "<f4", (len(WINDOWS), MOST_METRICS)),
        ("high_today", "<f4", (len(WINDOWS), MOST_METRICS)),
        ("record", "<f4", (MOST_METRICS,)),
        ("rhythm", "<f4", (SLOTS_A_WEEK,)),
        ("rhythm_today", "<f4", (SLOTS_A_DAY,)),
        ("remembered", "<u2", (MOST_REMEMBERED,)),
        ("habits", "<u2", (MOST_HABITS,)),
        ("signature", "u1", (SIGNATURE_BYTES,)),
    ],
    align=True,
)


def blank_profiles(count: int) -> np.ndarray:
    profiles = np.zeros(count, PROFILE)
    profiles["format"] = FORMAT
    profiles["clock"] = profiles["known"] = profiles["busy_since"] = profiles["busy_until"] = NEVER
    return profiles


def pack_currency(currency: str) -> int:
    return int.from_bytes(currency.encode()[:4], "little")


def unpack_currency(packed: int) -> str:
    return int(packed).to_bytes(4, "little").rstrip(b"\0").decode(errors="ignore")
