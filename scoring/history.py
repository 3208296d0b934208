"""A stream's past in memory, as the sequencer would have passed it on. Backtests, training and what-if start here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa

from scoring.columns import numbered, to_array
from scoring.inputs import Inputs
from scoring.labelling import LABELS, known_before
from scoring.population import Population, observations_of
from scoring.population.teaching import Teacher
from scoring.profile.layout import blank_profiles
from scoring.streams import Stream

BATCH = 50_000


@dataclass(frozen=True)
class History:
    stream: Stream
    deltas: pa.Table
    """In known-time order, with all that the population adds."""
    labels: pa.Table = field(default_factory=LABELS.empty_table)
    """In the order in which they became known."""

    @classmethod
    def of(
        cls,
        population: Population,
        chunks: Iterable[pa.Table],
        labels: pa.Table | None = None,
        keeps: Callable[[np.ndarray], np.ndarray] | None = None,
    ) -> "History":
        """From at least one chunk of deltas. Each label reaches the links once it is known and its period has ended.

        Every delta counts in the population. `keeps` picks by account key those that are held in memory too.
        """
        labels = LABELS.empty_table() if labels is None else labels.sort_by("known_at")
        teacher, kept = Teacher(population.stream, labels), []
        for chunk in chunks:
            chunk = population.prepare(chunk)
            chunk = population.annotate(chunk, teacher.with_lessons(chunk, observations_of(population.stream, chunk)))
            kept.append(chunk.filter(keeps(to_array(chunk["account_key"]))) if keeps else chunk)
        return cls(population.stream, pa.concat_tables(kept), labels)

    @cached_property
    def known(self) -> np.ndarray:
        return to_array(self.deltas["known"])

    def before(self, time: int) -> "History":
        """What was known before then."""
        return History(self.stream, self.deltas[: np.searchsorted(self.known, time)], known_before(self.labels, time))

    def batches(self, *breaks: int) -> Iterator[tuple[int, Inputs]]:
        """Takes blank profiles through it. Gives each batch with its first row; one begins at each of `breaks`."""
        profile_of, accounts = numbered(to_array(self.deltas["account_key"]))
        profiles = blank_profiles(len(accounts))
        edges = sorted({*range(0, len(self.deltas), BATCH), *breaks, len(self.deltas)})
        for first, end in pairwise(edges) if len(self.deltas) else [(0, 0)]:
            yield first, Inputs.of(self.stream, profiles, profile_of[first:end], self.deltas[first:end])
