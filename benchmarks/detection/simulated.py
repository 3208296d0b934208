"""Simulated traffic: six weeks to learn from, in which half the kinds of attack never occur, then four to judge."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.traffic import csv_of, labels_of, records_of
from scoring.backtest import Backtest, backtest
from scoring.clock import DAY, to_micros
from scoring.columns import to_array, with_columns
from scoring.labelling import LABELS
from scoring.reading import Reading
from scoring.reconcile import account_keys
from scoring.simulate import KINDS, START, simulate
from scoring.streams import STREAMS

ACCOUNTS = {"calls": 2_000, "logins": 4_000, "payments": 4_000}
DAYS, TRAINING_DAYS = 70, 42
TRAIN_UNTIL = to_micros(START) + TRAINING_DAYS * DAY


@dataclass(frozen=True)
class World:
    stream: str
    records: pa.Table
    labels: pa.Table
    """What was reported, and when."""
    truth: pa.Table
    unseen: tuple[str, ...]

    def run(self, labelled: bool = True) -> Backtest:
        return backtest(STREAMS[self.stream], self.records, self.labels if labelled else None, TRAIN_UNTIL)


def world(stream: str, seed: int) -> World:
    simulation = simulate(stream, accounts=ACCOUNTS[stream], days=DAYS, seed=seed)
    kinds, incidents = KINDS[stream], simulation.incidents
    unseen = tuple(np.random.default_rng(seed).choice(kinds, -(-len(kinds) // 2), replace=False).tolist())
    dropped = np.isin(to_array(incidents["kind"]), unseen) & (to_array(incidents["start"]) < TRAIN_UNTIL)
    their_ids = simulation.fraud_ids.filter(dropped[to_array(simulation.incident_rows)])
    records = simulation.records.filter(pc.invert(pc.is_in(simulation.records["id"], their_ids)))
    incidents = with_columns(incidents, label=pa.repeat("fraud", len(incidents))).filter(~dropped)
    reported = incidents.filter(incidents["reported"]).select(["label", "account", "start", "end", "known_at", "kind"])
    truth = with_columns(incidents, account_key=account_keys(STREAMS[stream], "", incidents["account"]))
    reading = Reading(stream=stream, region=simulation.region)
    return World(
        stream,
        records_of(csv_of(records), reading),
        labels_of(reported),
        truth.select(LABELS.names).cast(LABELS),
        unseen,
    )
