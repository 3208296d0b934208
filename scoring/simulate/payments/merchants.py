"""Merchants. Each is a number that gives its district and its rank in popularity there, and so all else about it."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from scoring.simulate import places
from scoring.simulate.draws import around, by_rank, by_weight, stable
from scoring.simulate.population import Population


class Trade(NamedTuple):
    name: str
    share: float
    ticket: float  # the median payment, in dollars
    spread: float


TRADES = (
    Trade("cafe", 20, 8, 0.5),
    Trade("grocer", 20, 42, 0.8),
    Trade("restaurant", 18, 32, 0.6),
    Trade("fuel", 10, 40, 0.4),
    Trade("digital", 8, 5, 0.9),
    Trade("shop", 19, 55, 0.9),
    Trade("electronics", 3, 170, 1.0),
    Trade("travel", 2, 260, 0.8),
)

# Districts: one for each country, where home's is its online shops, and after them the towns at home.
ONLINE = places.HOME
FIRST_TOWN = len(places.COUNTRIES)
IN_A_DISTRICT = 2000
IN_A_TOWN = 250
CARDS_A_TOWN = 400

TOWN, TRADE, PRICE_LEVEL = range(3)  # keys for stable draws


def merchant(district: ArrayLike, uniform: ArrayLike) -> np.ndarray:
    """A merchant chosen by popularity."""
    where = np.asarray(district)
    return where * IN_A_DISTRICT + by_rank(np.where(where < FIRST_TOWN, IN_A_DISTRICT, IN_A_TOWN), uniform)


def towns(people: Population) -> int:
    return 3 + len(people) // CARDS_A_TOWN


def home_town(people: Population, account: np.ndarray) -> np.ndarray:
    return FIRST_TOWN + (stable(people.salt, TOWN, people.customer[account]) * towns(people)).astype(np.int64)


def country(merchants: np.ndarray) -> np.ndarray:
    district = merchants // IN_A_DISTRICT
    return np.where(district < FIRST_TOWN, district, places.HOME)


def bill(rng: Generator, people: Population, merchants: np.ndarray) -> np.ndarray:
    """What an average customer pays on a visit."""
    trade = by_weight([each.share for each in TRADES], stable(people.salt, TRADE, merchants))
    ticket, spread = np.array([(each.ticket, each.spread) for each in TRADES])[trade].T
    return around(rng, ticket * (0.6 + 0.8 * stable(people.salt, PRICE_LEVEL, merchants)), spread, len(merchants))
