"""Fraud on many cards through one merchant."""

import numpy as np

from scoring.simulate.draws import around, runs
from scoring.simulate.events import DAY, HOUR, MINUTE, join
from scoring.simulate.payments import merchants
from scoring.simulate.payments.cards import payments
from scoring.simulate.payments.tools import cash_out, outlets
from scoring.simulate.scene import Attack, Scene


def card_testing(scene: Scene) -> Attack:
    """Tiny payments at one site sort a batch of stolen numbers. Some of the live ones are then used."""
    rng = scene.rng
    start, length = scene.period(rng.uniform(10, 120) * MINUTE)
    cards = scene.victims(np.ones(len(scene.people), bool), start, length, most=scene.count(2, 14))
    which, nth = runs(rng.geometric(1 / scene.sized(1.5, 5), len(cards)))
    time = scene.moments(start, length, len(cards))[which] + nth * rng.uniform(3, 40)
    amount = around(rng, 1.5, 0.6, len(which))
    tests = payments(rng, cards[which], time, outlets(scene, 1, at_home=0.7), amount, 0.6)
    live = np.unique(tests["account"][~tests["declined"]])
    shops = outlets(scene, 8, at_home=0.6)
    sprees = []
    for card in live[rng.random(len(live)) < 0.6, None]:
        time = scene.moments(start + length + rng.uniform(0, DAY), 3 * HOUR, scene.count(1, 6))
        sprees.append(cash_out(scene, card, time, shops, scene.sized(2, 8)))
    return Attack(join(tests, *sprees), cards)


def compromised_merchant(scene: Scene) -> Attack:
    """For a week or two, a local merchant's terminal makes false charges to cards of its town."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(rng.uniform(4, 16) * DAY)
    town = merchants.home_town(people, np.arange(len(people)))
    district = rng.choice(town)
    cards = scene.victims(town == district, start, length, most=scene.count(3, 14))
    which, _ = runs(rng.geometric(0.55, len(cards)))
    shop = np.repeat(merchants.merchant(district, rng.uniform(0.3, 0.9)), len(which))
    amount = (20 + merchants.bill(rng, people, shop)) * scene.sized(1.2, 7)
    return Attack(payments(rng, cards[which], start + rng.random(len(which)) * length, shop, amount, 0.05), cards)
