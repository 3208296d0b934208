"""What card thieves work with."""

import numpy as np

from scoring.simulate import places
from scoring.simulate.draws import around
from scoring.simulate.events import Events
from scoring.simulate.payments import merchants
from scoring.simulate.payments.cards import means, payments
from scoring.simulate.scene import Scene

USUAL_PAYMENT = 30


def outlets(scene: Scene, count: int, at_home: float) -> np.ndarray:
    """Web shops that ask few questions. Honest customers use them too."""
    place, shop = scene.assets(count)
    return merchants.merchant(places.hostile(place, at_home), shop)


def cash_out(scene: Scene, account: np.ndarray, time: np.ndarray, shops: np.ndarray, times_usual: float) -> Events:
    """Goods that resell well, with more declines as the card nears its limit. `time` is in order."""
    rng, count = scene.rng, len(time)
    amount = around(rng, USUAL_PAYMENT * times_usual, 0.6, count) * means(scene.people, account)
    declined = 0.05 + 0.5 * np.minimum(np.cumsum(amount) / (5000 * means(scene.people, account)), 1)
    return payments(rng, account, time, rng.choice(shops, count), amount, declined)
