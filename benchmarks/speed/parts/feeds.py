"""The events API and `watch`, beside the import of the same calls. Each is timed until all are scored."""

import json
import os
from collections.abc import Iterator
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.speed import inputs
from benchmarks.speed.bench import Bench
from benchmarks.speed.client import batches
from benchmarks.speed.sending import SENDERS, send_and_wait, warm_up
from benchmarks.speed.table import Row, rate_row
from scoring.clock import DAY
from scoring.columns import to_array
from scoring.csv_output import times_as_text

RECORDS, BATCH = 250_000, 1_000


def rows(bench: Bench) -> Iterator[Row]:
    calls = inputs.dense_calls(bench.sized(RECORDS, 2_000), bench.base.clock(), "F")
    path, imported = bench.csv("feed", calls), "CSV import"
    peer = bench.import_rate(calls, "import", path)

    folder = bench.directory / "watched"
    folder.mkdir(exist_ok=True)
    os.utime(path.rename(folder / path.name), (0, 0))  # an old file is known to be complete
    rate = bench.import_rate(calls, "watch", folder, "--once")
    yield rate_row(f"`watch`, {len(calls):,} calls", rate, imported, peer, 0.5)

    grouped = _by_day_and_account(calls)
    for kind, records, bodies, least in (
        ("CSV", grouped, batches(grouped, BATCH), 0.5),
        ("JSON", grouped, _json_batches(grouped), 0.5),
        ("CSV", calls, batches(calls, BATCH), None),
    ):
        with bench.scratch() as installation, installation.serving() as client:
            warm_up(installation, client)
            rate = installation.rate(records, partial(send_and_wait, installation, client, bodies, SENDERS))
        yield rate_row(
            f"API, {kind} batches of {BATCH:,}; {inputs.density(records, BATCH)}", rate, imported, peer, least
        )


def _by_day_and_account(calls: pa.Table) -> pa.Table:
    """As from a source that sends each account's calls of the day together. The sort is stable."""
    keys = pa.table({"day": to_array(calls["time"]) // DAY, "account": calls["account"]})
    return calls.take(pc.sort_indices(keys, [("day", "ascending"), ("account", "ascending")]))


def _json_batches(calls: pa.Table) -> list[bytes]:
    calls = pa.table([times_as_text(column) for column in calls.columns], calls.column_names)
    return [json.dumps(calls[first : first + BATCH].to_pylist()).encode() for first in range(0, len(calls), BATCH)]
