"""The country and type of E.164 numbers, worked out once for each range and length.

The numbering plans are libphonenumber's. Its own parser takes some 50 µs a number, so its patterns are applied here
to one number of each range instead, and the answer is remembered.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
import phonenumbers
import pyarrow as pa
import pyarrow.compute as pc
from phonenumbers import PhoneMetadata

from scoring.texts import distinct

LONGEST = 15
POWERS = 10 ** np.arange(LONGEST + 1, dtype=np.int64)
RANGE_DIGITS = 6
MAINLAND_RANGE_DIGITS = 4
"""The US and Canada allocate whole area codes, so fewer digits tell their ranges apart."""
REMEMBERED = 500_000

# libphonenumber's name for each type and ours, in its order of precedence.
TYPES = {
    "premium_rate": "premium",
    "toll_free": "toll_free",
    "shared_cost": "shared_cost",
    "voip": "voip",
    "personal_number": "personal",
    "pager": "pager",
    "uan": "corporate",
    "voicemail": "voicemail",
    "fixed_line": "fixed",
    "mobile": "mobile",
}
SATELLITE = ("870", "881", "88213", "88216")
# Blocks set aside for premium services. The plans list only the parts in use, and fraud likes the other parts.
PREMIUM_BLOCKS = ("1900", "3190", "3290", "3389", "3989", "4190", "449", "49900", "61190", "979")


class Range(NamedTuple):
    code: int
    """The calling code, or 0 where none is assigned."""
    country: str | None
    type: str
    allocated: bool


@dataclass(frozen=True)
class CallingCodes:
    """Arrays indexed by a number's first four digits."""

    code_length: np.ndarray
    range_length: np.ndarray
    possible: np.ndarray
    """A column for each length of the whole number."""
    drops_zero: np.ndarray
    """True where the digit after the code is a trunk prefix, as in +44 (0)20."""


_ranges: dict[int, Range] = {}


def ranges_of(digits: pa.Array) -> tuple[list[Range], pa.Array]:
    """For numbers of 7 to 15 digits with no plus: their distinct ranges, and each one's place among them."""
    padded, lengths = left_aligned(digits)
    range_lengths = np.minimum(calling_codes().range_length[first_four(padded)], lengths)
    keys = padded // POWERS[LONGEST - range_lengths] * 100 + lengths
    keys, places = distinct(pa.array(keys, mask=digits.is_null().to_numpy(zero_copy_only=False)))
    if len(_ranges) > REMEMBERED:
        _ranges.clear()
    found = [_ranges.get(key) or _learn(key) for key in keys.to_numpy().tolist()]
    # Many ranges give the same few answers, so what callers do for each answer costs next to nothing.
    answers = {answer: place for place, answer in enumerate(dict.fromkeys(found))}
    return list(answers), pa.array([answers[each] for each in found], pa.int32()).take(places)


def left_aligned(digits: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Digits as integers filled to 15 places with zeros, so that a prefix is an interval; and their lengths."""
    digits = digits.fill_null("0")
    lengths = pc.binary_length(digits).to_numpy()
    return digits.cast(pa.int64()).to_numpy() * POWERS[LONGEST - lengths], lengths


def first_four(padded: np.ndarray) -> np.ndarray:
    return padded // POWERS[LONGEST - 4]


@cache
def calling_codes() -> CallingCodes:
    codes = CallingCodes(
        code_length=np.zeros(10_000, np.int32),
        range_length=np.full(10_000, 3, np.int32),
        possible=np.zeros((10_000, LONGEST + 1), bool),
        drops_zero=np.zeros(10_000, bool),
    )
    for code in phonenumbers.COUNTRY_CODE_TO_REGION_CODE:
        plan, size = _plans(code)[0], len(str(code))
        width = 10 ** (4 - size)
        block = slice(code * width, (code + 1) * width)
        codes.code_length[block] = size
        codes.range_length[block] = size + RANGE_DIGITS
        codes.possible[block, [size + each for each in national_lengths(plan) if size + each <= LONGEST]] = True
        codes.drops_zero[block.start : block.start + width // 10] = plan.national_prefix == "0"
    islands = re.compile("|".join(plan.leading_digits for plan in _plans(1) if plan.leading_digits))
    mainland = [1000 + area for area in range(1000) if not islands.match(f"{area:03}")]
    codes.range_length[mainland] = 1 + MAINLAND_RANGE_DIGITS
    return codes


def national_lengths(plan: PhoneMetadata) -> tuple[int, ...]:
    return tuple(plan.general_desc.possible_length) if plan.general_desc else ()


def _learn(key: int) -> Range:
    prefix, length = divmod(key, 100)
    answer = _ranges[key] = _look_up(str(prefix).ljust(length, "2"))
    return answer


def _look_up(digits: str) -> Range:
    size = int(calling_codes().code_length[int(digits[:4])])
    if not size:
        return _shared(0, None, "unknown", False)
    code, national = int(digits[:size]), digits[size:]
    plan, kind = _owner(code, national)
    allocated = kind is not None
    if digits.startswith(SATELLITE):
        kind = "satellite"
    elif not allocated and (digits.startswith(PREMIUM_BLOCKS) or _premium_with_extra_digits(plan, national)):
        kind = "premium"
    country = f"+{code}" if plan.id == phonenumbers.REGION_CODE_FOR_NON_GEO_ENTITY else plan.id
    return _shared(code, country, kind or "unknown", allocated)


_shared = cache(Range)


def _owner(code: int, national: str) -> tuple[PhoneMetadata, str | None]:
    """Which of the countries that share a calling code the number is in, and its type there."""
    plans = _plans(code)
    for plan in plans:
        if plan.leading_digits and not _compiled(plan.leading_digits).match(national):
            continue
        kind = _type(plan, national)
        if kind or plan.leading_digits:
            return plan, kind
    return plans[0], None


def _type(plan: PhoneMetadata, national: str) -> str | None:
    any_type, mobile = _patterns(plan.country_code, plan.id)
    match = any_type.fullmatch(national)
    kind = match.lastgroup if match else None
    return "fixed_or_mobile" if kind == "fixed" and mobile and mobile.fullmatch(national) else kind


def _premium_with_extra_digits(plan: PhoneMetadata, national: str) -> bool:
    """Networks ignore digits after a complete number, so adding some is a way past a list of barred numbers."""
    lengths = plan.premium_rate.possible_length if plan.premium_rate else ()
    overlong = len(national) > max(national_lengths(plan))
    return overlong and any(_type(plan, national[:length]) == "premium" for length in lengths)


@cache
def _plans(code: int) -> list[PhoneMetadata]:
    """The main country first."""
    regions = phonenumbers.COUNTRY_CODE_TO_REGION_CODE[code]
    return [plan for each in regions if (plan := PhoneMetadata.metadata_for_region_or_calling_code(code, each))]


@cache
def _patterns(code: int, region: str) -> tuple[re.Pattern[str], re.Pattern[str] | None]:
    plan = PhoneMetadata.metadata_for_region_or_calling_code(code, region)
    described = {ours: getattr(plan, theirs) for theirs, ours in TYPES.items()}
    patterns = {kind: each.national_number_pattern for kind, each in described.items() if each}
    any_type = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in patterns.items() if pattern)
    return re.compile(any_type), re.compile(patterns["mobile"]) if patterns.get("mobile") else None


_compiled = cache(re.compile)
