"""Runs every kernel once, so that all are compiled and cached before any work waits for one."""

from datetime import UTC, datetime

import numpy as np
import pyarrow as pa

from scoring.backtest import backtest
from scoring.configuration import Configuration
from scoring.engine import detect
from scoring.lists import ENTRIES, Lists
from scoring.peaks import peaks_of
from scoring.population import Population
from scoring.read import load, parse
from scoring.reading import Masking, Reading
from scoring.reconcile import identify
from scoring.streams import CALLS
from scoring.trees import Tree, Trees

SAMPLE = b"""\
id,account,time,number,duration,cost
1,100,2024-03-04T10:00:00Z,+442079460001,60,0.1
,100,2024-03-05T10:00:00Z,+442079460002,60,0.1
"""


def warm_up() -> None:
    (raw,) = load(SAMPLE, "sample.csv", Masking(b"sample"))
    records = identify(CALLS, parse(raw, Reading(CALLS.name, region="GB"), datetime.now(UTC)).records)
    entries = {
        "kind": ["block"] * 2,
        "field": ["number", "ip"],
        "value": ["+4420*", "192.0.2.1"],
        "expires": [None] * 2,
    }
    lists = Lists.of(pa.table(entries, ENTRIES))
    for _, inputs in backtest(CALLS, records, population=Population(CALLS, lists=lists)).history.batches():
        scored = detect(inputs, Configuration())
        peaks_of(scored, np.arange(len(inputs)))
        scored.explain(0)
        leaf = Tree(*np.array([[-1], [-1], [0], [0], [0]]))
        Trees.of([leaf], 1).total(inputs.matrix(("count_day_ratio",)))


if __name__ == "__main__":
    warm_up()
