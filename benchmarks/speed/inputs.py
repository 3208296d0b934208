"""Simulated records in the amounts and shapes that the parts ask for."""

from datetime import UTC, datetime, timedelta
from functools import cache
from math import ceil

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fraudui.pipeline.accept import CHUNK_RECORDS
from scoring.columns import Column, to_array, to_times, whole, with_columns
from scoring.hashing import chances, hash_column
from scoring.simulate import simulate
from scoring.simulate.text import glue

_TODAY = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
EPOCH = _TODAY - timedelta(weeks=26, days=_TODAY.weekday())
"""Early enough that no part's records reach the present, past which they would be set aside."""
DENSE_ACCOUNTS = 5_000
"""Among so many, a chunk of an import holds about ten calls for each account that it touches."""
REDRAWN = 0.6


def simulated(stream: str, records: int, accounts: int, start: datetime, name: str) -> pa.Table:
    """At most that many, in known-time order. `name` seeds them, and keeps their accounts and ids apart from others."""
    days = ceil(1.2 * records / accounts / _daily_records(stream))
    seed = int.from_bytes(name.encode())
    return named(simulate(stream, accounts=accounts, days=days, seed=seed, start=start).records[:records], name)


def dense_calls(records: int, start: datetime, name: str) -> pa.Table:
    return simulated("calls", records, min(DENSE_ACCOUNTS, max(records // 10, 50)), start, name)


def named(records: pa.Table, name: str) -> pa.Table:
    renamed = {column: glue(name, whole(records[column])) for column in ("id", "account", "customer")}
    return with_columns(with_distinct_numbers(records), **renamed)


def with_distinct_numbers(records: pa.Table) -> pa.Table:
    """Simulated people mostly ring their usual contacts, which would flatter any cache of parsed numbers."""
    if "number" not in records.column_names:
        return records
    calls = hash_column(records["id"])
    steps = (chances(calls, 1) * 10_000).astype(int) * (chances(calls, 2) < REDRAWN)
    return with_columns(records, number=shifted_numbers(records["number"], steps))


def shifted_numbers(numbers: Column, steps: np.ndarray) -> pa.Array:
    """Adds to the last four digits of each but the extensions."""
    numbers = whole(numbers)
    last = (to_array(pc.utf8_slice_codeunits(numbers, -4).cast(pa.int64())) + steps) % 10_000
    shifted = glue(pc.utf8_slice_codeunits(numbers, 0, -4), pc.utf8_lpad(glue(last), 4, "0"))
    return pc.if_else(pc.starts_with(numbers, "+"), shifted, numbers)


def moved(records: pa.Table, micros: np.ndarray) -> pa.Table:
    later = {name: pc.add(records[name], pa.array(micros, pa.duration("us"))) for name in ("time", "updated")}
    return with_columns(records, **later)


def ending_at(calls: pa.Table, micros: np.ndarray) -> pa.Table:
    time = to_times(micros - (to_array(calls["duration"]) * 1e6).astype(np.int64))
    return with_columns(calls, time=time, updated=pa.nulls(len(calls), time.type))


def finished(calls: pa.Table) -> pa.Table:
    """One record a call."""
    return calls.filter(pc.field("status") != "active")


def density(records: pa.Table, batch: int = CHUNK_RECORDS) -> str:
    touched = sum(len(records["account"][first : first + batch].unique()) for first in range(0, len(records), batch))
    return f"{len(records) / touched:.1f} an account a batch"


def described(calls: pa.Table) -> str:
    counts = np.sort(to_array(calls["account"].value_counts().field("counts")))[::-1]
    return (
        f"{len(calls):,} records of {len(counts):,} accounts, whose busiest hundredth has "
        f"{counts[: ceil(len(counts) / 100)].sum() / len(calls):.0%} of them; "
        f"{len(calls['number'].unique()) / len(calls):.0%} as many distinct numbers as records"
    )


@cache
def _daily_records(stream: str) -> float:
    return len(simulate(stream, accounts=2_000, days=7, seed=0, incidents=0).records) / 14_000
