"""Which accounts a study holds in memory, where not all fit."""

from dataclasses import dataclass

import numpy as np

from scoring.hashing import chances


@dataclass(frozen=True)
class Draw:
    share: float
    """Of the accounts, at random."""
    chosen: np.ndarray
    """The labelled accounts that are there whether drawn or not."""

    def is_drawn(self, accounts: np.ndarray) -> np.ndarray:
        """Whether each is among the share, which stands for all accounts."""
        return _chances(accounts) < self.share

    def holds(self, accounts: np.ndarray) -> np.ndarray:
        return self.is_drawn(accounts) | np.isin(accounts, self.chosen)

    def stands_for(self, accounts: np.ndarray) -> np.ndarray:
        """How many accounts each one that is held stands for."""
        return np.where(np.isin(accounts, self.chosen), 1, 1 / self.share)


def draw(accounts: np.ndarray, events: np.ndarray, labelled: np.ndarray, most: int) -> Draw:
    """Whole accounts with `most` events at most, unless the first one drawn has too many alone.

    `accounts` are sorted, each with its count of `events`. `labelled` ones fill up to half, in the order given.
    """
    places = np.searchsorted(accounts, labelled[np.isin(labelled, accounts)])
    places = places[events[places] <= most / 2]
    places = places[np.cumsum(events[places]) <= most / 2]
    luck, counts = np.delete(_chances(accounts), places), np.delete(events, places)
    order = np.argsort(luck)
    fitting = max(1, np.searchsorted(np.cumsum(counts[order]), most - events[places].sum(), "right"))
    return Draw(float(luck[order[fitting]]) if fitting < len(order) else 1.0, accounts[places])


def _chances(accounts: np.ndarray) -> np.ndarray:
    return chances(accounts, -1)
