"""Reads each field of a stream from its column, and sets aside the rows whose values make no sense."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import DAY, NEVER, SECOND
from scoring.read.values import clock_change
from scoring.read.values.cells import Cells
from scoring.read.values.choices import read_choices, says_missed
from scoring.read.values.durations import read_durations
from scoring.read.values.identifiers import read_identifiers
from scoring.read.values.money import currencies_shown, read_currencies, read_money
from scoring.read.values.numbers import Decimals
from scoring.read.values.times import Calendar, read_times, to_timestamps
from scoring.streams import Field, Kind, Stream
from scoring.texts import NO_TEXT, flags, present

LONGEST_CALL_DAYS = 31
MOST_MONEY = 1e12

_IDENTIFIERS = ("account", "number", "customer")
# Asterisk's ids look like 1712345678.0.
_EVENT_IDENTIFIERS = ("id", "leg")
_AHEAD = "more than a day in the future: check the source's clock"


def read_fields(
    stream: Stream, cells: Mapping[str, Cells], calendar: Calendar, decimals: Decimals, currency: str | None, now: int
) -> dict[str, pa.Array]:
    """The fields that have a column, and those that follow from them. `cells` has at least account and time."""
    for name in ("account", "time"):
        cells[name].causes.add(~present(cells[name].values), f"{cells[name].column} is empty, so it has no {name}")
    values = {
        name: _read(stream.fields[name], each, decimals, currency)
        for name, each in cells.items()
        if stream.fields[name].kind is not Kind.TIME
    }
    values |= _read_times(stream, cells, values, calendar, now)
    count = len(values["account"])
    if stream.money:
        stated = values.get("currency", pa.nulls(count, pa.string()))
        if stated.null_count:
            shown = [currencies_shown(cells[stream.money], currency)] if stream.money in cells else []
            stated = pc.coalesce(stated, *shown, pa.scalar(currency, pa.string()))
        values["currency"] = stated
    if stream.has_duration:
        values["status"] = _call_status(cells, values, count)
    return values


def _read(field: Field, cells: Cells, decimals: Decimals, currency: str | None) -> pa.Array:
    if field.kind in (Kind.SECONDS, Kind.MONEY):
        return _read_number(field.kind, cells, decimals)
    if field.kind is Kind.CHOICE:
        return read_choices(cells, field.choices)
    if field.name == "currency":
        return read_currencies(cells, currency)
    if field.name in _EVENT_IDENTIFIERS:
        return read_identifiers(cells, may_be_formatted=False)
    return read_identifiers(cells) if field.name in _IDENTIFIERS else cells.values


def _read_number(kind: Kind, cells: Cells, decimals: Decimals) -> pa.Array:
    if pa.types.is_string(cells.values.type):
        numbers = (read_durations if kind is Kind.SECONDS else read_money)(cells, decimals)
    else:
        numbers = cells.values.to_numpy(zero_copy_only=False)
        cells.refuse(present(cells.values) & np.isnan(numbers), "is not a number")
    if kind is Kind.SECONDS:
        cells.refuse(numbers < 0, "is negative")
        cells.refuse(numbers > LONGEST_CALL_DAYS * DAY / SECOND, f"is longer than {LONGEST_CALL_DAYS} days")
    else:
        cells.refuse(np.abs(numbers) > MOST_MONEY, "is too large to be an amount of money")
    return pa.array(numbers, mask=np.isnan(numbers))


def _read_times(
    stream: Stream, cells: Mapping[str, Cells], values: Mapping[str, pa.Array], calendar: Calendar, now: int
) -> dict[str, pa.Array]:
    start = cells["time"]
    lengths = np.zeros(len(start.values), np.int64)
    if "duration" in values:
        seconds = values["duration"].fill_null(0).to_numpy()
        lengths = (np.where(start.causes.is_sound, seconds, 0) * SECOND).astype(np.int64)
    starts = clock_change.settle_starts(start, read_times(start, calendar), lengths, values["account"])
    start.refuse(starts == NEVER, "is not a time")
    start.refuse(starts > now + DAY, f"is {_AHEAD}")
    if "duration" in cells:
        cells["duration"].refuse(starts + lengths > now + DAY, f"ends the call {_AHEAD}")
    times = {"time": starts}
    for name, each in cells.items():
        if name != "time" and stream.fields[name].kind is Kind.TIME:
            expected = starts + lengths if name == "updated" else starts
            times[name] = clock_change.settle_after(each, read_times(each, calendar), expected)
            each.refuse(times[name] > now + DAY, f"is {_AHEAD}")
    return {name: to_timestamps(micros) for name, micros in times.items()}


def _call_status(cells: Mapping[str, Cells], values: Mapping[str, pa.Array], count: int) -> pa.Array:
    status = values.get("status", pa.nulls(count, pa.string()))
    if status.null_count and "direction" in cells:
        status = pc.coalesce(status, pc.if_else(flags(says_missed(cells["direction"])), "unanswered", NO_TEXT))
    if status.null_count and "duration" in values:
        status = pc.coalesce(status, pc.if_else(pc.greater(values["duration"], 0), "answered", "unanswered"))
    return status
