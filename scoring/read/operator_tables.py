"""The operator's own small tables. A bad value refuses the whole file: half a rate deck is worse than none."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import DAY, NEVER
from scoring.read import layout, names
from scoring.read.containers.rows import text_columns
from scoring.read.settings import check_reading
from scoring.read.values.cells import Causes, Cells, clean
from scoring.read.values.choices import read_choices
from scoring.read.values.identifiers import read_identifiers
from scoring.read.values.money import read_money
from scoring.read.values.numbers import Decimals
from scoring.read.values.times import Calendar, read_times, to_timestamps
from scoring.read.values.zones import find_zone, require_zone
from scoring.reading import DAMAGE, LINE, RawTable, ReadError, Reading
from scoring.texts import contains, per_value, present

_LABELS = ("fraud", "legit", "nonpayment")
_NO_READING = Reading()


def read_rates(raw: RawTable, reading: Reading = _NO_READING) -> pa.Table:
    """`prefix` (E.164 digits) and `price` (a minute)."""
    sheet = _Sheet(raw, reading, names.RATE_SPELLINGS, required=("prefix", "price"))
    if not len(raw.rows):
        raise ReadError("The rate deck has a header, and no prices.")
    written = sheet["prefix"]
    prefixes = pc.replace_substring_regex(read_identifiers(written), r"^(?:\+|00|011)|[ ()-]", "")
    written.refuse(~contains(prefixes, r"^[1-9]\d{0,14}$"), "is not the start of an international number, such as 4420")
    # No call costs a thousand a minute in a currency that is written with a decimal point.
    prices = read_money(sheet["price"], Decimals(reading.decimal, usual="."))
    sheet["price"].refuse((prices < 0) | np.isinf(prices), "is not a price")
    sheet.check()
    rates = pa.table({"prefix": prefixes, "price": prices})
    first = pc.index_in(prefixes, prefixes).to_numpy()
    written.refuse(prices != prices[first], "is listed earlier with another price")
    sheet.check()
    return rates.filter(first == np.arange(len(first)))


def read_accounts(raw: RawTable, reading: Reading) -> pa.Table:
    """`account`, `plan`, `customer`, `segment`, `timezone` and `opened`."""
    sheet = _Sheet(raw, reading, names.ACCOUNT_SPELLINGS, required=("account",))
    accounts = read_identifiers(sheet["account"])
    sheet["account"].refuse(pc.index_in(accounts, accounts).to_numpy() != np.arange(len(accounts)), "is listed twice")
    zones = per_value(sheet["timezone"].values, lambda name: zone.key if (zone := find_zone(name)) else None)
    sheet["timezone"].refuse(present(sheet["timezone"].values) & ~present(zones), "is not a zone such as Europe/London")
    columns = {
        "account": accounts,
        "plan": sheet["plan"].values,
        "customer": read_identifiers(sheet["customer"]),
        "segment": sheet["segment"].values,
        "timezone": zones,
        # An account's age is counted in days, so an opening date needs no zone.
        "opened": to_timestamps(read_times(sheet["opened"], sheet.calendar(["opened"], ZoneInfo("UTC"))).earlier),
    }
    sheet.check()
    return pa.table(columns)


def read_labels(raw: RawTable, reading: Reading) -> pa.Table:
    """`label`, `id`, `account`, `start`, `end`, `known_at` and `kind`."""
    # The reading is shared with the files of events, and its mapping is theirs.
    own = Reading(timezone=reading.timezone, date_order=reading.date_order)
    sheet = _Sheet(raw, own, names.LABEL_SPELLINGS, required=("label",))
    labels = read_choices(sheet["label"], _LABELS)
    ids, accounts = read_identifiers(sheet["id"], may_be_formatted=False), read_identifiers(sheet["account"])
    calendar = sheet.calendar(["start", "end", "known_at"])
    # In the hour that a clock change repeats, take the wider period and the later knowledge.
    start = read_times(sheet["start"], calendar).earlier
    end = _last_moments(sheet["end"], calendar)
    known_at = read_times(sheet["known_at"], calendar).later
    has_period = present(accounts) & (start != NEVER) & (end != NEVER)
    sheet.causes.add(~present(ids) & ~has_period, "a label needs an id, or an account with a start and an end")
    sheet["end"].refuse((end != NEVER) & (end < start), "is before the start")
    sheet.check()
    times = {"start": to_timestamps(start), "end": to_timestamps(end), "known_at": to_timestamps(known_at)}
    return pa.table({"label": labels, "id": ids, "account": accounts, **times, "kind": sheet["kind"].values})


def read_expiries(raw: RawTable, zone: str) -> pa.Array:
    """A list's `expires` column."""
    sheet = _Sheet(raw, Reading(timezone=zone), {"expires": ("expires",)}, required=())
    try:
        expiries = _last_moments(sheet["expires"], sheet.calendar(["expires"]))
    except ReadError as unclear:
        # Its advice names options that only files of events have.
        raise ReadError(f"{str(unclear).rpartition('. ')[0]}. Write it as 2030-03-14.") from None
    sheet.check()
    return to_timestamps(expiries)


def _last_moments(cells: Cells, calendar: Calendar) -> np.ndarray:
    """A date alone stands for the end of its day."""
    moments = read_times(cells, calendar).later
    is_whole_day = (moments != NEVER) & ~contains(cells.values, r":|\d{9}|^\d{5}[.,]|\dT\d")
    return np.where(is_whole_day, moments + DAY - 1, moments)


def read_moment(name: str, text: str, reading: Reading) -> int:
    """A time given as an option, in any form that a file could have. With no zone anywhere, it is in UTC."""
    causes = Causes(np.ones(1, np.int64))
    cells = Cells(name, clean(pa.array([text])), causes)
    moment = read_times(cells, Calendar(require_zone(reading.timezone or "UTC"), reading.date_order, [cells.values]))
    if causes.by_row or moment.earlier[0] == NEVER:
        raise ReadError(f"{name} takes a time such as 2026-03-01 or 2026-03-01T12:00:00Z, and not {text!r}.")
    return int(moment.earlier[0])


class _Sheet:
    """The cells of each field. A field with no column is all null."""

    def __init__(self, raw: RawTable, reading: Reading, spellings: names.Spellings, required: Sequence[str]) -> None:
        check_reading(reading)
        self.reading = reading
        self.causes = Causes(raw.rows[LINE].to_numpy())
        self.causes.add(present(raw.rows[DAMAGE]), raw.rows[DAMAGE])
        headers = text_columns(raw.rows).column_names
        own = {field: column for field, column in reading.mapping.items() if field in spellings}
        mapping = layout.complete_mapping(layout.chosen_columns(own, list(spellings), headers), spellings, headers)
        if missing := [field for field in required if field not in mapping]:
            raise ReadError(f"The file needs a column named {missing[0]}. Its columns are: {names.listed(headers)}.")
        nothing = pa.nulls(len(raw.rows), pa.string())
        self.cells = {field: Cells(field, nothing, self.causes) for field in spellings}
        self.cells |= {field: Cells(name, clean(raw.rows[name]), self.causes) for field, name in mapping.items()}
        for field in required:
            self.causes.add(~present(self[field].values), f"{mapping[field]} is empty")
        self.check()

    def __getitem__(self, field: str) -> Cells:
        return self.cells[field]

    def calendar(self, fields: Sequence[str], usual_zone: ZoneInfo | None = None) -> Calendar:
        zone = require_zone(self.reading.timezone) if self.reading.timezone else usual_zone
        return Calendar(zone, self.reading.date_order, [self[field].values for field in fields])

    def check(self) -> None:
        if bad := self.causes.by_row:
            others = {1: "", 2: " 1 more line has a fault."}.get(
                len(bad), f" {len(bad) - 1:,} more lines have a fault."
            )
            raise ReadError(f"Line {self.causes.lines[min(bad)]}: {bad[min(bad)]}.{others}")
