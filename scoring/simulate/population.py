"""Who the accounts are, and when each of them does something."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from scoring.simulate import places
from scoring.simulate.draws import around, by_weight, chance, runs
from scoring.simulate.events import DAY, HOUR
from scoring.simulate.rhythms import Rhythm

DAYS_BETWEEN_HOLIDAYS = 45
OPENINGS_A_DAY = 0.0015
CLOSINGS_A_DAY = 0.0007


class Persona(NamedTuple):
    """A way of life. The source knows only the segment: no carrier marks a household as having family abroad."""

    name: str
    segment: str
    share: float
    rate: float  # the median account's events on a full day
    spread: float
    rhythm: Rhythm
    accounts_a_customer: float = 1
    trips_a_year: float = 0
    most: float = np.inf


@dataclass(frozen=True)
class Population:
    """Each array has one entry an account."""

    personas: Sequence[Persona]
    begin: int
    end: int
    persona: np.ndarray
    customer: np.ndarray
    rate: np.ndarray
    zone: np.ndarray
    opens: np.ndarray
    closes: np.ndarray
    whereabouts: np.ndarray  # the country on each day
    salt: int  # for `stable` draws, so that they differ from seed to seed

    def __len__(self) -> int:
        return len(self.persona)

    def among(self, *names: str) -> np.ndarray:
        """Which accounts have one of these personas or segments."""
        return np.array([each.name in names or each.segment in names for each in self.personas])[self.persona]

    def is_open(self, account: np.ndarray, time: np.ndarray) -> np.ndarray:
        """An account that does not exist never closes: anyone can type its name."""
        known = np.minimum(account, len(self) - 1)
        return (account >= len(self)) | ((self.opens[known] <= time) & (time < self.closes[known]))

    def country(self, account: np.ndarray, time: np.ndarray) -> np.ndarray:
        day = np.clip(time // DAY, 0, self.whereabouts.shape[1] - 1).astype(np.int64)
        return self.whereabouts[account, day].astype(np.int64)

    def utc_offset(self, account: ArrayLike) -> np.ndarray:
        return places.ZONE_OFFSETS[self.zone[np.asarray(account)]] * HOUR

    def occasions(self, rng: Generator, who: np.ndarray, a_year: float) -> tuple[np.ndarray, np.ndarray]:
        """The account and the time, in its waking hours, of something that happens so many times a year."""
        first, last = self.begin // DAY - 1, self.end // DAY
        account, _ = runs(rng.poisson(who * a_year * (last + 1 - first) / 365))
        local = rng.integers(first, last + 1, len(account)) * DAY + rng.uniform(8, 21, len(account)) * HOUR
        return account, local - self.utc_offset(account)


def populate(rng: Generator, personas: Sequence[Persona], accounts: int, begin: int, end: int) -> Population:
    # By quota, so that a small run still has its one call centre.
    persona = by_weight([each.share for each in personas], (np.arange(accounts) + 0.95) / accounts)

    def trait(name: str) -> np.ndarray:
        return np.array([getattr(each, name) for each in personas])[persona]

    first_of_customer = chance(rng, 1 / trait("accounts_a_customer"), accounts) | (np.diff(persona, prepend=-1) != 0)
    customer = np.cumsum(first_of_customer) - 1
    opens = begin + rng.exponential(DAY / OPENINGS_A_DAY, accounts)
    opens[opens >= end] = -np.inf
    return Population(
        personas=personas,
        begin=begin,
        end=end,
        persona=persona,
        customer=customer,
        rate=np.minimum(around(rng, trait("rate"), trait("spread"), accounts), trait("most")),
        zone=by_weight(places.ZONE_SHARES, rng.random(accounts))[customer],
        opens=opens,
        closes=np.maximum(opens, begin) + rng.exponential(DAY / CLOSINGS_A_DAY, accounts),
        whereabouts=_trips(rng, trait("trips_a_year"), end // DAY + 2),
        salt=int(rng.integers(2**62)),
    )


def _trips(rng: Generator, a_year: np.ndarray, days: int) -> np.ndarray:
    whereabouts = np.full((len(a_year), days), places.HOME, np.int8)
    traveller, _ = runs(rng.poisson(a_year * rng.exponential(1, len(a_year)) * days / 365))
    trip, night = runs(rng.integers(3, 15, len(traveller)))
    day = np.minimum(rng.integers(0, days, len(traveller))[trip] + night, days - 1)
    whereabouts[traveller[trip], day] = places.visited(rng.random(len(traveller)))[trip]
    return whereabouts


def arrivals(rng: Generator, people: Population, holiday_effect: float = 1) -> tuple[np.ndarray, np.ndarray]:
    """The account and time of everyday events. Some fall outside the run or the account's life; they are cut later."""
    days = np.arange(people.begin // DAY - 1, people.end // DAY + 2)
    expected = _expected(rng, people, days, holiday_effect)
    # Real days vary more than Poisson's, and small accounts vary most.
    steadiness = (4 + np.sqrt(people.rate) * 1.5)[:, None]
    cell, _ = runs(rng.poisson(expected * rng.gamma(steadiness, 1 / steadiness, expected.shape)).ravel())
    account, midnight = cell // len(days), days[cell % len(days)] * DAY

    hour = rng.random(len(account))
    lateness = rng.standard_normal(len(people))
    for index, persona in enumerate(people.personas):
        theirs = people.persona[account] == index
        hour[theirs] = persona.rhythm.hour(hour[theirs]) + persona.rhythm.personal * lateness[account[theirs]]

    country = people.country(account, midnight)
    abroad = np.array([each.utc_offset * HOUR for each in places.COUNTRIES])[country]
    return account, midnight + hour * HOUR - np.where(country == places.HOME, people.utc_offset(account), abroad)


def _expected(rng: Generator, people: Population, days: np.ndarray, holiday_effect: float) -> np.ndarray:
    """Each account's mean on each day: its week, the holidays, slow growth or decline, and a lasting step for a few."""
    count = len(people)
    rhythms = [persona.rhythm for persona in people.personas]
    week = np.array([rhythm.weekdays for rhythm in rhythms])[people.persona] * rng.lognormal(0, 0.15, (count, 7))
    is_holiday = days % DAYS_BETWEEN_HOLIDAYS == rng.integers(DAYS_BETWEEN_HOLIDAYS)
    on_holiday = np.array([rhythm.holiday**holiday_effect for rhythm in rhythms])[people.persona, None]
    growth = np.exp(rng.normal(0, 0.3, (count, 1)) * np.tanh((days - days.mean()) / 60))
    step = np.where(days > rng.exponential(700, (count, 1)), rng.lognormal(0.1, 0.4, (count, 1)), 1)
    return people.rate[:, None] * week[:, days % 7] * np.where(is_holiday, on_holiday, 1) * growth * step
