"""Fraud on one card."""

import numpy as np

from scoring.simulate.draws import around
from scoring.simulate.events import DAY, HOUR, join
from scoring.simulate.payments import merchants
from scoring.simulate.payments.cards import means, payments
from scoring.simulate.payments.tools import USUAL_PAYMENT, cash_out, outlets
from scoring.simulate.scene import Attack, Scene


def stolen_card(scene: Scene) -> Attack:
    """A spree before the card is missed: in the victim's own town if the plastic was taken, or else online."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(rng.uniform(0.5, 14) * HOUR)
    victim = scene.victims(np.ones(len(people), bool), start, length)
    count = scene.count(2, 22)
    if rng.random() < 0.4:
        shops = merchants.merchant(merchants.home_town(people, victim), rng.random(count))
    else:
        shops = outlets(scene, count, at_home=0.65)
    return Attack(cash_out(scene, victim, scene.moments(start, length, count), shops, scene.sized(2, 12)), victim)


def slow_drain(scene: Scene) -> Attack:
    """Ordinary amounts every day or two at a shop or three, in the hope that nobody reads the statement."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(rng.uniform(7, 25) * DAY)
    victim = scene.victims(np.ones(len(people), bool), start, length)
    count = max(3, round(scene.sized(0.3, 2) * length / DAY))
    shop = rng.choice(outlets(scene, scene.between(1, 3), at_home=0.6), count)
    amount = around(rng, USUAL_PAYMENT * scene.sized(0.7, 3), 0.35, count)
    return Attack(payments(rng, victim, scene.moments(start, length, count), shop, amount, 0.04), victim)


def bust_out(scene: Scene) -> Attack:
    """A card opened under a false name behaves for a while, then spends all that it can and is abandoned."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(rng.uniform(8, 25) * DAY)
    card = scene.victims(scene.sole_accounts() & people.among("consumer", "premium"), start, length)
    spree = min(length / 3, rng.uniform(0.5, 3) * DAY)
    count = 1 + rng.poisson(length / DAY)
    local = merchants.merchant(merchants.home_town(people, card), rng.random(12))
    shop, time = rng.choice(local, count), scene.moments(start, length - spree, count)
    grooming = payments(rng, card, time, shop, merchants.bill(rng, people, shop) * means(people, card), 0.01)
    shops = np.concatenate([local[:3], outlets(scene, 6, at_home=0.9)])
    time = scene.moments(start + length - spree, spree, scene.count(4, 25))
    return Attack(join(grooming, cash_out(scene, card, time, shops, scene.sized(4, 25))), card, owned=True)
