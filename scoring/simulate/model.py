"""What a stream declares in order to be simulated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.random import Generator

from scoring.simulate.events import Events
from scoring.simulate.population import Persona, Population
from scoring.simulate.scene import Attack, Scene

Play = Callable[[Scene], Attack]


def one_record_each(people: Population, events: Events) -> Events:
    return {**events, "event": np.arange(len(events["time"]))}


@dataclass(frozen=True)
class Model:
    """Honest and fraudulent events pass through the same `settle`, `record` and `write`, so form betrays neither."""

    personas: Sequence[Persona]
    honest: Callable[[Generator, Population], Events]
    attacks: Sequence[Play]  # a function's name is the kind's name
    # Rounds and prices events, and adds `end` and `loss` (what the event costs if it is fraud).
    settle: Callable[[Population, Events], Events]
    write: Callable[[Events], dict[str, pa.Array]]
    # Adds `event`, the row that a record tells of, and `updated` (-1 for none) where the source has it.
    record: Callable[[Population, Events], Events] = one_record_each

    @property
    def kinds(self) -> dict[str, Play]:
        return {play.__name__: play for play in self.attacks}
