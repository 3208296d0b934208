"""The pipeline's steps, in memory."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa

from scoring.calibration import MOST_PEAKS, calibrate, checkpoints
from scoring.columns import to_array
from scoring.deltas import deltas_of
from scoring.engine import Configuration, highest, score
from scoring.population import Population
from scoring.profile import blank_profiles
from scoring.reconcile import in_known_order, reconcile
from scoring.streams import Stream

BATCH = 100_000


@dataclass(frozen=True)
class Backtest:
    events: pa.Table
    """`id`, `account`, `time`, `risk`, `queued` and each detector's score, at each event's peak."""
    peaks: pa.Table
    """Each account-day's peak."""


def backtest(stream: Stream, records: pa.Table) -> Backtest:
    """`records` come from `identify`."""
    reconciled = reconcile(stream, in_known_order(stream, records))
    deltas = Population().annotate(stream, deltas_of(stream, reconciled))
    record = to_array(deltas["record"])
    accounts, profile_of = np.unique(to_array(deltas["account_key"]), return_inverse=True)
    profiles = blank_profiles(len(accounts))

    recalibrations = set(np.searchsorted(record, [first for first, _ in checkpoints(reconciled.outcomes, 0, 0)]))
    configuration = Configuration()
    peaks: list[pa.Table] = []
    risk, ratios = np.zeros(len(deltas)), np.zeros(len(deltas))
    for start, end in pairwise([0, *sorted({*range(BATCH, len(deltas), BATCH), *recalibrations}), len(deltas)]):
        if start in recalibrations and peaks:
            peaks = [_merge(peaks)]
            latest = peaks[0].filter(peaks[0]["settled"]).sort_by([("day", "descending"), ("account_key", "ascending")])
            configuration = Configuration(reference=calibrate(stream, {}, latest[:MOST_PEAKS]))
        scored = score(stream, configuration, profiles, profile_of[start:end], deltas[start:end])
        risk[start:end], ratios[start:end] = scored.risk, scored.score
        peaks.append(scored.peaks(np.arange(end - start)))

    event = reconciled.event_of[record]
    event_risk, event_ratios = np.zeros(len(reconciled.events)), np.zeros(len(reconciled.events))
    np.maximum.at(event_risk, event, risk)
    np.maximum.at(event_ratios, event, ratios)
    columns = {name: reconciled.events[name] for name in ("id", "account", "time")}
    events = pa.table(columns | {"risk": event_risk, "queued": event_risk >= configuration.cut, "ratios": event_ratios})
    return Backtest(events.sort_by("time"), _merge(peaks))


def _merge(batches: list[pa.Table]) -> pa.Table:
    peaks = pa.concat_tables(batches)
    return peaks.take(highest(*(to_array(peaks[name]) for name in ("score", "account_key", "day"))))
