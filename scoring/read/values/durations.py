"""Lengths of time: 201, 0:03:21, 3m21s, or a number in the unit that the header names."""

import re

import numpy as np

from scoring.read import names
from scoring.read.values.cells import Cells
from scoring.read.values.numbers import Decimals, read_numbers, to_number
from scoring.texts import present

_UNITS = {
    spelling: seconds
    for seconds, spellings in (
        (0.001, "ms msec msecs millis millisecond milliseconds billmsec"),
        (1, "s sec secs second seconds"),
        (60, "m min mins minute minutes"),
        (3600, "h hr hrs hour hours"),
        (86400, "d day days"),
    )
    for spelling in spellings.split()
}
_CLOCK = re.compile(r"(?:(\d+) days?,? )?(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?", re.ASCII)
_AMOUNT_OF_UNIT = re.compile(r"(\d[\d., ]*?) ?([a-z]+)\.?[ ,]*", re.ASCII)


def read_durations(cells: Cells, decimals: Decimals) -> np.ndarray:
    words = names.words(cells.column)
    units = [_UNITS[word] for word in words if word in _UNITS]
    # "h:m:s" and "min:sec" describe a clock, not a unit.
    unit = units[0] if len(units) == 1 else 1
    hours_first = words[-2:] in (("hh", "mm"), ("h", "mm"))
    mark = decimals.mark(cells)

    def in_header_units(text: str) -> float | None:
        sign, text = -1 if text.startswith("-") else 1, text.lstrip("+-").casefold()
        if (number := to_number(text, mark)) is not None:
            return sign * number
        seconds = _from_clock(text, hours_first) if ":" in text else _from_units(text, mark)
        return None if seconds is None else sign * seconds / unit

    seconds = read_numbers(cells.values, mark, in_header_units)
    cells.refuse(present(cells.values) & np.isnan(seconds), "is not a duration such as 201, 0:03:21 or 3m21s")
    return seconds if unit == 1 else np.round(seconds.clip(-1e18, 1e18) * unit, 6)


def _from_clock(text: str, hours_first: bool) -> float | None:
    if not (found := _CLOCK.fullmatch(text)):
        return None
    days, first, second, third, fraction = found.groups()
    hours, minutes, seconds = (first, second, third or 0) if third or hours_first else (0, first, second)
    whole = ((int(days or 0) * 24 + int(hours)) * 60 + int(minutes)) * 60 + int(seconds)
    return whole + (float(f".{fraction[1:]}") if fraction else 0)


def _from_units(text: str, mark: str | None) -> float | None:
    text = re.sub(r"^p(\d+d)?t", r"\1", text)  # ISO 8601
    if not text or _AMOUNT_OF_UNIT.sub("", text):
        return None
    total = 0.0
    for amount, unit in _AMOUNT_OF_UNIT.findall(text):
        if unit not in _UNITS or (number := to_number(amount, mark)) is None:
            return None
        total += number * _UNITS[unit]
    return total
