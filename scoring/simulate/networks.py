"""A made-up internet inside 10.0.0.0/8. An address is a number that gives its network, and so its country."""

from enum import IntEnum

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from scoring.simulate import text
from scoring.simulate.draws import by_rank
from scoring.simulate.places import CODES

NO_ADDRESS = -1
HOSTS = 4096
NETWORKS_OF_A_KIND = 32
FIRST_PRIVATE_ASN = 4_200_000_000


class Access(IntEnum):
    BROADBAND = 0
    MOBILE = 1
    BUSINESS = 2
    HOSTING = 3  # honest people's VPNs and attackers' servers alike


PROVIDERS = np.array([NETWORKS_OF_A_KIND, 4, NETWORKS_OF_A_KIND, 16])
NETWORKS_A_COUNTRY = len(Access) * NETWORKS_OF_A_KIND


def address(country: ArrayLike, access: ArrayLike, provider: ArrayLike, host: ArrayLike) -> np.ndarray:
    """`provider` and `host` are uniform draws. A few providers have most of the customers."""
    kind = np.asarray(access)
    network = np.asarray(country, np.int64) * NETWORKS_A_COUNTRY + kind * NETWORKS_OF_A_KIND
    return (network + by_rank(PROVIDERS[kind], provider)) * HOSTS + (np.asarray(host) * HOSTS).astype(np.int64)


def _block(addresses: np.ndarray) -> np.ndarray:
    # Scattered, so that neighbouring blocks say nothing about each other.
    return addresses // HOSTS * 1237 % 4096


def ip_text(addresses: np.ndarray) -> pa.Array:
    distinct, index = np.unique(addresses, return_inverse=True)
    bits = _block(distinct) * HOSTS + distinct % HOSTS
    dotted = text.glue("10.", bits >> 16, ".", bits >> 8 & 255, ".", bits & 255)
    return text.blank(dotted, distinct == NO_ADDRESS).take(index)


def asn_text(addresses: np.ndarray) -> pa.Array:
    return text.glue(FIRST_PRIVATE_ASN + _block(addresses))


def country_text(addresses: np.ndarray) -> pa.Array:
    return text.named(CODES, addresses // HOSTS // NETWORKS_A_COUNTRY)
