"""When and how the engine fits its reference to the account-days that it has seen."""

import numpy as np
import pyarrow as pa

from scoring.columns import to_array
from scoring.engine import rescore_peaks
from scoring.reconcile import NEW
from scoring.reference import Reference, fit_reference
from scoring.streams import Stream
from scoring.version import DEFAULT_SEGMENT, Weights, segment_weights

FIRST_CHECKPOINT = 2_000
GROWTH = 1.5
MOST_PEAKS = 500_000
"""A reference is fitted to at most this many of the latest settled account-days."""


def checkpoints(outcomes: np.ndarray, events: int, calibrated_at: int) -> list[tuple[int, int]]:
    """Where in a batch to recalibrate: the first record after each checkpoint, and the count of events there.

    Counting events makes the places the same however the records are batched, and a repeated file adds none.
    """
    new = np.flatnonzero(outcomes == NEW)
    found = []
    while (calibrated_at := max(FIRST_CHECKPOINT, int(calibrated_at * GROWTH), events)) < events + len(new):
        found.append((int(new[calibrated_at - events]), calibrated_at))
    return found


def calibrate(stream: Stream, weights: Weights, peaks: pa.Table) -> Reference:
    """`peaks` are settled account-days that no fraud label covers."""
    built_in = sum(metric.weight for metric in stream.metrics)
    scale = sum(segment_weights(stream, weights, DEFAULT_SEGMENT).values()) / built_in
    return fit_reference(rescore_peaks(stream, weights, peaks), len(np.unique(to_array(peaks["day"]))), scale or 1)
