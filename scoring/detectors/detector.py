"""The one interface of a detector."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import to_codes
from scoring.configuration import Configuration
from scoring.inputs import Inputs
from scoring.reference import Knots
from scoring.streams import Stream


@dataclass(frozen=True)
class Batch:
    """Inputs under one configuration."""

    inputs: Inputs
    configuration: Configuration

    @property
    def stream(self) -> Stream:
        return self.inputs.stream

    @cached_property
    def segment(self) -> pa.ChunkedArray:
        segment = self.inputs.deltas["segment"].fill_null("")
        for rule in reversed(self.configuration.settings.segments):
            segment = pc.if_else(rule.holds(self.inputs), rule.name, segment)
        return segment

    @cached_property
    def segments(self) -> tuple[np.ndarray, list[str]]:
        """Each delta's index in a list of the segments' names."""
        return to_codes(self.segment)

    def take(self, rows: int | np.ndarray) -> "Batch":
        return Batch(self.inputs.take(np.atleast_1d(rows)), self.configuration)


class Detector:
    name: str
    label: str
    share: float
    """Its weight in the blend, unless labels or a lead say otherwise."""
    priors: dict[str, Knots]
    """For each stream, its provisional ranks."""

    def is_ready(self, configuration: Configuration) -> bool:
        return True

    def knots(self, stream: Stream, configuration: Configuration) -> Knots:
        return configuration.reference.knots.get(self.name) or self.priors[stream.name]

    def score(self, batch: Batch) -> np.ndarray:
        """A finite number for each delta. Higher is more suspicious."""
        raise NotImplementedError

    def reasons(self, batch: Batch) -> list[str]:
        """For a batch of one delta, the strongest first."""
        raise NotImplementedError
