"""What an attack is given, and what it gives back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from scoring.simulate.draws import stable
from scoring.simulate.events import DAY, HOUR, WEEK, Events
from scoring.simulate.population import Population

KNOWN_GANGS = 6
REUSE = 0.45


class NoVictim(Exception):
    """No account is left that this kind of attack could hit."""


class Attack(NamedTuple):
    events: Events
    victims: np.ndarray  # an incident each; any other account in `events` was merely targeted
    # The fraudster opened these accounts, so they have no honest traffic at all.
    owned: bool = False


@dataclass(frozen=True)
class Scene:
    rng: Generator
    people: Population
    earliest: int
    size: float  # 0 is barely above the victim's normal, 1 is the largest
    room: int  # the most victims that the attack may take
    untouched: np.ndarray

    def sized(self, least: float, most: float) -> float:
        return float(least * (most / least) ** self.size)

    def count(self, least: float, most: float) -> int:
        return max(1, round(self.sized(least, most)))

    def between(self, least: int, most: int) -> int:
        """A whole number that does not depend on the attack's size."""
        return int(self.rng.integers(least, most + 1))

    def period(self, seconds: float) -> tuple[float, float]:
        """The start and length of a period inside the run, shortened if it must be."""
        available = self.people.end - HOUR - self.earliest
        length = min(seconds, available)
        return self.earliest + self.rng.uniform(0, available - length), length

    def at_local(self, time: float, account: int, hour: float, weekday: int | None = None) -> float:
        """The nearest time with this hour on the account's clock, and this weekday if the run has one to spare."""
        cycle = DAY if weekday is None else WEEK
        phase = (weekday or 0) * DAY + hour * HOUR - float(self.people.utc_offset(account))
        times = np.arange(phase % cycle, self.people.end - 4 * HOUR, cycle)
        times = times[times >= self.earliest]
        if len(times):
            return float(times[np.abs(times - time).argmin()])
        return time if weekday is None else self.at_local(time, account, hour)

    def moments(self, start: float, length: float, count: int) -> np.ndarray:
        return start + np.sort(self.rng.random(count)) * length

    def open_during(self, start: float, length: float) -> np.ndarray:
        return (self.people.opens < start) & (self.people.closes > start + length)

    def sole_accounts(self) -> np.ndarray:
        """Accounts whose customer has no other, and so could be a made-up identity."""
        return np.bincount(self.people.customer)[self.people.customer] == 1

    def victims(self, eligible: np.ndarray, start: float, length: float, most: int = 1) -> np.ndarray:
        candidates = np.flatnonzero(eligible & self.untouched & self.open_during(start, length))
        if not len(candidates):
            raise NoVictim
        return self.rng.choice(candidates, min(most, self.room, len(candidates)), replace=False)

    def bystanders(self, eligible: np.ndarray, start: float, length: float, most: int) -> np.ndarray:
        candidates = np.flatnonzero(eligible & self.open_during(start, length))
        return self.rng.choice(candidates, min(most, len(candidates)), replace=False)

    def assets(self, count: int) -> np.ndarray:
        """Two rows of uniform draws that choose an attacker's ranges, servers or shops. Some gangs come back."""
        gang = self.rng.integers(KNOWN_GANGS) if self.rng.random() < REUSE else self.rng.integers(2**62)
        kept = np.array([stable(self.people.salt, gang, row, np.arange(count)) for row in range(2)])
        # Even a gang that comes back has replaced some of what it had.
        return np.where(self.rng.random(count) < 0.75, kept, self.rng.random((2, count)))
