"""Everyday logins, and the ways in which honest people fail at them."""

import numpy as np
from numpy.random import Generator

from scoring.simulate.draws import around, chance, runs
from scoring.simulate.events import HOUR, MINUTE, Events, join, take
from scoring.simulate.logins.users import sign_ins
from scoring.simulate.population import Population, arrivals

UNKNOWN_NAMES = 10_000_000


def honest(rng: Generator, people: Population) -> Events:
    everyday = sign_ins(rng, people, *arrivals(rng, people, holiday_effect=0.4))
    return join(
        everyday,
        _mistypes(rng, people, everyday),
        _forgotten_passwords(rng, people),
        _stale_passwords(rng, people),
    )


def _failures(logins: Events, times: np.ndarray, gap: np.ndarray) -> Events:
    """So many failures before each login, from the same device and address, about `gap` seconds apart."""
    which, nth = runs(times)
    failed = take(logins, which)
    return {**failed, "time": failed["time"] - (nth + 1) * gap, "success": np.zeros(len(which), bool)}


def _mistypes(rng: Generator, people: Population, logins: Events) -> Events:
    clumsiness = rng.beta(1.3, 20, len(people))
    times = rng.geometric(0.7, len(logins["time"])) * chance(rng, clumsiness[logins["account"]], len(logins["time"]))
    failed = _failures(logins, times, 3 + around(rng, 7, 0.5, times.sum()))
    # Now and then it is the name that was mistyped.
    wrong_name = chance(rng, 0.05, times.sum()) & people.is_open(failed["account"], failed["time"])
    failed["account"][wrong_name] = len(people) + rng.integers(UNKNOWN_NAMES, size=wrong_name.sum())
    return failed


def _forgotten_passwords(rng: Generator, people: Population) -> Events:
    """A run of guesses, then usually a reset and a success."""
    logins = sign_ins(rng, people, *people.occasions(rng, np.ones(len(people)), a_year=1.5))
    count = len(logins["time"])
    times = rng.integers(3, 10, count)
    guesses = _failures(logins, times, rng.uniform(12, 25, times.sum()))
    logins["time"] += around(rng, 4 * MINUTE, 0.8, count)
    return join(guesses, take(logins, chance(rng, 0.8, count)))


def _stale_passwords(rng: Generator, people: Population) -> Events:
    """After a change of password, an app keeps trying the old one until its owner notices."""
    noticed = sign_ins(rng, people, *people.occasions(rng, np.ones(len(people)), a_year=0.15))
    times = rng.integers(4, 30, len(noticed["time"]))
    return join(_failures(noticed, times, np.repeat(rng.uniform(5 * MINUTE, HOUR, len(times)), times)), noticed)
