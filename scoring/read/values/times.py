"""Reads a column of times. Nothing is assumed about the zone, or about whether day or month comes first."""

from collections.abc import Sequence
from dataclasses import dataclass
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import DAY, NEVER
from scoring.read import names
from scoring.read.values import time_shapes, zones
from scoring.read.values.cells import Cells
from scoring.reading import ReadError
from scoring.streams import TIMESTAMP
from scoring.texts import contains, flags, per_value, present

_UNSET = r"^(?:0|0000-00-00.*)$"
_YEAR_9000 = 2_567_655 * DAY
_DAY_AND_MONTH = r"^(?:[A-Za-z]+\.?,? +)?(?P<first>\d{1,2})[-/.](?P<next>\d{1,2})[-/.]\d\d"


@dataclass(frozen=True)
class Calendar:
    """What is known of a file's times, apart from the column in hand."""

    zone: ZoneInfo | None = None
    date_order: str | None = None
    neighbours: Sequence[pa.Array] = ()
    """The file's columns of times."""


@dataclass(frozen=True)
class Times:
    """Microseconds since 1970, or NEVER. The two differ in the hour that the autumn clock change repeats."""

    earlier: np.ndarray
    later: np.ndarray


def to_timestamps(micros: np.ndarray) -> pa.Array:
    return pa.array(micros, TIMESTAMP, mask=micros == NEVER)


def read_times(cells: Cells, calendar: Calendar) -> Times:
    micros, is_local = _read_iso(cells.values) or _read_any(cells, calendar)
    is_read = micros != NEVER
    cells.refuse(is_read & (micros < 0), "is before 1970")
    cells.refuse(micros > _YEAR_9000, "is thousands of years from now")
    is_usable = (micros >= 0) & (micros <= _YEAR_9000)
    micros = np.where(is_usable, micros, NEVER)
    is_local = is_local & is_usable & cells.causes.is_sound
    if not is_local.any():
        return Times(micros, micros)
    zone = ZoneInfo("UTC") if {"utc", "gmt"} & set(names.words(cells.column)) else calendar.zone
    if zone is None:
        raise _needs_zone(cells, is_local, "has no time zone")
    before, after = np.zeros((2, len(micros)), np.int64)
    before[is_local], after[is_local] = zones.local_offsets(micros[is_local], zone)
    cells.refuse(before < after, f"never happened in {zone.key}, where the clocks went forward: check --timezone")
    return Times(micros - before, micros - after)


def _read_iso(values: pa.Array) -> tuple[np.ndarray, np.ndarray] | None:
    """The quick way, for a column that is all ISO 8601 with an offset, or all without."""
    kinds = (
        [pa.timestamp("us", values.type.tz)] if pa.types.is_timestamp(values.type) else [TIMESTAMP, pa.timestamp("us")]
    )
    for kind in kinds:
        try:
            # A failing cast is slow, since it builds an error for every row, so try a few rows first.
            values[:16].cast(kind, safe=False)
            micros = values.cast(kind, safe=False).cast(pa.int64()).fill_null(NEVER).to_numpy()
        except pa.ArrowInvalid:
            continue
        return micros, np.full(len(values), kind.tz is None)
    return None


def _read_any(cells: Cells, calendar: Calendar) -> tuple[np.ndarray, np.ndarray]:
    text = cells.values
    micros = np.full(len(text), NEVER)
    is_local = np.zeros(len(text), np.bool_)
    rows, values = time_shapes.epochs(text)
    micros[rows] = values
    rows, values = time_shapes.spreadsheet_days(text)
    micros[rows], is_local[rows] = values, True
    is_given = present(text) & ~contains(text, _UNSET)
    for written in time_shapes.by_shape(text, np.flatnonzero(is_given & (micros == NEVER))):
        wall_clock, is_real = written.wall_clock("first" in written.parts and _is_day_first(cells, written, calendar))
        offsets = _offsets(cells, written, calendar.zone, is_real)
        is_real &= present(offsets)
        micros[written.rows] = np.where(is_real, wall_clock - offsets.fill_null(0).to_numpy(), NEVER)
        is_local[written.rows] = flags(pc.equal(written.parts["zone"], ""))
    cells.refuse(is_given & (micros == NEVER), "is not a date and time such as 2025-03-31T14:05:00Z")
    return micros, is_local


def _offsets(cells: Cells, written: time_shapes.Written, zone: ZoneInfo | None, is_real: np.ndarray) -> pa.Array:
    """Zero where no zone is written, and null where it is not understood."""
    year = int(np.median(written.number("year")))
    year = year if year >= 1970 else 2000 + year % 100
    text = written.parts["zone"]
    offsets = per_value(text, lambda each: zones.written_offset(each, zone, year) if each else 0, pa.int64())
    is_unknown = np.zeros(len(cells.values), np.bool_)
    is_unknown[written.rows] = is_real & ~present(offsets) & contains(text, "^[A-Z]{2,4}T$")
    if zone is None and (is_unknown & cells.causes.is_sound).any():
        raise _needs_zone(cells, is_unknown, "ends in an abbreviation that does not name one time zone")
    cells.refuse(is_unknown, f"is not in the time zone {zone}: check --timezone")
    return offsets


def _is_day_first(cells: Cells, written: time_shapes.Written, calendar: Calendar) -> bool:
    if calendar.date_order:
        return calendar.date_order == "dmy"
    first, second = written.number("first"), written.number("next")
    shown = _orders_shown(first, second)
    for text in () if shown else calendar.neighbours:
        pairs = pc.extract_regex(text, _DAY_AND_MONTH).drop_null().flatten()
        shown |= _orders_shown(*(part.cast(pa.int64()).to_numpy() for part in pairs))
    if len(shown) == 1:
        return shown == {"dmy"}
    unclear = np.zeros(len(cells.values), np.bool_)
    unclear[written.rows] = (first != second) & (np.maximum(first, second) <= (31 if shown else 12))
    if not (unclear & cells.causes.is_sound).any():
        return True
    raise ReadError(
        f"{cells.example(unclear)} could have the day or the month first, and the file "
        f"{'has dates of both kinds' if shown else 'does not show which'}. Say so with --date-order dmy|mdy."
    )


def _orders_shown(first: np.ndarray, second: np.ndarray) -> set[str]:
    orders = {"dmy": (first, second), "mdy": (second, first)}
    return {order for order, (day, month) in orders.items() if ((day > 12) & (day <= 31) & (month <= 12)).any()}


def _needs_zone(cells: Cells, where: np.ndarray, why: str) -> ReadError:
    return ReadError(
        f"{cells.example(where)} {why}. Name the zone that the file was written in with --timezone, "
        "such as --timezone UTC or --timezone Europe/London."
    )
