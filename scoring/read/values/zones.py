"""Time zones, offsets and their abbreviations."""

import re
from datetime import datetime, timedelta
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pyarrow as pa

from scoring.clock import HOUR, MINUTE, to_datetime
from scoring.reading import ReadError

# Only abbreviations with one meaning. CST, IST and BST each name several zones.
_HOURS_AHEAD = {
    **{"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3},
    **{"EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10},
    **{"WAT": 1, "SAST": 2, "EAT": 3, "WIB": 7, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9},
    **{"AWST": 8, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(\d{1,2}?):?([0-5]\d)?")
_STEP = 15 * MINUTE
"""Clocks change on a quarter hour, so one look-up serves every time within it."""
_MICROSECOND = timedelta(microseconds=1)


@lru_cache(maxsize=1024)
def find_zone(name: str) -> ZoneInfo | None:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        proper = _names_by_lower_case().get(name.lower().replace(" ", "_"))
        return ZoneInfo(proper) if proper else None


def require_zone(name: str) -> ZoneInfo:
    if zone := find_zone(name):
        return zone
    from difflib import get_close_matches

    known = _names_by_lower_case()
    close = [each for each in known if each.endswith(f"/{name.lower()}")] or get_close_matches(name.lower(), known)
    examples = [known[each] for each in close] or ["UTC", "Europe/London", "America/New_York"]
    raise ReadError(f"There is no time zone {name!r}. Give --timezone an IANA name, such as {', '.join(examples)}.")


def written_offset(text: str, zone: ZoneInfo | None, year: int) -> int | None:
    """Microseconds ahead of UTC. The source's own zone says what it means by an abbreviation."""
    text = text.upper()
    if found := _OFFSET.fullmatch(text):
        size = int(found[2]) * HOUR + int(found[3] or 0) * MINUTE
        return None if size > 14 * HOUR else size if found[1] == "+" else -size
    for month in (1, 7) if zone else ():
        moment = datetime(year, month, 15, tzinfo=zone)
        if moment.tzname() == text:
            return _offset(moment)
    return _HOURS_AHEAD[text] * HOUR if text in _HOURS_AHEAD else None


def local_offsets(wall_clock: np.ndarray, zone: ZoneInfo) -> tuple[np.ndarray, np.ndarray]:
    """The offset before and after a clock change. They differ only for a time that it repeats or skips."""
    steps = pa.array(wall_clock // _STEP).dictionary_encode()
    moments = [to_datetime(step * _STEP).replace(tzinfo=zone) for step in steps.dictionary.to_pylist()]
    before = np.array([_offset(moment) for moment in moments], np.int64)
    after = np.array([_offset(moment.replace(fold=1)) for moment in moments], np.int64)
    return before[steps.indices.to_numpy()], after[steps.indices.to_numpy()]


def _offset(moment: datetime) -> int:
    return (moment.utcoffset() or timedelta()) // _MICROSECOND


@cache
def _names_by_lower_case() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}
