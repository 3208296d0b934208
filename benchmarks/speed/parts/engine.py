"""Parsed records to blended risk, in memory."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.speed import inputs, models, peers
from benchmarks.speed.bench import Bench
from benchmarks.speed.processes import seconds
from benchmarks.speed.table import Row, rate_row
from benchmarks.traffic import csv_of, records_of
from fraudui.pipeline.accept import CHUNK_RECORDS
from scoring.columns import to_array
from scoring.configuration import Configuration
from scoring.deltas import deltas_of
from scoring.engine import score
from scoring.lists import ENTRIES, Lists
from scoring.population import Population, observations_of
from scoring.profile.layout import blank_profiles
from scoring.reconcile import event_schema, in_known_order, reconcile
from scoring.streams import STREAMS, Stream

RECORDS, RIVER_RECORDS, LISTED = 1_000_000, 50_000, 1_000_000
ACCOUNTS = {"calls": inputs.DENSE_ACCOUNTS, "logins": 20_000, "payments": 20_000}


def rows(bench: Bench) -> Iterator[Row]:
    for name, stream in STREAMS.items():
        table = inputs.simulated(name, bench.sized(RECORDS, 5_000), bench.sized(ACCOUNTS[name], 50), inputs.EPOCH, "E")
        records = in_known_order(stream, records_of(csv_of(table), models.reading_of(name)))
        configuration, lists = models.trained(name, bench.scale), _lists(stream, bench.sized(LISTED))
        risks = partial(live_scoring, stream, configuration, lists)
        risks(records[:2_000])  # loads the kernels
        rate = len(records) / seconds(partial(risks, records))

        frame, pipeline = table.to_pandas(), peers.PandasPipeline(stream, models.lessons(name, bench.scale))
        work = f"Engine, {len(records):,} {name}"
        yield rate_row(work, rate, "pandas, XGBoost, forest", len(frame) / seconds(partial(pipeline.risks, frame)), 4)
        points = pipeline.points(frame[: bench.sized(RIVER_RECORDS, 1_000)])
        yield rate_row(work, rate, "River", len(points) / seconds(partial(peers.half_space_trees, points)), 10)
        trees = ", ".join(f"{kind} {len(each.trees.feature)}" for kind, each in configuration.models.trained.items())
        bench.note(f"Engine, {name}: every detector on, {bench.sized(LISTED):,} list entries; trees: {trees}.")
        if name == "calls":
            bench.note(f"Engine, calls: {inputs.described(table)}.")


def live_scoring(stream: Stream, configuration: Configuration, lists: Lists, records: pa.Table) -> np.ndarray:
    """The pipeline less its database: one thread sequences a chunk while another scores the one before."""
    population, stored = Population(stream, lists=lists), event_schema(stream).empty_table()
    accounts = records["account_key"].unique()
    profiles = blank_profiles(len(accounts))

    def score_deltas(deltas: pa.Table) -> np.ndarray:
        profile_of = to_array(pc.index_in(deltas["account_key"], accounts))
        return score(stream, configuration, profiles, profile_of, deltas).risk

    risks: list[Future[np.ndarray]] = []
    with ThreadPoolExecutor(1) as shard:
        for first in range(0, len(records), CHUNK_RECORDS):
            reconciled = reconcile(stream, records[first : first + CHUNK_RECORDS], stored)
            # Only a call in progress gets further records.
            stored = pa.concat_tables([_without(stored, reconciled.replaced), _in_progress(reconciled.events)])
            prepared = population.prepare(deltas_of(stream, reconciled))
            risks.append(shard.submit(score_deltas, population.annotate(prepared, observations_of(stream, prepared))))
    return np.concatenate([each.result() for each in risks])


def _without(events: pa.Table, rows: np.ndarray) -> pa.Table:
    return events.take(np.delete(np.arange(len(events)), rows))


def _in_progress(events: pa.Table) -> pa.Table:
    return events.filter(pc.equal(events["status"], "active"))


def _lists(stream: Stream, count: int) -> Lists:
    columns = [pa.repeat("block", count), pa.repeat(stream.contact, count), models.listed_values(stream.name, count)]
    return Lists.of(pa.table([*columns, pa.nulls(count, ENTRIES.field("expires").type)], schema=ENTRIES))
