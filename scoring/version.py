"""What a lead can set. All of it fits in JSON."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, Self

from scoring.rules import Clause, Rule
from scoring.streams import Stream

DEFAULT_CUT = 99.9
DEFAULT_SEGMENT = ""

Weights = Mapping[str, Mapping[str, float]]
"""Segment, then metric, to a number. What a segment leaves out comes from the default segment, then from the stream."""


@dataclass(frozen=True)
class Settings:
    weights: Weights = field(default_factory=dict)
    floors: Weights = field(default_factory=dict)
    """Factors on each metric's floors."""
    segments: tuple[Rule, ...] = ()
    """An event is in the first that fits it, or else in the segment that its record names."""
    cut: float = DEFAULT_CUT
    segment_cuts: Mapping[str, float] = field(default_factory=dict)
    cases_a_day: float | None = None
    """Sets the cut from the account-days seen. It is no cap: whatever ranks past that cut opens a case."""
    blend: Literal["share", "rank-sum"] = "share"
    shares: Mapping[str, float] = field(default_factory=dict)
    """By detector. What is left out comes from the trained models, then from the detector."""
    attenuation: float = 0.5
    """The part of a trusted heavy user's volume-driven score that is taken off."""
    rules: tuple[Rule, ...] = ()

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        rules: dict[str, Any] = {
            name: tuple(map(rule_from_json, stored.get(name, ()))) for name in ("segments", "rules")
        }
        return cls(**{**stored, **rules})

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def segment_weights(stream: Stream, weights: Weights, segment: str) -> dict[str, float]:
    return _for_segment({metric.name: metric.weight for metric in stream.metrics}, weights, segment)


def segment_floors(stream: Stream, floors: Weights, segment: str) -> dict[str, float]:
    return _for_segment({metric.name: 1.0 for metric in stream.metrics}, floors, segment)


def _for_segment(built_in: dict[str, float], chosen: Weights, segment: str) -> dict[str, float]:
    own = {**chosen.get(DEFAULT_SEGMENT, {}), **chosen.get(segment, {})}
    return {name: own.get(name, number) for name, number in built_in.items()}


def rule_from_json(stored: Mapping[str, Any]) -> Rule:
    clauses: dict[str, Any] = {"clauses": tuple(Clause(**clause) for clause in stored["clauses"])}
    return Rule(**{**stored, **clauses})
