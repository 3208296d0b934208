"""The kinds of user, and the devices and addresses that they sign in from."""

from enum import IntEnum, auto

import numpy as np
from numpy.random import Generator

from scoring.simulate import networks, places
from scoring.simulate.draws import by_rank, chance, stable
from scoring.simulate.events import DAY, HOUR, Events, events
from scoring.simulate.logins.agents import agent
from scoring.simulate.networks import Access
from scoring.simulate.population import Persona, Population
from scoring.simulate.rhythms import LEISURE, OFFICE, ROUND_THE_CLOCK

PERSONAS = (
    Persona("occasional", "personal", 0.2, 0.35, 0.7, LEISURE, 1.1, trips_a_year=0.6),
    Persona("regular", "personal", 0.45, 1.8, 0.7, LEISURE, 1.3, trips_a_year=0.9),
    Persona("nomad", "personal", 0.02, 3, 0.6, LEISURE, trips_a_year=8),
    Persona("small_firm", "business", 0.13, 3.5, 0.6, OFFICE, 6, trips_a_year=1.2),
    Persona("large_firm", "business", 0.19, 3.5, 0.6, OFFICE, 120, trips_a_year=1.5),
    Persona("shared_desk", "business", 0.01, 18, 0.7, ROUND_THE_CLOCK, 2),
)
DEVICES = 2**40
PHONE, COMPUTER = 0, 1  # later slots are tablets, second computers and borrowed ones


class Trait(IntEnum):
    """Keys for what stays the same about a user."""

    PHONE_SHARE = auto()
    REPLACEMENT = auto()
    FORGETFUL = auto()
    BROWSER = auto()
    LATENESS = auto()
    DEVICE = auto()
    VPN = auto()
    LEASE = auto()
    PROVIDER = auto()
    HOST = auto()


def sign_ins(rng: Generator, people: Population, account: np.ndarray, time: np.ndarray) -> Events:
    """Successful logins by the account's owner."""
    count = len(account)
    staff = people.among("business")[account]
    on_phone = chance(rng, stable(people.salt, Trait.PHONE_SHARE, account) * np.where(staff, 0.4, 1), count)
    spare = np.where(people.among("shared_desk")[account], 0.6, 0.06)
    slot = np.where(on_phone, PHONE, COMPUTER + chance(rng, spare, count) * rng.geometric(0.7, count))
    slot = np.where(chance(rng, 0.003, count), rng.integers(100, 10**9, count), slot)
    address = _address(rng, people, account, time, on_phone)
    return events(account=account, time=time, success=True, address=address, **device(people, account, slot, time))


def device(people: Population, account: np.ndarray, slot: np.ndarray, time: np.ndarray) -> Events:
    """The agent and the device cookie. Devices are replaced every two years or so; cookies are lost sooner."""
    salt, day = people.salt, time / DAY
    age = day + 700 * (1 + stable(salt, Trait.REPLACEMENT, account, slot))
    key = (account, slot, age // 700)
    choice, lateness = stable(salt, Trait.BROWSER, *key), stable(salt, Trait.LATENESS, *key)
    # A few browsers are set to forget everything each day.
    cookie_life = np.where(stable(salt, Trait.FORGETFUL, *key) < 0.03, 1, 140)
    return {
        "agent": np.where(
            slot == PHONE, agent("phones", choice, lateness, day), agent("computers", choice, lateness, day)
        ),
        "device": (stable(salt, Trait.DEVICE, *key, age // cookie_life) * DEVICES).astype(np.int64),
    }


def _address(
    rng: Generator, people: Population, account: np.ndarray, time: np.ndarray, phone: np.ndarray
) -> np.ndarray:
    salt, count, day = people.salt, len(account), time / DAY + 10
    country = people.country(account, time)
    away = country != places.HOME
    vpn_user = stable(salt, Trait.VPN, account) < np.where(people.among("nomad")[account], 0.6, 0.12)
    vpn = vpn_user & chance(rng, 0.35, count)
    cellular = phone & chance(rng, 0.45, count)
    visiting = away | chance(rng, 0.025, count)  # a hotel, a cafe or a friend's home
    office = people.among("business")[account] & chance(rng, 0.7, count)
    where = [vpn, cellular, visiting, office]

    access = np.select(where, [Access.HOSTING, Access.MOBILE, Access.BROADBAND, Access.BUSINESS], Access.BROADBAND)
    # Colleagues share an office address, and a family shares its home's.
    household = np.where(people.among("personal")[account], people.customer[account], len(people) + account)
    place = np.where(away, account, rng.integers(10**9, size=count))
    owner = np.select(where, [account, account, place, people.customer[account]], household)
    home_lease = day // (3 + 200 * stable(salt, Trait.LEASE, household) ** 2)
    lease = np.select(where, [0, (day * DAY) // (8 * HOUR), day // 3, 0], home_lease)
    host = stable(salt, Trait.HOST, access, owner, lease)
    # A VPN's customers share its few servers, some of them abroad.
    host = np.where(vpn, stable(salt, Trait.HOST, by_rank(25, rng.random(count))), host)
    exit_abroad = stable(salt, Trait.VPN, account, day // 5) < 0.2
    exit_country = exit_abroad * (1 + by_rank(8, stable(salt, Trait.VPN, account, day // 30, 0)))
    provider = stable(salt, Trait.PROVIDER, access, owner, visiting & ~vpn & ~cellular)
    return networks.address(np.where(vpn, exit_country, country), access, provider, host)
