"""The pipeline's steps, in memory."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from scoring.calibration import calibrate, checkpoints, reference_days
from scoring.clock import NEVER
from scoring.columns import to_array, with_columns
from scoring.configuration import Configuration
from scoring.deltas import deltas_of
from scoring.detectors import DETECTORS
from scoring.engine import detect
from scoring.history import History
from scoring.label_files import resolve_labels
from scoring.labelling import known_before
from scoring.outcomes import in_queue, outcomes_of
from scoring.peaks import highest_of, merged, peaks_of
from scoring.population import Population
from scoring.reconcile import Reconciled, in_known_order, reconcile
from scoring.reference import risk_of
from scoring.streams import Stream
from scoring.version import Settings


@dataclass(frozen=True)
class Backtest:
    reconciled: Reconciled
    history: History
    outcomes: pa.Table
    """For each of the history's deltas."""
    configuration: Configuration
    """The last one in force."""
    tested_from: int
    unmatched_labels: int

    @cached_property
    def events(self) -> pa.Table:
        """`id`, `account`, `time`, `risk`, `queued`, `campaign` and each detector's risk, at each event's peak."""
        events, outcomes = self.reconciled.events, self.outcomes
        event = self.reconciled.event_of[to_array(self.history.deltas["record"])]

        def peak(values: np.ndarray) -> np.ndarray:
            rows = np.full(len(events), -1)
            best = highest_of(values.astype(float), event)
            rows[: len(best)] = best
            return np.append(values, np.zeros(1, values.dtype))[rows]

        detectors = {name: peak(to_array(outcomes[name])) for name in DETECTORS}
        return with_columns(
            events.select(["id", "account", "time"]),
            risk=risk_of(peak(to_array(outcomes["score"]))),
            queued=peak(in_queue(outcomes)),
            campaign=peak(to_array(outcomes["campaign"]) != 0),
            **{name: pa.array(risk_of(rarity), mask=rarity < 0) for name, rarity in detectors.items()},
        ).sort_by("time")


def backtest(
    stream: Stream,
    records: pa.Table,
    labels: pa.Table | None = None,
    train_until: int | None = None,
    settings: Settings | None = None,
    population: Population | None = None,
) -> Backtest:
    """`records` come from `identify`, and `labels` from `read_labels`.

    It recalibrates as a new install does. At `train_until` it trains, and freezes the result as a published version.
    """
    reconciled = reconcile(stream, in_known_order(stream, records))
    resolved, unmatched = resolve_labels(stream, labels, reconciled.events, train_until)
    history = History.of(population or Population(stream), [deltas_of(stream, reconciled)], resolved)
    records_at = [first for first, _ in checkpoints(reconciled.outcomes, 0, 0)]
    recalibrations = set(np.searchsorted(to_array(history.deltas["record"]), records_at).tolist())
    training = None if train_until is None else int(np.searchsorted(history.known, train_until))
    if training is not None:
        recalibrations = {row for row in recalibrations if row < training} | {training}

    configuration, outcomes = Configuration(settings or Settings()), []
    peaks: list[pa.Table] = []
    for first, inputs in history.batches(*recalibrations):
        if first in recalibrations and peaks:
            peaks = [merged(peaks)]
            days = reference_days(peaks[0], known_before(history.labels, history.known[first]))
            if first == training and train_until is not None:
                # Imported late, since XGBoost and scikit-learn take seconds to load.
                from scoring.learn.training import train

                configuration = replace(configuration, reference=calibrate(stream, configuration, days))
                configuration = replace(configuration, models=train(history.before(train_until), configuration))
            configuration = replace(configuration, reference=calibrate(stream, configuration, days))
        scored = detect(inputs, configuration)
        outcomes.append(outcomes_of(scored))
        if first < max(recalibrations, default=0):
            peaks.append(peaks_of(scored, np.flatnonzero(~scored.late)))
    tested_from = NEVER if train_until is None else train_until
    return Backtest(reconciled, history, pa.concat_tables(outcomes), configuration, tested_from, unmatched)
