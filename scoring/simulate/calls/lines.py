"""The kinds of line, and the calls made on them."""

from enum import IntEnum, auto

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from scoring.simulate import networks, places
from scoring.simulate.draws import around, stable
from scoring.simulate.events import DAY, Events, events
from scoring.simulate.population import Persona, Population
from scoring.simulate.rhythms import LEISURE, OFFICE, ROUND_THE_CLOCK, SHOP

PERSONAS = (
    Persona("household", "residential", 0.33, 2.6, 0.8, LEISURE, 1.1),
    Persona("diaspora", "residential", 0.04, 3.2, 0.7, LEISURE, 1.1),
    Persona("handset", "mobile", 0.35, 4.2, 0.8, LEISURE, 1.7, trips_a_year=0.8),
    Persona("diaspora", "mobile", 0.03, 4.5, 0.7, LEISURE, 1.7, trips_a_year=1.2),
    Persona("office", "small_office", 0.12, 8, 0.7, OFFICE, 3),
    Persona("shop", "small_office", 0.06, 8, 0.7, SHOP, 2),
    Persona("exporter", "small_office", 0.025, 11, 0.7, OFFICE, 3),
    Persona("switchboard", "enterprise", 0.025, 40, 0.7, OFFICE, 4),
    Persona("hotel", "enterprise", 0.008, 30, 0.6, ROUND_THE_CLOCK, 2),
    Persona("exporter", "enterprise", 0.008, 40, 0.7, OFFICE, 4),
    Persona("dialler", "call_centre", 0.003, 420, 0.8, SHOP, 1.3, most=2000),
)
CONSUMERS = ("residential", "mobile")
OFFICES = ("small_office", "enterprise")

STATUSES = ("answered", "unanswered", "failed", "active")
ANSWERED, UNANSWERED, FAILED, ACTIVE = range(4)


class Trait(IntEnum):
    """Keys for what stays the same about a line."""

    PROVIDER = auto()
    LEASE = auto()
    HOST = auto()
    CONTACT = auto()
    CONTACT_SORT = auto()
    HOMELAND = auto()
    SERVICE = auto()
    METERED = auto()
    PLAN = auto()


def calls(
    rng: Generator,
    people: Population,
    account: ArrayLike,
    time: np.ndarray,
    number: ArrayLike,
    talk: ArrayLike,
    *,
    spread: float = 1.0,
    answered: ArrayLike = 0.75,
    failed: ArrayLike = 0.03,
    incoming: ArrayLike = False,
) -> Events:
    """Calls from the line's own equipment. `talk` is the median seconds; `answered` and `failed` are shares."""
    line = np.broadcast_to(account, time.shape)
    outcome = rng.random(len(time))
    status = np.select(
        [outcome < np.asarray(answered), outcome > 1 - np.asarray(failed)], [ANSWERED, FAILED], UNANSWERED
    )
    return events(
        account=line,
        time=time,
        number=number,
        incoming=incoming,
        status=status,
        duration=around(rng, talk, spread, len(time)),
        address=_own_address(people, line, time),
        origin=people.country(line, time),
    )


def _own_address(people: Population, account: np.ndarray, time: np.ndarray) -> np.ndarray:
    """A customer's lines share an address. A home's changes every month or so, and a mobile has none."""
    at_home = people.among("residential")[account]
    customer = people.customer[account]
    lease = at_home * (time / (35 * DAY) + 1 + stable(people.salt, Trait.LEASE, customer)).astype(np.int64)
    address = networks.address(
        places.HOME,
        np.where(at_home, networks.Access.BROADBAND, networks.Access.BUSINESS),
        stable(people.salt, Trait.PROVIDER, customer),
        stable(people.salt, Trait.HOST, customer, lease),
    )
    return np.where(people.among("mobile")[account], networks.NO_ADDRESS, address)
