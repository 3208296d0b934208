"""XGBoost and the forest, trained by the product on other simulated traffic than is timed."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.speed.inputs import with_distinct_numbers
from benchmarks.traffic import csv_of, labels_of, records_of
from scoring.backtest import backtest
from scoring.blend import weights_of
from scoring.clock import DAY, to_micros
from scoring.configuration import Configuration
from scoring.detectors import DETECTORS
from scoring.reading import Reading
from scoring.simulate import START, Simulation, simulate
from scoring.simulate.text import glue
from scoring.streams import STREAMS

ACCOUNTS = {"calls": 400, "logins": 1_200, "payments": 1_200}
DAYS = 28


@cache
def lessons(stream: str, scale: float) -> Simulation:
    accounts = round(ACCOUNTS[stream] * min(max(scale, 0.25), 1))
    return simulate(stream, accounts=accounts, days=DAYS, seed=1, incidents=accounts // 6)


@cache
def trained(stream: str, scale: float) -> Configuration:
    simulation = lessons(stream, scale)
    records = records_of(csv_of(with_distinct_numbers(simulation.records)), reading_of(stream))
    incidents = simulation.incidents.select(["account", "start", "end"])
    labels = incidents.append_column("label", pa.repeat("fraud", len(incidents)))
    labels = labels_of(labels.append_column("known_at", incidents["end"]))
    configuration = backtest(STREAMS[stream], records, labels, to_micros(START) + (DAYS - 1) * DAY).configuration
    if missing := DETECTORS.keys() - weights_of(configuration).keys():
        raise RuntimeError(f"Not on for {stream}: {', '.join(missing)}. {configuration.models.facts}")
    return configuration


def reading_of(stream: str) -> Reading:
    return Reading(stream=stream, region="US")


def listed_values(stream: str, count: int) -> pa.Array:
    """For the stream's main contact. As with a real list, hardly any event hits one."""
    drawn = np.random.default_rng(0).choice(80_000_000, count, replace=False)
    if stream == "calls":
        return glue("+1", 2_000_000_000 + drawn * 100 + 37)
    if stream == "payments":
        return glue("M", 10_000_000 + drawn, "x")
    octets = (glue(octet) for octet in (11 + (drawn >> 24), drawn >> 16 & 255, drawn >> 8 & 255, drawn & 255))
    return pc.binary_join_element_wise(*octets, ".")
