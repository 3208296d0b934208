"""Honest calls that break a line's habits. Holidays, travel and growth come with the population."""

import numpy as np
from numpy.random import Generator

from scoring.simulate.calls import numbers
from scoring.simulate.calls.lines import CONSUMERS, OFFICES, Trait, calls
from scoring.simulate.draws import by_rank, chance, runs, stable
from scoring.simulate.events import DAY, HOUR, MINUTE, WEEK, Events
from scoring.simulate.population import Population


def new_friend_abroad(rng: Generator, people: Population) -> Events:
    account, met = people.occasions(rng, people.among(*CONSUMERS), a_year=0.3)
    friend = numbers.abroad("family", *rng.random((2, len(account))))
    which, nth = runs(rng.geometric(0.15, len(account)))
    days = nth * rng.integers(1, 7, len(account))[which]
    time = met[which] + days * DAY + rng.normal(0, 1.5 * HOUR, len(which))
    return calls(rng, people, account[which], time, friend[which], 600, incoming=chance(rng, 0.25, len(which)))


def family_emergency(rng: Generator, people: Population) -> Events:
    """A day of calls at any hour, to the old country if there is one."""
    account, news = people.occasions(rng, people.among(*CONSUMERS), a_year=0.3)
    which, _ = runs(rng.integers(5, 25, len(account)))
    line, count = account[which], len(which)
    relative = stable(people.salt, Trait.CONTACT, line, 0, by_rank(10, rng.random(count)))
    homeland = stable(people.salt, Trait.HOMELAND, people.customer[line], 0)
    far = people.among("diaspora")[line] & chance(rng, 0.7, count)
    number = np.where(far, numbers.abroad("family", homeland, relative), numbers.nationwide(relative))
    time = news[which] + rng.exponential(9 * HOUR, count)
    return calls(rng, people, line, time, number, 240, answered=0.6, failed=0.1, incoming=chance(rng, 0.3, count))


def marketing_campaign(rng: Generator, people: Population) -> Events:
    """Up to a working week of cold calls."""
    account, start = people.occasions(rng, people.among(*OFFICES, "dialler"), a_year=0.6)
    days = rng.integers(1, 6, len(account))
    effort = np.where(people.among("dialler")[account], 0.4, rng.uniform(0.7, 2.5, len(account)))
    which, _ = runs(rng.poisson(people.rate[account] * effort * days))
    line, count = account[which], len(which)
    local = start[which] // WEEK * WEEK + rng.integers(days[which]) * DAY + rng.uniform(9, 17.5, count) * HOUR
    prospect = numbers.domestic(people.zone[line], rng.random(count))
    return calls(rng, people, line, local - people.utc_offset(line), prospect, 45, answered=0.45, failed=0.06)


def contest_line(rng: Generator, people: Population) -> Events:
    """Now and then a show has many viewers redial one busy number within the same hour."""
    shows = np.arange(rng.integers(20), people.end // DAY + 1, 20) * DAY + 2 * HOUR
    show, account = np.nonzero(rng.random((len(shows), len(people))) < 0.01 * people.among(*CONSUMERS))
    draw = rng.random(len(shows))
    hotline = np.where(draw < 0.3, numbers.any_of(numbers.PREMIUM, draw), numbers.any_of(numbers.TOLL_FREE, draw))
    which, nth = runs(rng.geometric(0.2, len(account)))
    time = (shows[show] + rng.uniform(0, 40 * MINUTE, len(show)))[which] + (nth + rng.random(len(which)) / 2) * 50
    return calls(rng, people, account[which], time, hotline[show[which]], 20, spread=0.3, answered=0.35, failed=0.6)


def conference_call(rng: Generator, people: Population) -> Events:
    """An hour or two on a bridge, often at the same rural exchanges that traffic pumping uses."""
    regulars = chance(rng, np.where(people.among(*OFFICES), 0.3, 0.03), len(people))
    account, time = people.occasions(rng, regulars, a_year=30)
    who = stable(people.salt, Trait.SERVICE, by_rank(40, stable(people.salt, Trait.SERVICE, account, 0)))
    bridge = np.where(account % 2, numbers.any_of(numbers.RURAL, who), numbers.any_of(numbers.TOLL_FREE, who))
    return calls(rng, people, account, time, bridge, 50 * MINUTE, spread=0.5, answered=0.97)


def mass_notice(rng: Generator, people: Population) -> Events:
    """A school or a utility rings many lines from one number."""
    notices = people.end // WEEK + 1
    notice, account = np.nonzero(rng.random((notices, len(people))) < 0.04)
    start = (np.arange(notices) * 7 + rng.integers(5, size=notices)) * DAY + rng.uniform(16, 23, notices) * HOUR
    time = start[notice] + rng.uniform(0, HOUR, len(notice))
    caller = numbers.nationwide(rng.random(notices))[notice]
    return calls(rng, people, account, time, caller, 20, spread=0.5, answered=0.4, incoming=True)


SURPRISES = (new_friend_abroad, family_emergency, marketing_campaign, contest_line, conference_call, mass_notice)
