"""Everything that detectors, models and rules can see of a batch, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa

from scoring.columns import from_binary, to_array, to_matrix
from scoring.population.layout import CROWD_VIEW, LINK_VIEW, MOST_BINS, NO_CELL
from scoring.profile.advance import advance
from scoring.profile.layout import WEEK_WINDOW, WINDOWS
from scoring.profile.views import Features
from scoring.streams import Kind, Stream
from scoring.streams.declaration import Metric


@dataclass(frozen=True)
class Inputs:
    """Each array has a row for each delta."""

    stream: Stream
    deltas: pa.Table
    crowd: np.ndarray
    features: Features

    @classmethod
    def of(cls, stream: Stream, profiles: np.ndarray, profile_of: np.ndarray, deltas: pa.Table) -> "Inputs":
        """Updates the profiles in place. `profile_of` gives each delta's index among them."""
        crowd = from_binary(deltas["crowd"], CROWD_VIEW)
        return cls(stream, deltas, crowd, advance(stream, profiles, profile_of, deltas, crowd))

    @classmethod
    def joined(cls, parts: list["Inputs"]) -> "Inputs":
        features = (
            np.concatenate([getattr(part.features, name) for part in parts]) for name in vars(parts[0].features)
        )
        deltas, crowd = pa.concat_tables(part.deltas for part in parts), np.concatenate([part.crowd for part in parts])
        return cls(parts[0].stream, deltas, crowd, Features(*features))

    def __len__(self) -> int:
        return len(self.deltas)

    @property
    def context(self) -> np.ndarray:
        return self.features.context

    @cached_property
    def links(self) -> np.ndarray:
        return to_matrix(self.deltas["links"], LINK_VIEW, len(self.stream.links))

    def take(self, rows: np.ndarray) -> "Inputs":
        parts = (each.take(rows, axis=0) for each in (self.features.values, self.features.baselines, self.context))
        return Inputs(self.stream, self.deltas.take(rows), self.crowd.take(rows), Features(*parts))

    def event(self, row: int) -> dict[str, object]:
        return self.deltas.slice(row, 1).to_pylist()[0]

    def matrix(self, names: tuple[str, ...]) -> np.ndarray:
        """By feature, then delta."""
        matrix = np.empty((len(names), len(self)), np.float32)
        known = features_of(self.stream)
        # In blocks, so that each record is still in the cache when its next field is wanted.
        for first in range(0, len(self), BLOCK):
            block = self._block(slice(first, first + BLOCK))
            for index, name in enumerate(names):
                matrix[index, first : first + BLOCK] = known[name].read(block)
        return np.nan_to_num(matrix, copy=False, nan=-1, posinf=1e30, neginf=-1e30)

    def _block(self, rows: slice) -> "Inputs":
        features = Features(self.features.values[rows], self.features.baselines[rows], self.context[rows])
        return Inputs(self.stream, self.deltas[rows], self.crowd[rows], features)


BLOCK = 4096


@dataclass(frozen=True)
class Feature:
    label: str
    """Completes "Its ... is"."""
    read: Callable[[Inputs], np.ndarray]
    relative: bool = False
    """Of the last day at most, against the account's own past. It is about 0 where nothing is unusual."""


@cache
def features_of(stream: Stream) -> dict[str, Feature]:
    features = _of_the_account(stream)
    for index, metric in enumerate(stream.metrics):
        for window in range(len(WINDOWS)):
            features |= _of_a_window(stream, metric, index, window)
    for index, component in enumerate(stream.components):
        label = component.label.lower()
        features[f"{component.name}_surprise"] = Feature(f"{label} surprise", _context("surprises", index), True)
        features[f"{component.name}_bin"] = Feature(f"kind of {label}", _bin(index))
    for index, habit in enumerate(stream.habits):
        features[f"share_{habit.name}"] = Feature(f"share of {stream.name} {habit.label}", _context("habits", index))
    for index, link in enumerate(stream.links):
        for name, words in LINK_WORDS.items():
            if link.specific or name in OF_ANY_LINK or (link.campaigns and name in OF_CAMPAIGNS):
                features[f"{link.name}_{name}"] = Feature(f"{link.label.lower()}'s {words}", _link(index, name))
    return features


# How busy a whole country is says little but the date.
OF_ANY_LINK, OF_CAMPAIGNS = ("all_accounts", "reputation"), ("miss_share", "heat", "growth")
LINK_WORDS = {
    "accounts": "count of accounts in the last day or so",
    "all_accounts": "count of accounts in the last months",
    "miss_share": "share of misses",
    "heat": "sign of a campaign",
    "daily_events": "usual events a day",
    "growth": "events in the last day over its usual",
    "reputation": "reputation for fraud",
    "fraud": "count of confirmed frauds",
    "since_fraud": "days since its last fraud",
    "run_of_frauds": "run of ordinary-looking frauds",
    "since_latest_fraud": "days since the last fraud of its run",
    "since_previous_fraud": "days since the last fraud but one of its run",
    "since_first_fraud": "days since its run of frauds began",
}


def _of_the_account(stream: Stream) -> dict[str, Feature]:
    features = {
        "history_days": Feature("age in days", _context("history_days")),
        "daily_events": Feature(f"usual count of {stream.name} a day", _context("daily_events")),
        "idle_days": Feature(f"days since the last {stream.noun}", _context("idle_days")),
        "growth": Feature("volume over its first month's", _context("growth")),
        "time_share": Feature("usual activity at this time of week", _context("time_share")),
        "segment_movement": Feature("segment's volume over its usual", _context("movement")),
        "contact_overlap": Feature("overlap with known fraud's contacts", _context("overlap")),
        "surprise": Feature(f"{stream.noun}'s surprise", _context("surprise"), True),
        "chance": Feature(f"{stream.noun}'s part in the surprises", _context("chance")),
        "slow_evidence": Feature("surprises of the last weeks", _context("evidence", 0)),
        "fast_evidence": Feature("surprises of the last hours", _context("evidence", 1), True),
        "account_score": Feature("signature score", _context("account_score"), True),
        "past_record": Feature("doublings past its record today", _context("past_record")),
        "streak": Feature("run of days past its record", _context("streak")),
        "usual_contact": Feature(f"{stream.contact}'s familiarity", _context("vouched")),
        "usual_share": Feature("recent share with usual contacts", _context("vouched_share")),
        "hour": Feature("hour of the day", _column("hour")),
    }
    if stream.size:
        features["over_median"] = Feature(f"log of {stream.size} over its median", _context("over_quantile", 0))
        features["over_high"] = Feature(f"log of {stream.size} over its usual high", _context("over_quantile", 1), True)
        features["over_mean"] = Feature(f"{stream.size} over its mean", _context("over_mean"), True)
        features["oversize"] = Feature(f"recent count of oversize {stream.name}", _context("oversize"))
        features[stream.size] = Feature(stream.size, _column(stream.size))
    if stream.money:
        features["charge"] = Feature(f"{stream.money} in typical charges", _column("charge"))
    if stream.money and stream.has_duration:
        features["price"] = Feature("price a minute in typical charges", _column("price"))
    return features


def _of_a_window(stream: Stream, metric: Metric, index: int, window: int) -> dict[str, Feature]:
    is_money = stream.unit(metric) is Kind.MONEY

    def value(inputs: Inputs) -> np.ndarray:
        return inputs.features.values[:, window, index]

    def ratio(inputs: Inputs) -> np.ndarray:
        floor = metric.floors[window] / 2 * (inputs.context["typical_charge"] if is_money else 1)
        return value(inputs) / np.maximum(inputs.features.baselines[:, window, index] + floor, 1e-9)

    name, label = f"{metric.name}_{WINDOWS[window]}", f"{metric.label.lower()} this {WINDOWS[window]}"
    return {
        name: Feature(label, value),
        f"{name}_ratio": Feature(f"{label} over its usual", ratio, window != WEEK_WINDOW),
    }


def _context(name: str, index: int | None = None) -> Callable[[Inputs], np.ndarray]:
    return lambda inputs: inputs.context[name] if index is None else inputs.context[name][:, index]


def _bin(index: int) -> Callable[[Inputs], np.ndarray]:
    places = np.append(np.arange(NO_CELL) % MOST_BINS, -1)
    return lambda inputs: places[inputs.context["cells"][:, index]]


def _link(index: int, name: str) -> Callable[[Inputs], np.ndarray]:
    return lambda inputs: inputs.links[name][:, index]


def _column(name: str) -> Callable[[Inputs], np.ndarray]:
    return lambda inputs: to_array(inputs.deltas[name], missing=0).clip(max=1e30 if name != "hour" else 24)
