"""What each step of the pipeline costs alone, in batches as full as a busy install's. Sizing starts from these."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import psutil
import pyarrow as pa
from django.test import Client

from benchmarks.speed import inputs
from benchmarks.speed.bench import Bench
from benchmarks.speed.client import batches
from benchmarks.speed.installation import Installation, user_named
from benchmarks.speed.processes import seconds
from benchmarks.speed.table import Row
from fraudui.pipeline.accept import CHUNK_RECORDS
from fraudui.pipeline.score import score_step, waiting_shards
from fraudui.pipeline.sequence import sequence_step
from fraudui.store import bulk
from fraudui.users.actions import issue_token
from scoring.streams import STREAMS

RECORDS, BATCH = 200_000, 1_000
ACCOUNTS = (inputs.DENSE_ACCOUNTS, 100_000)
A_BILLION_A_DAY = 1e9 / 86_400
CALLS = STREAMS["calls"]


@dataclass
class Cost:
    elapsed: float = 0
    in_database: float = 0

    def add(self, work: Callable[[], object]) -> None:
        backend = psutil.Process(bulk.fetch("SELECT pg_backend_pid()")[0][0])
        before = sum(backend.cpu_times()[:2])
        self.elapsed += seconds(work)
        self.in_database += sum(backend.cpu_times()[:2]) - before


def rows(bench: Bench) -> Iterator[Row]:
    large = bench.large(0.5)
    _costs(large, inputs.dense_calls(BATCH, large.clock(), f"W{large.events():x}"))
    for accounts in ACCOUNTS:
        name = f"T{large.events():x}"
        calls = inputs.simulated("calls", bench.sized(RECORDS, BATCH), bench.sized(accounts, 50), large.clock(), name)
        for step, cost in _costs(large, calls).items():
            each, in_database = cost.elapsed / len(calls), cost.in_database / len(calls)
            figure = f"{each * 1e6:.1f} µs a record, {in_database * 1e6:.1f} of them PostgreSQL's"
            needed = f"a billion a day keeps {each * A_BILLION_A_DAY:.2f} processes busy"
            yield Row(f"{step} alone; {inputs.density(calls)}", figure, needed)


def _costs(installation: Installation, calls: pa.Table) -> dict[str, Cost]:
    costs = {step: Cost() for step in ("Accept", "Sequence", "Score")}
    with installation.gaining(calls), installation.in_process():
        token = issue_token(user_named("lead"), "benchmark")
        sender = Client(headers={"Authorization": f"Bearer {token}", "Host": "localhost"})
        for first in range(0, len(calls), CHUNK_RECORDS):
            for body in batches(calls[first : first + CHUNK_RECORDS], BATCH):
                costs["Accept"].add(partial(sender.post, "/api/v1/events/calls/", body, "text/csv"))
            costs["Sequence"].add(_sequence)
            costs["Score"].add(_score)
    return costs


def _sequence() -> None:
    while sequence_step(CALLS):
        pass


def _score() -> None:
    while any(score_step(CALLS, shard) for shard in waiting_shards(CALLS)):
        pass
