"""Real number ranges and what they cost. A number is its E.164 digits as an integer; subscribers are made up."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scoring.simulate.draws import by_weight

LAST_EXTENSION = 9999
DOMESTIC_RATE = 0.015


class Range(NamedTuple):
    country: str
    prefix: int
    digits: int  # after the prefix
    rate: float  # dollars a minute
    # Relative shares of who calls it.
    business: float = 0
    family: float = 0
    fraud: float = 0


RANGES = (
    Range("CA", 14165, 6, 0.02, business=20, family=4),
    Range("MX", 52553, 7, 0.04, business=10, family=22),
    Range("GB", 44207, 7, 0.03, business=16, family=2),
    Range("GB", 44771, 7, 0.12, business=5, family=3, fraud=2),
    Range("FR", 33142, 6, 0.03, business=6, family=1),
    Range("DE", 49302, 7, 0.03, business=9, family=2),
    Range("IT", 39347, 7, 0.15, business=3, family=1, fraud=1),
    Range("ES", 34913, 6, 0.03, business=3, family=1),
    Range("NL", 31205, 6, 0.03, business=3, family=0.3),
    Range("DO", 18095, 6, 0.16, business=0.5, family=5, fraud=1),
    Range("JM", 18768, 6, 0.32, business=0.5, family=4, fraud=4),
    Range("IN", 9198, 8, 0.03, business=8, family=12),
    Range("JP", 8133, 7, 0.05, business=4, family=1),
    Range("PH", 63917, 7, 0.2, business=2, family=8, fraud=1),
    Range("BR", 551199, 7, 0.12, business=3, family=2),
    Range("CN", 86138, 8, 0.04, business=7, family=6),
    Range("VN", 8491, 7, 0.12, business=1, family=4),
    Range("TR", 90532, 7, 0.25, business=1, family=1, fraud=1),
    Range("NG", 234803, 7, 0.22, business=0.7, family=4, fraud=2),
    Range("RO", 40722, 6, 0.1, business=0.5, family=1, fraud=1),
    Range("RU", 7916, 7, 0.3, business=0.5, family=1, fraud=2),
    Range("CU", 535, 7, 0.95, business=0.1, family=7, fraud=9),
    Range("SO", 25261, 7, 0.8, business=0.1, family=5, fraud=9),
    Range("HT", 50937, 6, 0.45, family=4, fraud=3),
    Range("LR", 23177, 7, 0.7, business=0.1, family=1.5, fraud=5),
    Range("SL", 23276, 6, 0.75, family=1, fraud=5),
    Range("GN", 22462, 7, 0.7, business=0.1, family=1, fraud=5),
    Range("GM", 2207, 6, 0.85, family=1, fraud=4),
    Range("MR", 22236, 6, 0.9, family=0.3, fraud=4),
    Range("TN", 21620, 6, 1.1, business=0.3, family=0.5, fraud=5),
    Range("GD", 147340, 5, 0.35, family=0.5, fraud=3),
    Range("KH", 85512, 6, 0.15, business=0.2, family=1, fraud=1),
    Range("LV", 37122, 6, 0.6, business=0.4, family=0.2, fraud=6),
    Range("LT", 37061, 6, 0.4, business=0.4, family=0.3, fraud=3),
    Range("AL", 355672, 6, 0.55, business=0.1, family=0.7, fraud=3),
    Range("BA", 38761, 6, 0.5, business=0.1, family=1, fraud=3),
    Range("MV", 96077, 5, 1.3, business=0.1, fraud=3),
    Range("PG", 67571, 6, 1.4, business=0.05, fraud=2),
    Range("", 88163, 7, 5.5, business=0.05, fraud=3),  # Iridium
    Range("", 87077, 7, 6.5, business=0.05, fraud=2),  # Inmarsat
)
# Rural exchanges with high access charges, where free conference bridges live too, and pay-per-call.
RURAL = tuple(Range("US", prefix, 4, 0.09) for prefix in (1712432, 1605475, 1641715, 1218339, 1712775, 1605562))
PREMIUM = (Range("US", 19002, 6, 1.99), Range("US", 19007, 6, 2.99))
TOLL_FREE = tuple(Range("US", prefix, 6, 0) for prefix in (18002, 18004, 18883, 18775, 18666, 18557))

# A row for each time zone.
AREA_CODES = np.array(
    [
        (212, 305, 404, 617, 215, 704),
        (312, 214, 713, 612, 615, 504),
        (303, 602, 801, 505, 720, 208),
        (213, 415, 206, 503, 619, 702),
        (808,) * 6,
    ]
)


def within(ranges: tuple[Range, ...], which: ArrayLike, uniform: ArrayLike) -> np.ndarray:
    prefix, width = np.array([(each.prefix, 10**each.digits) for each in ranges])[np.asarray(which)].T
    return prefix * width + (np.asarray(uniform) * width).astype(np.int64)


def any_of(ranges: tuple[Range, ...], uniform: np.ndarray) -> np.ndarray:
    which, rest = np.divmod(uniform * len(ranges), 1)
    return within(ranges, which.astype(np.int64), rest)


def abroad(callers: str, country: ArrayLike, subscriber: ArrayLike) -> np.ndarray:
    """A foreign number of the sort that `business`, `family` or `fraud` calls, from two uniform draws."""
    return within(RANGES, by_weight([getattr(each, callers) for each in RANGES], country), subscriber)


def domestic(zone: ArrayLike, uniform: np.ndarray) -> np.ndarray:
    area, rest = np.divmod(uniform * AREA_CODES.shape[1], 1)
    local = 2_000_000 + (rest * 8_000_000).astype(np.int64)
    local += (local // 10_000 % 100 == 11) * 10_000  # 411, 911 and the like are not exchanges
    return (1000 + AREA_CODES[np.asarray(zone), area.astype(np.int64)]) * 10_000_000 + local


def nationwide(uniform: np.ndarray) -> np.ndarray:
    zone, rest = np.divmod(uniform * (len(AREA_CODES) - 1), 1)
    return domestic(zone.astype(np.int64), rest)


def rate(number: np.ndarray) -> np.ndarray:
    """Dollars a minute."""
    priced = (*RANGES, *RURAL, *PREMIUM, *TOLL_FREE)
    first, last, rates = np.array(
        sorted((each.prefix * 10**each.digits, (each.prefix + 1) * 10**each.digits, each.rate) for each in priced)
    ).T
    index = np.searchsorted(first, number, side="right") - 1
    listed = (index >= 0) & (number < last[index])
    return np.where(listed, rates[index], DOMESTIC_RATE * (number > LAST_EXTENSION))
