"""Commands on a small file, from the start of the process to its end, with the kernels cached."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import median

from benchmarks.speed import inputs
from benchmarks.speed.bench import Bench
from benchmarks.speed.processes import seconds
from benchmarks.speed.table import Row

RECORDS, TRIES, MOST_SECONDS = 200, 3, 3


def rows(bench: Bench) -> Iterator[Row]:
    files = [bench.csv(f"small-{n}", inputs.dense_calls(RECORDS, inputs.EPOCH, f"S{n}")) for n in range(TRIES + 1)]
    with bench.scratch(empty=True) as running:
        alone = replace(running, url="", broker="")
        for work, installation, command in (
            ("`inspect`", alone, "inspect"),
            ("`backtest`", alone, "backtest"),
            ("`import`", running, "import"),
            ("`import` that starts and stops its own PostgreSQL", alone, "import"),
        ):
            # The first may create the database.
            _, *times = (seconds(partial(installation.run, command, file, "--stream=calls")) for file in files)
            taken = median(times)
            yield Row(
                f"{work}, {RECORDS} calls", f"{taken:.1f} s", target=f"{MOST_SECONDS} s", met=taken < MOST_SECONDS
            )
