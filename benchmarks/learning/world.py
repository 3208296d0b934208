"""Two honest weeks, then eight with attacks. One kind of attack does not occur until the third of those."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.clock import to_micros
from scoring.columns import to_array
from scoring.simulate import KINDS, START, simulate

QUIET_WEEKS, WEEKS, NEW_IN_WEEK = 2, 8, 3
DAYS = 7 * (QUIET_WEEKS + WEEKS)
VICTIMS = 0.25
"""Of the accounts. That is far above real life, so that an install this small sees enough incidents to count."""


def start_of_week(week: int) -> datetime:
    """The first week with attacks is week 1."""
    return START + timedelta(weeks=QUIET_WEEKS + week - 1)


@dataclass(frozen=True)
class World:
    stream: str
    region: str
    new_kind: str
    days: list[pa.Table]
    """The records that became known on each day."""
    incidents: list[dict[str, Any]]
    targeted: list[dict[str, Any]]


def world(stream: str, accounts: int, seed: int) -> World:
    run = simulate(stream, accounts=accounts, days=DAYS, seed=seed, incidents=round(VICTIMS * accounts))
    new_kind = str(np.random.default_rng(seed).choice(KINDS[stream]))
    too_early = to_array(run.incidents["start"]) < to_micros(start_of_week(NEW_IN_WEEK))
    dropped = too_early & (to_array(run.incidents["kind"]) == new_kind)
    their_ids = run.fraud_ids.filter(dropped[to_array(run.incident_rows)])
    records = run.records.filter(pc.invert(pc.is_in(run.records["id"], their_ids)))
    known = np.maximum.accumulate(_known(records))
    edges = np.searchsorted(known, [to_micros(START + timedelta(days=day)) for day in range(1, DAYS)])
    days = [records[first:end] for first, end in zip([0, *edges], [*edges, len(records)], strict=True)]
    return World(
        stream, run.region, new_kind, days, run.incidents.filter(~dropped).to_pylist(), run.targeted.to_pylist()
    )


def _known(records: pa.Table) -> np.ndarray:
    updated = records["updated"] if "updated" in records.column_names else records["time"]
    return to_array(pc.coalesce(updated, records["time"]))
