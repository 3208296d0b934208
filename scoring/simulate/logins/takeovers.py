"""Attacks on one account. Each ends with the attacker inside."""

import numpy as np

from scoring.simulate.events import DAY, HOUR, MINUTE
from scoring.simulate.logins.tools import addresses, attempts
from scoring.simulate.logins.users import COMPUTER, PHONE, device
from scoring.simulate.scene import Attack, Scene


def _anyone(scene: Scene, start: float, length: float) -> np.ndarray:
    return scene.victims(np.ones(len(scene.people), bool), start, length)


def brute_force(scene: Scene) -> Attack:
    """Guesses as fast as the site allows."""
    count = scene.count(6, 600)
    start, length = scene.period(count * scene.rng.uniform(2, 40))
    victim = _anyone(scene, start, length)
    address = scene.rng.choice(addresses(scene, scene.rng.choice([1, 1, 5, 40]), at_home=0.3, rented=0.7), count)
    time = scene.moments(start, length, count)
    return Attack(attempts(scene, victim, time, address, time == time[-1], scripted=True), victim)


def slow_guessing(scene: Scene) -> Attack:
    """A guess every day or two from changing networks, until one works."""
    count = scene.count(4, 25)
    start, length = scene.period(count * scene.rng.uniform(0.5, 2) * DAY)
    victim = _anyone(scene, start, length)
    address = addresses(scene, count, at_home=scene.rng.uniform(0.2, 1), rented=0.3)
    time = start + (np.arange(count) + scene.rng.random(count)) * length / count
    return Attack(attempts(scene, victim, time, address, time == time[-1], scripted=True), victim)


def stolen_password(scene: Scene) -> Attack:
    """A phished password works at once. The careful thief comes from the victim's country, with the victim's agent."""
    rng = scene.rng
    count = scene.count(1, 10)
    start, length = scene.period(rng.uniform(10 * MINUTE, 8 * HOUR) * count)
    victim = _anyone(scene, start, length)
    care = 0.8 - 0.7 * scene.size
    pool = addresses(scene, scene.between(1, 2), at_home=float(rng.random() < care), rented=0.7 * (1 - care))
    time = scene.moments(start, length, count)
    logins = attempts(scene, victim, time, rng.choice(pool, count), True, scripted=False)
    if rng.random() < 0.6 * care:
        logins["agent"][:] = device(scene.people, victim, rng.choice([PHONE, COMPUTER], 1), time[:1])["agent"]
    return Attack(logins, victim)
