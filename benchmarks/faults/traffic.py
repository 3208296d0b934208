"""The demo's kinds of traffic and attack, cut into requests."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from benchmarks.traffic import csv_of
from fraudui.demo.traffic import TRAFFIC
from scoring.simulate import simulate

DAYS, QUIET_DAYS = 24, 14


@dataclass(frozen=True)
class Request:
    stream: str
    records: pa.Table

    @property
    def body(self) -> bytes:
        return csv_of(self.records)


def requests_for(seed: int, accounts: int, requests_a_stream: int) -> list[Request]:
    """Each stream's are in known-time order, and the streams take turns."""
    rng, by_stream = np.random.default_rng(seed), []
    for traffic in TRAFFIC:
        attacks: dict[str, Any] = {"incidents": accounts // 4, "kinds": traffic.kinds, "attacks_from_day": QUIET_DAYS}
        records = simulate(traffic.stream, accounts=accounts, days=DAYS, seed=seed, scale=(0.7, 1), **attacks).records
        cuts = np.sort(rng.choice(np.arange(1, len(records)), requests_a_stream - 1, replace=False))
        by_stream.append([Request(traffic.stream, records[a:b]) for a, b in pairwise([0, *cuts, len(records)])])
    return [request for turn in zip(*by_stream, strict=True) for request in turn]
