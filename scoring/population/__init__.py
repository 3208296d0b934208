"""What accounts have in common. One sequencer a stream keeps it, and adds it to each delta."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from scoring.columns import to_array, to_binary, with_columns
from scoring.derived import with_circumstances
from scoring.lists import Lists
from scoring.population.charges import Charges
from scoring.population.layout import EVENT, Crowd
from scoring.population.observations import lessons_of, observations_of
from scoring.population.observe import observe
from scoring.streams import Stream

__all__ = ["Charges", "Crowd", "Population", "observations_of"]


@dataclass
class Population:
    stream: Stream
    zone: str = "UTC"
    lists: Lists = field(default_factory=Lists)
    charges: Charges = field(default_factory=Charges)
    crowd: Crowd = field(default_factory=Crowd.blank)

    def prepare(self, deltas: pa.Table, learn: bool = True) -> pa.Table:
        """Adds what `observations_of` needs."""
        deltas = self.charges.annotate(self.stream, deltas, learn)
        return self.lists.annotate(self.stream, with_circumstances(self.stream, deltas, self.zone))

    def annotate(self, prepared: pa.Table, observations: np.ndarray, learn: bool = True) -> pa.Table:
        """`observations` are the deltas' own, with those of any labels among them."""
        views, links = observe(self.stream, self.crowd, observations, learn)
        if len(observations) > len(prepared):
            events = np.flatnonzero(observations["kind"] == EVENT)
            views, links = views.take(events), links.take(events, axis=0)
        return with_columns(prepared, crowd=to_binary(views), links=to_binary(links))

    def learn(self, observations: np.ndarray) -> None:
        observe(self.stream, self.crowd, observations)

    def lessons(self, prepared: pa.Table, labels: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        """What the labels teach of their accounts' prepared deltas, and the label behind each lesson."""
        events = prepared.filter(prepared["fresh"])
        return lessons_of(self.stream, observations_of(self.stream, events), to_array(events["start"]), labels)

    def look(self, deltas: pa.Table) -> pa.Table:
        """For a replay: events that were counted when they came."""
        prepared = self.prepare(deltas, learn=False)
        return self.annotate(prepared, observations_of(self.stream, prepared), learn=False)
