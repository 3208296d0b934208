"""A small simulated world for each stream, with every detector in force."""

import io
from dataclasses import dataclass
from functools import cache

import pyarrow as pa

from scoring.backtest import backtest
from scoring.clock import DAY, to_micros
from scoring.columns import to_array, to_times, with_columns
from scoring.configuration import Configuration
from scoring.csv_output import write_csv
from scoring.deltas import deltas_of
from scoring.history import History
from scoring.lists import Lists
from scoring.rules import Clause, Rule
from scoring.simulate import START, simulate
from scoring.streams import STREAMS, Stream
from scoring.version import Settings
from tests.scoring.engine.traffic import entries, records_of

ACCOUNTS = {"calls": 100, "logins": 250, "payments": 300}
TRAIN_UNTIL = to_micros(START) + 22 * DAY
NIGHT = Rule("Night", (Clause("hour", "<", 5), Clause("count_day", ">", 3)), weight=0.3)


@dataclass(frozen=True)
class World:
    stream: Stream
    deltas: pa.Table
    history: History
    labels: pa.Table
    lists: Lists
    configuration: Configuration


def as_text(table):
    write_csv(table, file := io.BytesIO())
    return file.getvalue().decode()


def simulated(name):
    """Its records, and a labels file in which every incident is known an hour after it ends."""
    simulation = simulate(
        name, accounts=ACCOUNTS[name], days=28, seed=5, incidents=30, attacks_from_day=10, scale=(0.3, 0.6)
    )
    incidents = simulation.incidents.select(["account", "start", "end", "kind"])
    known_at = to_times(to_array(incidents["end"]) + DAY // 24)
    return simulation.records, with_columns(incidents, label=pa.repeat("fraud", len(incidents)), known_at=known_at)


@cache
def trained(name):
    stream, (records, labels) = STREAMS[name], simulated(name)
    labels = with_columns(labels, id=pa.nulls(len(labels), pa.string()))
    result = backtest(stream, records_of(as_text(records), name), labels, TRAIN_UNTIL, Settings(rules=(NIGHT,)))
    listed = result.history.deltas[stream.contact].drop_null().unique()[:20].to_pylist()
    lists = Lists.of(entries("block", stream.contact, *listed))
    return World(
        stream, deltas_of(stream, result.reconciled), result.history, result.history.labels, lists, result.configuration
    )
