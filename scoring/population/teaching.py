"""Labels reaching the links while a stored history is taken through the population again."""

import numpy as np
import pyarrow as pa

from scoring.clock import NEVER
from scoring.columns import to_array
from scoring.labelling import only
from scoring.population.layout import OBSERVATION
from scoring.population.observations import lessons_of
from scoring.streams import Stream


class Teacher:
    """A label is due once it is known and its period has ended. Only accounts with one to come are remembered."""

    def __init__(self, stream: Stream, labels: pa.Table) -> None:
        self._stream = stream
        self._verdicts = only(labels, "fraud", "legit")
        self._accounts = to_array(self._verdicts["account_key"])
        self._due = np.maximum(to_array(self._verdicts["known_at"]), to_array(self._verdicts["end"]))
        self._events, self._starts, self._reached = np.empty(0, OBSERVATION), np.empty(0, np.int64), NEVER

    def with_lessons(self, prepared: pa.Table, observations: np.ndarray) -> np.ndarray:
        """The next chunk's observations, and among them what the labels due during it teach."""
        known, waiting = to_array(prepared["known"]), self._due >= self._reached
        self._remember(self._accounts[waiting], observations, to_array(prepared["start"]))
        self._reached = known.max(initial=self._reached)
        # A label acts after the records of its own moment, so the chunk's last moment waits for the next chunk.
        now = np.flatnonzero(waiting & (self._due < self._reached))
        if not len(now):
            return observations
        now = now[np.argsort(self._due[now], kind="stable")]
        own = _are_of(self._events, self._accounts[now])
        lessons, label = lessons_of(self._stream, self._events[own], self._starts[own], self._verdicts.take(now))
        return np.insert(observations, np.searchsorted(known, self._due[now][label], "right"), lessons)

    def _remember(self, accounts: np.ndarray, observations: np.ndarray, starts: np.ndarray) -> None:
        old, new = _are_of(self._events, accounts), _are_of(observations, accounts) & observations["fresh"]
        self._events = np.concatenate([self._events[old], observations[new]], dtype=OBSERVATION)
        self._starts = np.concatenate([self._starts[old], starts[new]])


def _are_of(observations: np.ndarray, accounts: np.ndarray) -> np.ndarray:
    return np.isin(observations["account"].view(np.int64), accounts)
