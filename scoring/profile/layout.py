"""The bytes of a profile, and of what kernels are told about a stream's metrics."""

from functools import cache

import numpy as np

from scoring.clock import DAY, HOUR, MINUTE, NEVER
from scoring.streams import Kind, Stream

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
MOST_METRICS = 10
MOST_REMEMBERED = 88

PROFILE = np.dtype(
    [
        ("format", "<u2"),
        ("history_days", "<u2"),
        ("currency", "<u4"),
        ("clock", "<i8"),
        ("known", "<i8"),
        ("typical_charge", "<f4"),
        ("busiest_slot", "<f4"),
        ("busiest_day", "<f4"),
        ("buckets", "<f4", (sum(BUCKET_COUNT), MOST_METRICS)),
        ("baseline", "<f4", (len(WINDOWS), MOST_METRICS)),
        ("high_today", "<f4", (len(WINDOWS), MOST_METRICS)),
        ("rhythm", "<f4", (SLOTS_A_WEEK,)),
        ("rhythm_today", "<f4", (SLOTS_A_DAY,)),
        ("remembered", "<u2", (MOST_REMEMBERED,)),
    ],
    align=True,
)

METRIC = np.dtype(
    [
        ("floors", "f4", (len(WINDOWS),)),
        ("newcomer_share", "f4"),
        ("memory_start", "i4"),
        ("memory_end", "i4"),
        ("accrues", "?"),
        ("is_money", "?"),
    ],
    align=True,
)


def blank_profiles(count: int) -> np.ndarray:
    profiles = np.zeros(count, PROFILE)
    profiles["format"] = FORMAT
    profiles["clock"] = profiles["known"] = NEVER
    return profiles


@cache
def metric_table(stream: Stream) -> np.ndarray:
    ends = np.cumsum([metric.memory for metric in stream.metrics])
    if len(stream.metrics) > MOST_METRICS or ends[-1] > MOST_REMEMBERED:
        raise ValueError(f"The metrics of {stream.name} do not fit in profile format {FORMAT}.")
    rows = [
        (each.floors, each.newcomer_share, end - each.memory, end, bool(each.sums), stream.unit(each) is Kind.MONEY)
        for each, end in zip(stream.metrics, ends, strict=True)
    ]
    return np.array(rows, METRIC)


def pack_currency(currency: str) -> int:
    return int.from_bytes(currency.encode()[:4], "little")


def unpack_currency(packed: int) -> str:
    return int(packed).to_bytes(4, "little").rstrip(b"\0").decode(errors="ignore")
