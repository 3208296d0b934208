"""Attacks that try many accounts and enter a few."""

import numpy as np

from scoring.simulate.events import DAY, HOUR, join
from scoring.simulate.logins.honest import UNKNOWN_NAMES
from scoring.simulate.logins.tools import addresses, attempts
from scoring.simulate.scene import Attack, Scene


def credential_stuffing(scene: Scene) -> Attack:
    """Another site's leaked passwords, tried once each through many addresses. Most of the names are unknown here."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(rng.uniform(0.5, 18) * HOUR)
    everyone = np.ones(len(people), bool)
    tries = scene.count(40, min(5000, 200 + 2 * len(people)))
    victims = scene.victims(everyone, start, length, most=scene.count(1, 12))
    known = np.setdiff1d(scene.bystanders(everyone, start, length, round(tries * rng.uniform(0.05, 0.3))), victims)
    unknown = len(people) + rng.integers(UNKNOWN_NAMES, size=tries - len(known))
    names = rng.permutation(np.concatenate([victims, known, unknown]))
    pool = addresses(
        scene, len(names) // rng.choice([1, 3, 20]), at_home=rng.uniform(0.1, 0.9), rented=rng.random() / 2
    )
    time, entered = scene.moments(start, length, len(names)), np.isin(names, victims)
    tried = attempts(scene, names, time, rng.permutation(np.resize(pool, len(names))), entered, scripted=True)
    # Working passwords are sold, and some buyers come to use them.
    sold = victims[rng.random(len(victims)) < 0.5, None]
    buyers = addresses(scene, len(sold), at_home=0.5, rented=0.4)
    visits = [
        attempts(scene, account, start + length + rng.uniform(0, 2 * DAY, 1), address, True, scripted=False)
        for account, address in zip(sold, buyers, strict=True)
    ]
    return Attack(join(tried, *visits), victims)


def password_spraying(scene: Scene) -> Attack:
    """A few common passwords against many real names, in rounds far enough apart to lock nobody out."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(rng.uniform(0.3, 3) * DAY)
    staff = people.among("business")
    victims = scene.victims(staff, start, length, most=scene.count(1, 5))
    names = rng.permutation(np.union1d(victims, scene.bystanders(staff, start, length, scene.count(15, 600))))
    rounds = scene.between(1, 4)
    this_round, account = np.repeat(np.arange(rounds), len(names)), np.tile(names, rounds)
    last_round = np.tile(np.where(np.isin(names, victims), rng.integers(rounds, size=len(names)), rounds), rounds)
    time = start + (this_round + np.tile(scene.moments(0, 0.3, len(names)), rounds)) * length / rounds
    address = rng.choice(addresses(scene, scene.between(1, 29), at_home=0.4, rented=0.8), len(time))
    made = this_round <= last_round
    success = (this_round == last_round)[made]
    return Attack(attempts(scene, account[made], time[made], address[made], success, scripted=True), victims)
