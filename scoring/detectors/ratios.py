"""Baseline ratios: each doubling of a metric over the account's own baseline adds the metric's weight."""

from typing import Any

import numpy as np

from scoring.breakdown import NEWCOMER, Term, sentences_of
from scoring.columns import to_array
from scoring.compiled import kernel, kernel_step
from scoring.detectors.detector import Batch, Detector
from scoring.profile.baselines import SETTLED_DAYS, confidence, unit_of
from scoring.profile.layout import DAY_WINDOW, HOUR_WINDOW, WEEK_WINDOW, WINDOWS, unpack_currency
from scoring.profile.tables import metric_table
from scoring.profile.windows import window_start
from scoring.streams import Stream
from scoring.version import DEFAULT_SEGMENT, Weights, segment_floors, segment_weights

WINDOW_WEIGHTS = (1.0, 1.0, 0.5)
VOUCHED_RELIEF, VOUCHED_UP_TO = 0.6, 2.5
"""Use of usual contacts weighs less, until the day has this many times the usual count of events."""
MOVEMENT_REACH = (1.0, 1.0, 0.3)
DISCOUNTS = (
    "",
    "short history",
    NEWCOMER,
    "no longer going on",
    "trusted",
    "its segment is busy",
    "mostly with usual contacts",
)
PLAIN, SHORT_HISTORY, PEERS, STOPPED, TRUSTED, MOVED, VOUCHED = range(len(DISCOUNTS))
TERM = np.dtype([("baseline", "f4"), ("floor", "f4"), ("share", "f4"), ("discount", "i4")])


class Ratios(Detector):
    name, label, share = "ratios", "Baseline ratios", 0.3
    priors = {
        "calls": (0.0, 0.2, 0.8, 2.0, 4.0, 7.0, 11.0, 22.0, 46.0),
        "logins": (0.0, 0.2, 0.8, 2.4, 4.5, 7.0, 10.0, 15.0, 26.0),
        "payments": (0.0, 0.3, 1.5, 4.0, 7.5, 11.5, 16.0, 25.0, 43.0),
    }

    def score(self, batch: Batch) -> np.ndarray:
        return weigh(batch.stream, batch.configuration.settings.weights, self.points(batch), *batch.segments)

    def points(self, batch: Batch) -> np.ndarray:
        """By delta and metric. The score is these times the segment's weights."""
        return _points(*_arguments(batch), np.zeros((0, 0, 0), TERM))

    def workings(self, batch: Batch) -> dict[str, np.ndarray]:
        """The numbers of each Term, by delta, window and metric."""
        stream, value, (codes, names) = batch.stream, batch.inputs.features.values.astype(float), batch.segments
        _points(*_arguments(batch), details := np.zeros(value.shape, TERM))
        baseline, floor = details["baseline"].astype(float), details["floor"].astype(float)
        ratio = np.divide(value, limit := np.maximum(baseline, floor), out=np.zeros_like(value), where=limit > 0)
        weight = _weight_table(stream, batch.configuration.settings.weights, names)[codes, None] * details["share"]
        return {
            "value": value,
            "baseline": baseline,
            "floor": floor,
            "ratio": ratio,
            "weight": weight,
            "discount": np.array(DISCOUNTS)[details["discount"]],
            "contribution": weight * np.log2(np.maximum(ratio, 1)),
        }

    def terms(self, batch: Batch) -> tuple[Term, ...]:
        """For a batch of one delta."""
        workings = {name: numbers[0].tolist() for name, numbers in self.workings(batch).items()}
        starts = [window_start(window, int(batch.inputs.context["clock"][0])) for window in range(len(WINDOWS))]
        return tuple(
            Term(
                metric=metric.name,
                label=metric.label,
                phrase=metric.phrase,
                unit=unit.value if (unit := batch.stream.unit(metric)) else None,
                window=WINDOWS[window],
                since=starts[window],
                **{name: numbers[window][index] for name, numbers in workings.items()},
            )
            for index, metric in enumerate(batch.stream.metrics)
            for window in range(len(WINDOWS))
        )

    def reasons(self, batch: Batch) -> list[str]:
        context = batch.inputs.context[0]
        return sentences_of(self.terms(batch), unpack_currency(context["currency"]), int(context["history_days"]))


def weigh(stream: Stream, weights: Weights, points: np.ndarray, codes: np.ndarray, names: list[str]) -> np.ndarray:
    return _weighed(points, _weight_table(stream, weights, names), codes)


def _weight_table(stream: Stream, weights: Weights, segments: list[str]) -> np.ndarray:
    table = np.array([list(segment_weights(stream, weights, name).values()) for name in segments], float)
    return table.reshape(len(segments), len(stream.metrics))


@kernel
def _weighed(points: np.ndarray, weights: np.ndarray, codes: np.ndarray) -> np.ndarray:
    scores = np.zeros(len(points))
    for row in range(len(points)):
        for metric in range(points.shape[1]):
            scores[row] += points[row, metric] * weights[codes[row], metric]
    return scores


def _arguments(batch: Batch) -> tuple[Any, Any, Any, Any, Any, Any, Any, Any, Any]:
    stream, features, (codes, names) = batch.stream, batch.inputs.features, batch.segments
    settings, known_peers, metrics = (
        batch.configuration.settings,
        batch.configuration.reference.peers,
        metric_table(stream),
    )
    floors, peers = np.zeros((2, len(names), len(WINDOWS), len(metrics)), np.float32)
    for index, name in enumerate(names):
        floors[index] = metrics["floors"].T * list(segment_floors(stream, settings.floors, name).values())
        peers[index] = known_peers.get(name) or known_peers.get(DEFAULT_SEGMENT) or 0
    relief = settings.attenuation * (features.context["trusted"] & to_array(batch.inputs.deltas["listed"].is_null()))
    count = [metric.name for metric in stream.metrics].index("count")
    return (
        metrics,
        count,
        floors,
        peers,
        codes,
        relief.astype(float),
        features.values,
        features.baselines,
        features.context,
    )


@kernel_step
def _has_stopped(values: np.ndarray, row: int, window: int, metric: int) -> bool:
    """A longer window counts only while the shorter ones hold half of their even share of it.

    Otherwise every honest call for a week after an attack would look like the attack.
    """
    hour, day = values[row, HOUR_WINDOW, metric], values[row, DAY_WINDOW, metric]
    return window != HOUR_WINDOW and (
        hour * 48 < day or (window == WEEK_WINDOW and day * 14 < values[row, window, metric])
    )


@kernel
def _points(
    metrics: np.ndarray,
    count: int,
    floors: np.ndarray,
    peers: np.ndarray,
    segment: np.ndarray,
    relief: np.ndarray,
    values: np.ndarray,
    baselines: np.ndarray,
    contexts: np.ndarray,
    details: np.ndarray,
) -> np.ndarray:
    """Given room for `details`, it also writes there how it came by them."""
    points = np.zeros((len(values), len(metrics)), np.float32)
    for row in range(len(values)):
        context = contexts[row]
        familiar = VOUCHED_RELIEF * (2 * context.vouched_share - 1)
        busier = values[row, DAY_WINDOW, count] / max(
            baselines[row, DAY_WINDOW, count], floors[segment[row], DAY_WINDOW, count]
        )
        for window in range(len(WINDOWS)):
            moved = 1 + max(context.movement - 1, 0) * MOVEMENT_REACH[window]
            for index in range(len(metrics)):
                metric, value = metrics[index], values[row, window, index]
                unit = unit_of(metric, context.typical_charge)
                floor = floors[segment[row], window, index] * unit * (moved if metric.is_volume else 1.0)
                if value <= floor and not len(details):
                    continue
                baseline, share = (
                    baselines[row, window, index] * moved,
                    confidence(context.history_days, metric.newcomer_share),
                )
                discount = SHORT_HISTORY if context.history_days < SETTLED_DAYS else MOVED if moved > 1.1 else PLAIN
                doublings = np.log2(value / max(baseline, floor)) if value > max(baseline, floor) > 0 else 0.0
                if context.history_days < SETTLED_DAYS and peers[segment[row], window, index]:
                    peer = max(peers[segment[row], window, index] * unit * moved, floor)
                    if value > peer > 0 and np.log2(value / peer) > share * doublings:
                        baseline, floor, share, discount, doublings = 0.0, peer, 1.0, PEERS, np.log2(value / peer)
                if doublings and not context.missed_hour and _has_stopped(values, row, window, index):
                    share, discount = 0.0, STOPPED
                elif doublings and relief[row] and metric.is_volume:
                    share, discount = share * (1 - relief[row]), TRUSTED
                elif doublings and familiar > 0:
                    share, discount = share * (1 - familiar * min(1.0, VOUCHED_UP_TO / max(busier, 1))), VOUCHED
                points[row, index] += WINDOW_WEIGHTS[window] * share * doublings
                if len(details):
                    term = details[row, window, index]
                    term.baseline, term.floor, term.share, term.discount = (
                        baseline,
                        floor,
                        WINDOW_WEIGHTS[window] * share,
                        discount,
                    )
    return points
