"""The kinds of card, and the payments made with them."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from scoring.simulate.draws import chance, stable
from scoring.simulate.events import Events, events
from scoring.simulate.population import Persona, Population
from scoring.simulate.rhythms import LEISURE, OFFICE

PERSONAS = (
    Persona("spare", "consumer", 0.18, 0.25, 0.7, LEISURE, 1.2, trips_a_year=0.5),
    Persona("everyday", "consumer", 0.6, 1.4, 0.6, LEISURE, 1.3, trips_a_year=0.7),
    Persona("affluent", "premium", 0.12, 2.4, 0.5, LEISURE, 1.5, trips_a_year=3),
    Persona("employee", "business", 0.09, 1.5, 0.7, OFFICE, 5, trips_a_year=3),
    Persona("purchasing", "business", 0.01, 12, 0.7, OFFICE, 2),
)

MEANS, FAVOURITE = 10, 11  # keys for stable draws


def means(people: Population, account: np.ndarray) -> np.ndarray:
    """How much more than the average customer this card's holder spends at a time."""
    persona = np.select([people.among("purchasing"), people.among("premium", "business")], [4, 1.7], 0.9)
    return persona[account] * 2 ** (2 * stable(people.salt, MEANS, account) - 1)


def payments(
    rng: Generator, account: ArrayLike, time: np.ndarray, merchant: ArrayLike, amount: ArrayLike, declined: ArrayLike
) -> Events:
    """`declined` is a probability."""
    return events(
        account=account, time=time, merchant=merchant, amount=amount, declined=chance(rng, declined, len(time))
    )
