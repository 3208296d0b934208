"""Everyday payments, and the honest ones that break a card's habits."""

import numpy as np
from numpy.random import Generator

from scoring.simulate import places
from scoring.simulate.draws import around, by_rank, chance, runs, stable
from scoring.simulate.events import DAY, HOUR, MINUTE, Events, join, take
from scoring.simulate.payments import merchants
from scoring.simulate.payments.cards import FAVOURITE, means, payments
from scoring.simulate.population import Population, arrivals

MONTH = 30 * DAY


def honest(rng: Generator, people: Population) -> Events:
    parts = (_everyday, _subscriptions, _big_purchases, _shopping_days, _small_change)
    first_tries = join(*(part(rng, people) for part in parts))
    return join(first_tries, _retries(rng, first_tries))


def _district(rng: Generator, people: Population, account: np.ndarray, time: np.ndarray) -> np.ndarray:
    """Where the holder is: abroad, in another town for a few days, or at home."""
    country = people.country(account, time)
    outing = stable(people.salt, FAVOURITE, account, time // (3 * DAY) + 10) * 25
    elsewhere = merchants.FIRST_TOWN + (outing * merchants.towns(people)).astype(np.int64)
    return np.select([country != places.HOME, outing < 1], [country, elsewhere], merchants.home_town(people, account))


def _everyday(rng: Generator, people: Population) -> Events:
    account, time = arrivals(rng, people, holiday_effect=0.6)
    count, cards = len(account), len(people)
    habit = by_rank(8 + 10 * people.rate[account], rng.random(count))
    rank = np.where(chance(rng, rng.beta(3, 14, cards)[account], count), rng.integers(10**3, 10**12, count), habit)
    online = chance(rng, rng.beta(2.5, 6, cards)[account], count)
    imported = stable(people.salt, FAVOURITE, account, rank, 1) * 16
    web_shop = np.where(imported < 1, places.visited(imported % 1), merchants.ONLINE)
    district = np.where(online, web_shop, _district(rng, people, account, time))
    merchant = merchants.merchant(district, stable(people.salt, FAVOURITE, account, rank, district, 2))
    amount = merchants.bill(rng, people, merchant) * means(people, account)
    declined = rng.beta(0.8, 35, cards)[account] + 0.04 * (merchants.country(merchant) != places.HOME)
    return payments(rng, account, time, merchant, amount, declined)


def _subscriptions(rng: Generator, people: Population) -> Events:
    """The same price each month, charged at any hour. Some begin during the run."""
    account, _ = runs(rng.poisson(np.minimum(1.5 * people.rate, 4)))
    merchant = merchants.merchant(merchants.ONLINE, rng.random(len(account)) * 0.8)
    price = np.ceil(4 * 30 ** stable(people.salt, FAVOURITE, merchant) ** 2) - 0.01
    months = people.end // MONTH + 1
    which, month = runs(np.full(len(account), months))
    time = rng.uniform(0, MONTH, len(account))[which] + month * MONTH
    charged = payments(rng, account[which], time, merchant[which], price[which], 0.03)
    return take(charged, month >= rng.integers(-10 * months, months, len(account))[which])


def _big_purchases(rng: Generator, people: Population) -> Events:
    """A sofa, a flight or a repair, somewhere new."""
    account, time = people.occasions(rng, np.minimum(people.rate, 1), a_year=5)
    count = len(account)
    district = np.where(chance(rng, 0.5, count), merchants.ONLINE, _district(rng, people, account, time))
    amount = around(rng, 550, 0.7, count) * means(people, account)
    return payments(rng, account, time, merchants.merchant(district, rng.random(count)), amount, 0.1)


def _shopping_days(rng: Generator, people: Population) -> Events:
    shopper, start = people.occasions(rng, np.minimum(people.rate, 1), a_year=5)
    which, _ = runs(rng.integers(3, 10, len(shopper)))
    account, count = shopper[which], len(which)
    time = start[which] + rng.uniform(-2, 2, count) * HOUR
    merchant = merchants.merchant(_district(rng, people, account, time), rng.random(count))
    return payments(rng, account, time, merchant, around(rng, 55, 0.8, count) * means(people, account), 0.03)


def _small_change(rng: Generator, people: Population) -> Events:
    """Several small payments to one site within minutes, as in a game."""
    player, start = people.occasions(rng, chance(rng, 0.1, len(people)), a_year=12)
    which, _ = runs(rng.integers(2, 7, len(player)))
    site = merchants.merchant(merchants.ONLINE, stable(people.salt, FAVOURITE, player))[which]
    time = start[which] + rng.uniform(0, 40 * MINUTE, len(which))
    return payments(rng, player[which], time, site, rng.choice([0.99, 1.99, 4.99], len(which)), 0.04)


def _retries(rng: Generator, first_tries: Events) -> Events:
    declined = np.flatnonzero(first_tries["declined"])
    again = take(first_tries, np.repeat(declined, rng.geometric(0.55, len(declined)) - 1))
    time = again["time"] + 10 + around(rng, MINUTE, 1, len(again["time"]))
    return payments(rng, again["account"], time, again["merchant"], again["amount"], 0.5)
