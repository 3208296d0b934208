"""A batch of deltas with everything that their profiles and the population say of them."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa

from scoring.columns import from_binary, to_array, to_matrix
from scoring.compiled import kernel
from scoring.features import CONTEXT_WORDS, LINKS, OTHERS, RATIOS, VALUES, features_of, other_names
from scoring.population.layout import CROWD_VIEW, LINK_VIEW, MOST_BINS, NO_CELL
from scoring.profile.advance import advance
from scoring.profile.baselines import unit_of
from scoring.profile.tables import metric_table
from scoring.profile.views import Features
from scoring.streams import Stream

BLOCK = 64
LARGEST = 1e30
EVERY_ROW = slice(None)


@dataclass(frozen=True)
class Inputs:
    """Each array has a row for each delta."""

    stream: Stream
    deltas: pa.Table
    crowd: np.ndarray
    features: Features
    _sources: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)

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

    def matrix(self, names: tuple[str, ...], rows: slice | np.ndarray = EVERY_ROW) -> np.ndarray:
        """By feature, then delta. All finite: what is missing is -1."""
        matrix = np.empty((len(names), len(self.context["clock"][rows])), np.float32)
        for source, places in _places(self.stream, names).items():
            _gather(self._source(source)[rows], places, matrix)
        return matrix

    def _source(self, source: str) -> np.ndarray:
        if source not in self._sources:
            self._sources[source] = self._words(source)
        return self._sources[source]

    def _words(self, source: str) -> np.ndarray:
        arrays = {
            VALUES: lambda: self.features.values,
            RATIOS: lambda: _ratios(
                metric_table(self.stream), self.features.values, self.features.baselines, self.context
            ),
            CONTEXT_WORDS: lambda: self.context,
            LINKS: lambda: self.links,
            OTHERS: self._others,
        }
        words = arrays[source]().reshape(-1).view(np.float32)
        return words.reshape(len(self), len(words) // max(len(self), 1))

    def _others(self) -> np.ndarray:
        names, places = other_names(self.stream), np.append(np.arange(NO_CELL) % MOST_BINS, -1)
        others = np.empty((len(self), len(names) + len(self.stream.components)), np.float32)
        for index, name in enumerate(names):
            is_column = name in self.deltas.column_names
            others[:, index] = to_array(self.deltas[name], missing=0) if is_column else self.context[name]
        others[:, len(names) :] = places[self.context["cells"][:, : len(self.stream.components)]]
        return others


@lru_cache
def _places(stream: Stream, names: tuple[str, ...]) -> dict[str, np.ndarray]:
    """For each source, pairs of a place among the names and a column of that source."""
    places: dict[str, list[tuple[int, int]]] = {}
    for place, name in enumerate(names):
        feature = features_of(stream)[name]
        places.setdefault(feature.source, []).append((place, feature.column))
    return {source: np.array(pairs) for source, pairs in places.items()}


@kernel
def _ratios(metrics: np.ndarray, values: np.ndarray, baselines: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    ratios = np.empty_like(values)
    for row in range(len(values)):
        for index in range(len(metrics)):
            unit = unit_of(metrics[index], contexts[row].typical_charge)
            for window in range(values.shape[1]):
                usual = baselines[row, window, index] + metrics[index].floors[window] / 2 * unit
                ratios[row, window, index] = values[row, window, index] / max(usual, 1e-9)
    return ratios


@kernel
def _gather(source: np.ndarray, places: np.ndarray, matrix: np.ndarray) -> None:
    """In blocks, so that each row is still in the cache when its next column is wanted."""
    for first in range(0, len(source), BLOCK):
        for index in range(len(places)):
            place, column = np.uint64(places[index, 0]), np.uint64(places[index, 1])
            for row in range(np.uint64(first), np.uint64(min(first + BLOCK, len(source)))):
                matrix[place, row] = source[row, column]
    for index in range(len(places)):
        values = matrix[places[index, 0]]
        for at in range(len(values)):
            bounded = min(max(values[at], np.float32(-LARGEST)), np.float32(LARGEST))
            values[at] = bounded if values[at] == values[at] else np.float32(-1)
