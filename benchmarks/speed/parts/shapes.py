"""Input that defeats batching, sharding or ordering, beside ordinary calls."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from benchmarks.speed import inputs
from benchmarks.speed.bench import Bench
from benchmarks.speed.client import batches
from benchmarks.speed.processes import PATIENCE
from benchmarks.speed.sending import SENDERS, send_and_wait, warm_up
from benchmarks.speed.table import Row, rate_row
from scoring.clock import DAY
from scoring.columns import to_array, with_columns
from scoring.simulate.text import glue

MILLION, ORDINARY, REQUESTS = 1_000_000, 300_000, 400
SHARED = {"number": "+442079460000", "ip": "192.0.2.1"}


def rows(bench: Bench) -> Iterator[Row]:
    count, accounts = bench.sized(MILLION, 3_000), bench.sized(inputs.DENSE_ACCOUNTS, 30)
    many = inputs.finished(inputs.simulated("calls", count * 11 // 10, accounts, bench.base.clock(), "A"))[:count]
    calls = many[: bench.sized(ORDINARY, 3_000)]

    def rate_of(records: pa.Table) -> float:
        return bench.import_rate(records, "import", bench.csv("shape", records))

    ordinary, own = rate_of(calls), glue("A", np.arange(len(many)))
    day = (to_array(calls["time"]) - to_array(calls["time"]).min()) // DAY
    late = calls.filter(day == 1)
    shapes: dict[str, Callable[[], float]] = {
        f"One account with {len(many):,} calls": lambda: rate_of(_all_with(many, account="A", customer="C")),
        f"{len(many):,} accounts with one call each": lambda: rate_of(with_columns(many, account=own, customer=own)),
        f"{len(calls):,} calls that share one number and address": lambda: rate_of(_all_with(calls, **SHARED)),
        f"A day of {len(late):,} calls, {day.max() - 1} days late, with its replays": lambda: _late_rate(
            bench, calls.filter(day != 1), late
        ),
    }
    for work, measure in shapes.items():
        try:
            yield rate_row(work, measure(), "ordinary calls", ordinary)
        except TimeoutError:
            yield Row(work, f"not done in {PATIENCE} s", is_fault=True)

    few = calls[: bench.sized(REQUESTS, 40)]
    with bench.scratch() as installation, installation.serving() as client:
        warm_up(installation, client)
        rate = installation.rate(few, partial(send_and_wait, installation, client, batches(few, 1), SENDERS))
    yield Row(f"One call a request, {SENDERS} senders", f"{rate:,.0f}/s")


def _all_with(calls: pa.Table, **values: str) -> pa.Table:
    return with_columns(calls, **{name: pa.repeat(value, len(calls)) for name, value in values.items()})


def _late_rate(bench: Bench, on_time: pa.Table, late: pa.Table) -> float:
    with bench.scratch() as installation:
        installation.call("import", bench.csv("shape", on_time), "--stream=calls")
        return installation.rate(late, partial(installation.call, "import", bench.csv("late", late), "--stream=calls"))
