"""Conditions that a lead writes as field, comparison and value."""

import json
import operator
import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import to_array
from scoring.features import features_of
from scoring.inputs import EVERY_ROW, Inputs
from scoring.profile.layout import WINDOWS
from scoring.streams import Kind, Stream

NUMERIC = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
TEXTUAL = ("is", "is not", "starts with", "contains")
FEW = 0.3
"""Once a rule can hold for only this share of events, picking those out is quicker than testing all."""
EXTRA = "extra."
"""With a column's name after it, any other column of the source."""


@dataclass(frozen=True)
class Clause:
    field: str
    comparison: str
    value: float | str
    """For `is` and `is not`, text may list several values between commas."""

    def check(self, stream: Stream) -> None:
        """Raises a ValueError that says what is wrong."""
        if self.field in numeric_fields(stream):
            if self.comparison not in NUMERIC or isinstance(self.value, str) or not np.isfinite(self.value):
                raise ValueError(f"{self.field} is a number: compare it with {', '.join(NUMERIC)} and a number.")
        elif self.field in text_fields(stream) or self.field.startswith(EXTRA):
            if self.comparison not in TEXTUAL or not isinstance(self.value, str):
                raise ValueError(f"{self.field} is text: compare it with {', '.join(TEXTUAL)} and some text.")
        else:
            raise ValueError(f"There is no field {self.field!r} in {stream.name}.")

    def holds(self, inputs: Inputs, rows: np.ndarray | slice = EVERY_ROW) -> np.ndarray:
        """Never where the event lacks the field."""
        if self.comparison in NUMERIC:
            if self.field in inputs.deltas.column_names:
                numbers = inputs.deltas[self.field].to_numpy()[rows]
            else:
                numbers = inputs.matrix((self.field,), rows)[0]
            return NUMERIC[self.comparison](numbers, self.value)
        text, wanted = pc.utf8_lower(_text(inputs.deltas, self.field, rows)), str(self.value).lower()
        if self.comparison in ("is", "is not"):
            listed = to_array(pc.is_in(text, pa.array([each.strip() for each in wanted.split(",")])))
            return to_array(text.is_valid()) & (listed == (self.comparison == "is"))
        test = pc.starts_with if self.comparison == "starts with" else pc.match_substring
        return to_array(test(text, wanted), missing=False)

    def in_words(self, stream: Stream) -> str:
        label = numeric_fields(stream).get(self.field, self.field.removeprefix(EXTRA))
        return f"{label} {self.comparison} {self.value if isinstance(self.value, str) else f'{self.value:g}'}"


@dataclass(frozen=True)
class Rule:
    name: str
    clauses: tuple[Clause, ...]
    opens_case: bool = False
    """Whatever its rank. If not, it is evidence, which counts for as much as it is rare."""
    weight: float = 1.0

    def holds(self, inputs: Inputs) -> np.ndarray:
        held = np.ones(len(inputs), bool)
        for clause in self.clauses:
            if count := np.count_nonzero(held):
                rows = np.flatnonzero(held) if count < len(held) * FEW else EVERY_ROW
                held[rows] &= clause.holds(inputs, rows)
        return held

    def in_words(self, stream: Stream) -> str:
        return " and ".join(clause.in_words(stream) for clause in self.clauses)


def numeric_fields(stream: Stream) -> dict[str, str]:
    """Each name, and its words."""
    own = [name for name in stream.own_event_fields if stream.fields[name].kind in (Kind.MONEY, Kind.SECONDS)]
    named = {name: feature.label for name, feature in features_of(stream).items()}
    words = {name: name for name in own} | {"weekday": "day of the week (Monday is 0)"} | named
    timed = [name for name in own if stream.fields[name].kind == Kind.SECONDS]
    timed += [f"{metric.name}_{window}" for metric in stream.metrics if metric.sums in timed for window in WINDOWS]
    return words | {name: f"{words[name]} in seconds" for name in timed}


def text_fields(stream: Stream) -> list[str]:
    """A flag is `true` or `false`."""
    own = [name for name in stream.own_event_fields if stream.fields[name].kind in (Kind.TEXT, Kind.CHOICE, Kind.FLAG)]
    return ["account", "customer", "segment", "namespace", *own]


def _text(deltas: pa.Table, field: str, rows: np.ndarray | slice) -> pa.ChunkedArray:
    column = deltas["extra" if field.startswith(EXTRA) else field]
    column = column[rows] if isinstance(rows, slice) else column.take(rows)
    if not field.startswith(EXTRA):
        return column.cast(pa.string())
    key = re.escape(json.dumps(field.removeprefix(EXTRA), ensure_ascii=False)).replace("\\ ", " ")
    return pc.struct_field(pc.extract_regex(column, rf'[{{,] ?{key}: ?"(?P<value>(?:[^"\\]|\\.)*)"'), "value")
