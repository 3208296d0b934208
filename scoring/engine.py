"""Deltas in, risks out. Live scoring, replay and backtest all come through here."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from scoring.breakdown import Breakdown
from scoring.clock import DAY
from scoring.columns import Column, from_binary, to_array, to_binary, to_codes, whole
from scoring.detectors import ratios
from scoring.profile import Features, advance
from scoring.profile.baselines import SETTLED_DAYS
from scoring.reference import Reference
from scoring.streams import Stream
from scoring.version import DEFAULT_CUT, Weights, segment_weights


@dataclass(frozen=True)
class Configuration:
    weights: Weights = field(default_factory=dict)
    cut: float = DEFAULT_CUT
    reference: Reference = field(default_factory=Reference)


@dataclass(frozen=True)
class Scored:
    """Each array has a row for each delta."""

    stream: Stream
    configuration: Configuration
    deltas: pa.Table
    features: Features
    points: np.ndarray
    score: np.ndarray
    risk: np.ndarray

    @property
    def time(self) -> np.ndarray:
        return self.features.context["clock"]

    @property
    def late(self) -> np.ndarray:
        return self.features.context["late"]

    @property
    def queued(self) -> np.ndarray:
        return self.risk >= self.configuration.cut

    def explain(self, row: int) -> Breakdown:
        weights = segment_weights(self.stream, self.configuration.weights, self.deltas["segment"][row].as_py() or "")
        return ratios.explain(self.stream, self.features, row, weights, self.deltas["start"][row].as_py())

    def peaks(self, rows: np.ndarray) -> pa.Table:
        """The highest of these rows on each account-day."""
        rows = rows[highest(self.score[rows], to_array(self.deltas["account_key"])[rows], self.time[rows] // DAY)]
        return pa.table(
            {
                "account_key": self.deltas["account_key"].take(rows),
                "day": (self.time[rows] // DAY).astype(np.int32),
                "segment": self.deltas["segment"].take(rows).fill_null(""),
                "score": self.score[rows],
                "risk": self.risk[rows],
                "settled": self.features.context["history_days"][rows] >= SETTLED_DAYS,
                "points": to_binary(self.points[rows]),
            }
        )


def score(
    stream: Stream, configuration: Configuration, profiles: np.ndarray, profile_of: np.ndarray, deltas: pa.Table
) -> Scored:
    """Updates the profiles in place. `profile_of` gives each delta's index among them."""
    features = advance(stream, profiles, profile_of, deltas)
    points = ratios.points_of(stream, features)
    scores = _weigh(stream, configuration.weights, points, deltas["segment"])
    return Scored(stream, configuration, deltas, features, points, scores, configuration.reference.risk(scores))


def rescore_peaks(stream: Stream, weights: Weights, peaks: pa.Table) -> np.ndarray:
    points = from_binary(peaks["points"], np.float32).reshape(len(peaks), len(stream.metrics))
    return _weigh(stream, weights, points, peaks["segment"])


def highest(scores: np.ndarray, *keys: np.ndarray) -> np.ndarray:
    """The index of the highest score of each combination of keys; the first of them on a tie."""
    groups = pa.table({str(place): key for place, key in enumerate(keys)})
    order = np.argsort(-scores, kind="stable")
    ranked = groups.take(order).append_column("rank", pa.array(np.arange(len(order))))
    return order[
        to_array(ranked.group_by(groups.column_names, use_threads=False).aggregate([("rank", "min")])["rank_min"])
    ]


def _weigh(stream: Stream, weights: Weights, points: np.ndarray, segments: Column) -> np.ndarray:
    codes, names = to_codes(whole(segments))
    table = np.array([list(segment_weights(stream, weights, name).values()) for name in names], float)
    return (points * table.reshape(len(names), len(stream.metrics))[codes]).sum(axis=1)
