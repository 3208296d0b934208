"""Everyday calls."""

import numpy as np
from numpy.random import Generator

from scoring.simulate import places
from scoring.simulate.calls import numbers
from scoring.simulate.calls.lines import ANSWERED, CONSUMERS, OFFICES, Trait, calls
from scoring.simulate.calls.surprises import SURPRISES
from scoring.simulate.draws import around, by_rank, chance, stable
from scoring.simulate.events import Events, join, take
from scoring.simulate.population import Population, arrivals

# For each country that people visit, the first range in it.
LOCAL_RANGE = np.array([0] + [[each.country for each in numbers.RANGES].index(code) for code in places.CODES[1:]])


def honest(rng: Generator, people: Population) -> Events:
    everyday = _everyday(rng, people)
    return join(everyday, _redials(rng, people, everyday), *(surprise(rng, people) for surprise in SURPRISES))


def _everyday(rng: Generator, people: Population) -> Events:
    account, time = arrivals(rng, people)
    count, lines = len(account), len(people)
    dialler, consumer = people.among("dialler"), people.among(*CONSUMERS)
    incoming = chance(rng, np.where(dialler, 0.06, rng.beta(6, 11, lines))[account], count)

    # A stranger is a contact whose rank never comes up again.
    stranger = chance(rng, np.where(dialler, 0.9, rng.beta(np.where(consumer, 2, 4), 11))[account], count)
    circle = (6 + people.rate * around(rng, 4, 0.5, lines))[account]
    rank = np.where(stranger, rng.integers(10**6, 10**12, count), by_rank(circle, rng.random(count)))
    number = _at_home(rng, people, account, rank)

    foreign = chance(rng, _foreign_share(rng, people)[account] * np.where(incoming, 0.5, 1), count)
    number[foreign] = _foreign(rng, people, account[foreign])
    country = people.country(account, time)
    local = (country != places.HOME) & chance(rng, 0.3, count)
    host = stable(people.salt, Trait.CONTACT, account[local], country[local], rng.integers(6, size=local.sum()))
    number[local] = numbers.within(numbers.RANGES, LOCAL_RANGE[country[local]], host)

    talk = around(rng, np.select([dialler, consumer], [45, 110], 95), 0.4, lines)[account]
    talk *= np.where(stranger, 0.6, 1) * np.where(foreign, np.where(consumer[account], 4, 2), 1)
    answered = np.where(dialler, rng.uniform(0.3, 0.6, lines), rng.beta(24, 7, lines))[account] - 0.12 * foreign
    failed = np.where(foreign, 0.12, 0.025)
    return calls(
        rng, people, account, time, number, talk, spread=1.15, answered=answered, failed=failed, incoming=incoming
    )


def _at_home(rng: Generator, people: Population, account: np.ndarray, rank: np.ndarray) -> np.ndarray:
    who = stable(people.salt, Trait.CONTACT, account, rank)
    sort = stable(people.salt, Trait.CONTACT_SORT, account, rank)
    number = np.where(sort < 0.7, numbers.domestic(people.zone[account], who), numbers.nationwide(who))
    # Banks, airlines and the like, which everyone shares.
    service = (sort < 0.08) & ~people.among("dialler")[account]
    number[service] = numbers.any_of(numbers.TOLL_FREE, stable(people.salt, Trait.SERVICE, by_rank(400, who[service])))
    colleague = people.among(*OFFICES)[account] & chance(rng, 0.1, len(account))
    number[colleague] = 100 + by_rank(60, who[colleague])
    return number


def _foreign_share(rng: Generator, people: Population) -> np.ndarray:
    count = len(people)
    # Most lines never phone abroad; some do now and then.
    seldom = chance(rng, np.where(people.among(*OFFICES), 0.5, 0.2), count) * around(rng, 0.012, 0.9, count)
    return np.select(
        [people.among("diaspora"), people.among("exporter"), people.among("dialler")],
        [rng.uniform(0.3, 1.2, count) / (people.rate + 1), rng.uniform(0.1, 0.55, count), 0],
        seldom,
    )


def _foreign(rng: Generator, people: Population, account: np.ndarray) -> np.ndarray:
    """Families phone a few people in one or two countries, and firms many people in many."""
    family = people.among(*CONSUMERS)[account]
    wide = people.among("exporter", "hotel")[account]
    count = len(account)
    place = np.where(family, chance(rng, 0.08, count), by_rank(np.where(wide, 18, 3), rng.random(count)))
    country = stable(people.salt, Trait.HOMELAND, people.customer[account], place)
    who = stable(people.salt, Trait.CONTACT, account, place, by_rank(np.where(wide, 30, 5), rng.random(count)))
    return np.where(family, numbers.abroad("family", country, who), numbers.abroad("business", country, who))


def _redials(rng: Generator, people: Population, first: Events) -> Events:
    missed = np.flatnonzero((first["status"] != ANSWERED) & ~people.among("dialler")[first["account"]])
    again = take(first, np.repeat(missed, rng.geometric(0.7, len(missed)) - 1))
    time = again["time"] + 15 + around(rng, 120, 1.3, len(again["time"]))
    return calls(
        rng,
        people,
        again["account"],
        time,
        again["number"],
        again["duration"],
        spread=0.3,
        answered=0.5,
        failed=0.1,
        incoming=again["incoming"],
    )
