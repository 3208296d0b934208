"""A scoring configuration."""

from collections.abc import Mapping

from scoring.streams import Stream

DEFAULT_CUT = 99.9
DEFAULT_SEGMENT = ""

Weights = Mapping[str, Mapping[str, float]]
"""Segment, then metric, to weight. What a segment leaves out comes from the default segment, then from the stream."""


def segment_weights(stream: Stream, weights: Weights, segment: str) -> dict[str, float]:
    built_in = {metric.name: metric.weight for metric in stream.metrics}
    chosen = {**weights.get(DEFAULT_SEGMENT, {}), **weights.get(segment, {})}
    return {name: chosen.get(name, weight) for name, weight in built_in.items()}
