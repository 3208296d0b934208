"""The ways of writing a time, and the reading of the calendar and clock that each shows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import DAY, HOUR, MINUTE, SECOND
from scoring.texts import contains, flags, per_value, present

_CLOCK = (
    r"(?P<hour>\d{1,2})[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,](?P<fraction>\d{1,6})\d*)?)?"
    r"[ \x{202f}]*(?P<half>[ap]\.?m\b\.?)?"
)
_ZONE = r" *(?P<zone>(?:utc|gmt)? ?[+-]\d{1,2}(?::?\d\d)?|[a-z]{1,5})?(?: ?[(\[].*[)\]])?"
_THEN_CLOCK = rf"(?:(?:t|,? +(?:at +|- +)?|[:_]){_CLOCK}{_ZONE})?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_MONTH = r"(?P<month_name>[a-z]{3,9})\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_SHAPES = (
    rf"(?P<year>\d{{4}})[-/.](?P<month>\d{{1,2}})[-/.](?P<day>\d{{1,2}}){_THEN_CLOCK}",
    rf"{_WEEKDAY}(?P<first>\d{{1,2}})[-/.](?P<next>\d{{1,2}})[-/.]{_YEAR}{_THEN_CLOCK}",
    rf"{_WEEKDAY}{_DAY}[-/ ]*{_MONTH}[-/, ]*{_YEAR}{_THEN_CLOCK}",  # RFC 2822, web server logs
    rf"{_WEEKDAY}{_MONTH} +{_DAY} +{_CLOCK}{_ZONE} +(?P<year>\d{{4}})",  # Unix date
    rf"{_WEEKDAY}{_MONTH}[- ]+{_DAY}[-, ]+{_YEAR}{_THEN_CLOCK}",
    rf"[.*]?{_CLOCK}{_ZONE} +{_WEEKDAY}{_MONTH} +{_DAY} +(?P<year>\d{{4}})",  # Cisco gateways
    rf"(?P<spreadsheet_day>[2-7]\d{{4}}) {_CLOCK}{_ZONE}",
    rf"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)"
    rf"(?:[t _-]?(?P<hour>\d\d):?(?P<minute>\d\d):?(?P<second>\d\d)?(?:\.(?P<fraction>\d{{1,6}})\d*)?{_ZONE})?",
)
_MONTHS = "january february march april may june july august september october november december"

# Ten digits are seconds, thirteen milliseconds, and so on. Twelve that start with 20 are a date and a clock.
_EPOCH = r"^(?:\d{9,10}|[3-9]\d{11}|\d{13}|\d{15,16}|[3-9]\d{17}|[1-8]\d{18})(?:\.\d+)?$"
_SPREADSHEET_DAYS = r"^[2-7]\d{4}(?:[.,]\d+)?$"
_SPREADSHEET_DAY_OF_1970 = 25569


@dataclass(frozen=True)
class Written:
    """The values of one shape."""

    rows: np.ndarray
    parts: dict[str, pa.Array]

    def number(self, part: str) -> np.ndarray:
        """Zero where the part was left out."""
        if part not in self.parts:
            return np.zeros(len(self.rows), np.int64)
        return pc.ascii_lpad(self.parts[part], 1, "0").cast(pa.int64()).to_numpy()

    def wall_clock(self, day_first: bool) -> tuple[np.ndarray, np.ndarray]:
        """Microseconds since 1970 as if the zone were UTC, and whether there is such a date and time."""
        days, is_date = self._days(day_first)
        micros, is_time = self._time_of_day()
        return days * DAY + micros, is_date & is_time

    def _days(self, day_first: bool) -> tuple[np.ndarray, np.ndarray]:
        if "spreadsheet_day" in self.parts:
            return self.number("spreadsheet_day") - _SPREADSHEET_DAY_OF_1970, np.ones(len(self.rows), np.bool_)
        year, month, day = self.number("year"), self.number("month"), self.number("day")
        if "first" in self.parts:
            day, month = (self.number("first"), self.number("next"))[:: 1 if day_first else -1]
        if "month_name" in self.parts:
            month = per_value(self.parts["month_name"], _month_number, pa.int64()).to_numpy()
        is_short = pc.binary_length(self.parts["year"]).to_numpy() == 2
        year = year + is_short * np.where(year < 70, 2000, 1900)
        months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
        first, following = (each.astype("datetime64[D]").astype(np.int64) for each in (months, months + 1))
        return first + day - 1, (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)

    def _time_of_day(self) -> tuple[np.ndarray, np.ndarray]:
        hour, minute, second = self.number("hour"), self.number("minute"), self.number("second")
        is_time = ((hour < 24) | (hour + minute + second == 24) & (hour == 24)) & (minute < 60) & (second <= 60)
        if "half" in self.parts:
            has_half = flags(pc.not_equal(self.parts["half"], ""))
            is_afternoon = flags(pc.starts_with(pc.ascii_lower(self.parts["half"]), "p"))
            is_time &= ~has_half | is_afternoon | (hour <= 12)
            hour = np.where(has_half, hour % 12 + 12 * is_afternoon, hour)
        fraction = pc.ascii_rpad(self.parts["fraction"], 6, "0").cast(pa.int64()).to_numpy()
        return hour * HOUR + minute * MINUTE + second * SECOND + fraction, is_time


def by_shape(text: pa.Array, rows: np.ndarray) -> Iterator[Written]:
    for shape in _SHAPES:
        if not len(rows):
            return
        found = pc.extract_regex(text.take(rows), f"(?i)^{shape}$")
        fits = present(found)
        if fits.any():
            yield Written(rows[fits], dict(zip(found.type.names, found.filter(fits).flatten(), strict=True)))
        rows = rows[~fits]


def epochs(text: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The rows that count from 1970 in some unit, and their microseconds."""
    rows = np.flatnonzero(contains(text, _EPOCH))
    halves = pc.split_pattern(pc.binary_join_element_wise(text.take(rows), "0", "."), ".")
    count = pc.list_element(halves, 0).cast(pa.int64()).to_numpy()
    millionths = pc.utf8_slice_codeunits(pc.ascii_rpad(pc.list_element(halves, 1), 6, "0"), 0, 6)
    unit = np.select([count < 10**11, count < 10**14], [SECOND, 1000], 1)
    micros = np.where(count < 10**17, count * unit, count // 1000)
    return rows, micros + millionths.cast(pa.int64()).to_numpy() * unit // SECOND


def spreadsheet_days(text: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The rows that are a spreadsheet's count of days, and their wall clock to the nearest second."""
    rows = np.flatnonzero(contains(text, _SPREADSHEET_DAYS))
    days = pc.replace_substring(text.take(rows), ",", ".").cast(pa.float64()).to_numpy()
    return rows, np.round((days - _SPREADSHEET_DAY_OF_1970) * (DAY // SECOND)).astype(np.int64) * SECOND


def _month_number(name: str) -> int:
    return next((number for number, month in enumerate(_MONTHS.split(), 1) if month.startswith(name.lower())), 0)
