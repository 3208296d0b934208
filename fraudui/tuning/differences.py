"""What sets two configurations apart, in words."""

from collections.abc import Iterator
from typing import NamedTuple

from fraudui.tuning.choices import Choices
from scoring.detectors import DETECTORS
from scoring.rules import Rule
from scoring.streams import Stream
from scoring.version import segment_floors, segment_weights

BLENDS = {"share": "Any sure detector", "rank-sum": "Rank sum"}


class Difference(NamedTuple):
    what: str
    before: str
    after: str


def differences(stream: Stream, before: Choices, after: Choices) -> list[Difference]:
    found = [*_of_the_queue(before, after), *_of_metrics(stream, before, after), *_of_rules(stream, before, after)]
    return [each for each in found if each.before != each.after]


def _of_the_queue(*sides: Choices) -> Iterator[Difference]:
    both = [side.settings for side in sides]
    yield Difference("Models", *(f"Model {side.model_id}" if side.model_id else "None" for side in sides))
    yield Difference("Queue cut", *(f"{side.cut:g}" for side in both))
    yield Difference("Cases a day", *(_number(side.cases_a_day, "Not set") for side in both))
    for name in sorted({name for side in both for name in side.segment_cuts}):
        yield Difference(f"Queue cut in {name}", *(_number(side.segment_cuts.get(name), "Default") for side in both))
    yield Difference("Blend", *(BLENDS[side.blend] for side in both))
    for name, detector in DETECTORS.items():
        yield Difference(f"Share of {detector.label}", *(_number(side.shares.get(name), "Automatic") for side in both))
    yield Difference("Attenuation", *(f"{100 * side.attenuation:g}%" for side in both))


def _of_metrics(stream: Stream, *sides: Choices) -> Iterator[Difference]:
    for noun, name, in_effect in ("weight", "weights", segment_weights), ("floor factor", "floors", segment_floors):
        tables = [getattr(side.settings, name) for side in sides]
        for segment in sorted({segment for table in tables for segment in table}):
            effective = [in_effect(stream, table, segment) for table in tables]
            for metric in stream.metrics:
                before, after = (table.get(segment, {}).get(metric.name) for table in tables)
                if before != after:
                    what = f"{metric.label} {noun}" + (f" in {segment}" if segment else "")
                    shown = [f"{each[metric.name]:g}" for each in effective]
                    if segment and shown[0] == shown[1]:
                        shown = [_number(before, "Default"), _number(after, "Default")]
                    yield Difference(what, *shown)


def _of_rules(stream: Stream, *sides: Choices) -> Iterator[Difference]:
    for noun, name in ("Segment", "segments"), ("Rule", "rules"):
        both = [{rule.name: rule for rule in getattr(side.settings, name)} for side in sides]
        for key in both[0] | both[1]:
            yield Difference(f"{noun} “{key}”", *(_rule(stream, side.get(key), noun == "Rule") for side in both))
        if name == "segments":
            orders = (", ".join(key for key in side if key in both[0] and key in both[1]) for side in both)
            yield Difference("Order of segments", *orders)


def effect_of(rule: Rule) -> str:
    return "opens a case" if rule.opens_case else f"evidence of weight {rule.weight:g}"


def _rule(stream: Stream, rule: Rule | None, with_effect: bool) -> str:
    return "None" if rule is None else rule.in_words(stream) + (f": {effect_of(rule)}" if with_effect else "")


def _number(number: float | None, otherwise: str) -> str:
    return otherwise if number is None else f"{number:g}"
