"""A stream's past in memory, as the sequencer would have passed it on. Backtests, training and what-if start here."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scoring.columns import to_array
from scoring.features import Inputs
from scoring.labelling import LABELS, are, label_of
from scoring.population import Population, label_observations, observations_of
from scoring.profile.layout import blank_profiles
from scoring.streams import Stream

BATCH = 50_000


@dataclass(frozen=True)
class History:
    stream: Stream
    deltas: pa.Table
    """In known-time order, with all that the population adds."""
    labels: pa.Table = field(default_factory=LABELS.empty_table)

    @classmethod
    def of(cls, population: Population, deltas: pa.Table, labels: pa.Table | None = None) -> "History":
        """Each label reaches the links at its `known_at`, or when its last event is known if that is later."""
        stream, labels = population.stream, LABELS.empty_table() if labels is None else labels.sort_by("known_at")
        deltas = population.prepare(deltas)
        events = observations_of(stream, deltas)
        verdicts = labels.filter(pc.field("label") != "nonpayment")
        covering = label_of(deltas, verdicts)
        taught, label = label_observations(events, covering, are(verdicts, "fraud"))
        place = np.searchsorted(to_array(deltas["known"]), to_array(verdicts["known_at"]), "right")
        np.maximum.at(place, covering[covering >= 0], np.flatnonzero(covering >= 0) + 1)
        order = np.lexsort((label, place[label]))
        return cls(stream, population.annotate(deltas, np.insert(events, place[label][order], taught[order])), labels)

    @cached_property
    def known(self) -> np.ndarray:
        return to_array(self.deltas["known"])

    def before(self, time: int) -> "History":
        """What was known before then."""
        labels = self.labels.filter(to_array(self.labels["known_at"]) < time)
        return History(self.stream, self.deltas[: np.searchsorted(self.known, time)], labels)

    def batches(self, *breaks: int) -> Iterator[tuple[int, Inputs]]:
        """Takes blank profiles through it. Gives each batch with its first row; one begins at each of `breaks`."""
        accounts = self.deltas["account_key"].combine_chunks().dictionary_encode()
        profiles, profile_of = blank_profiles(len(accounts.dictionary)), to_array(accounts.indices)
        for first, end in pairwise(sorted({*range(0, len(self.deltas), BATCH), *breaks, len(self.deltas)})):
            yield first, Inputs.of(self.stream, profiles, profile_of[first:end], self.deltas[first:end])
