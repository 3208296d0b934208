"""The countries that people visit, and that traffic comes from."""

from typing import NamedTuple

import numpy as np

from scoring.simulate.draws import by_weight


class Country(NamedTuple):
    code: str
    utc_offset: float
    visits: float  # relative share of trips from home
    abuse: float  # relative share of hostile traffic


HOME = 0
COUNTRIES = (
    Country("US", -6, 0, 0),
    Country("MX", -6, 25, 3),
    Country("CA", -5, 18, 3),
    Country("GB", 0, 9, 6),
    Country("FR", 1, 6, 5),
    Country("DE", 1, 5, 9),
    Country("IT", 1, 6, 2),
    Country("ES", 1, 5, 2),
    Country("NL", 1, 2, 10),
    Country("DO", -4, 5, 1),
    Country("JM", -5, 3, 1),
    Country("IN", 5.5, 4, 7),
    Country("JP", 9, 3, 1),
    Country("PH", 8, 2, 3),
    Country("BR", -3, 2, 8),
    Country("CN", 8, 2, 9),
    Country("VN", 7, 1.5, 6),
    Country("TR", 3, 1, 4),
    Country("NG", 1, 0.6, 5),
    Country("RO", 2, 0.4, 5),
    Country("RU", 3, 0.3, 9),
)
CODES = tuple(country.code for country in COUNTRIES)

# Eastern, Central, Mountain, Pacific and Hawaii.
ZONE_OFFSETS = np.array([-5, -6, -7, -8, -10])
ZONE_SHARES = (47, 29, 7, 16.5, 0.5)


def visited(uniform: np.ndarray) -> np.ndarray:
    return by_weight([country.visits for country in COUNTRIES], uniform)


def hostile(uniform: np.ndarray, at_home: float) -> np.ndarray:
    """Where attackers appear to be; `at_home` is the share in the victims' own country."""
    abuse = np.array([country.abuse for country in COUNTRIES])
    shares = abuse / abuse.sum() * (1 - at_home)
    shares[HOME] = at_home
    return by_weight(shares, uniform)
