"""Fraud that starts with an incoming call."""

import numpy as np

from scoring.simulate.calls import numbers
from scoring.simulate.calls.attacks.tools import paying_numbers
from scoring.simulate.calls.lines import CONSUMERS, OFFICES, calls
from scoring.simulate.draws import around
from scoring.simulate.events import HOUR, MINUTE, join
from scoring.simulate.scene import Attack, Scene

CALL_BACK_SHARE = 0.03


def call_forwarding(scene: Scene) -> Attack:
    """The line is set to forward abroad, then rung cheaply. Each call in has a dear call out beside it."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(scene.sized(3, 20) * HOUR)
    victim = scene.victims(people.among(*CONSUMERS, *OFFICES), start, length)
    count = scene.count(4, 450)
    time, number = scene.moments(start + 2, length, count), paying_numbers(scene, 1, blocks=1)
    forwarded = calls(rng, people, victim, time, number, rng.uniform(3, 15) * MINUTE, spread=0.5, answered=0.9)
    callers = numbers.nationwide(scene.assets(scene.between(1, 19))[0])
    rung = {**forwarded, "time": time - 1, "number": rng.choice(callers, count), "incoming": np.ones(count, bool)}
    return Attack(join(rung, forwarded), victim)


def one_ring(scene: Scene) -> Attack:
    """A few foreign numbers ring many lines once. The few who call back are the victims."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(rng.uniform(4, 9) * HOUR)
    consumers = people.among(*CONSUMERS)
    reach = max(20, round(consumers.sum() * scene.sized(0.03, 0.4)))
    victims = scene.victims(consumers, start, length, most=max(1, round(reach * CALL_BACK_SHARE)))
    rung = np.concatenate([victims, np.setdiff1d(scene.bystanders(consumers, start, length, reach), victims)])
    time = start + rng.uniform(0, length - 3 * HOUR, len(rung))
    bait = rng.choice(paying_numbers(scene, 5, blocks=1), len(rung))
    rings = calls(rng, people, rung, time, bait, 2, spread=0.3, answered=0.03, failed=0, incoming=True)
    count = len(victims)
    noticed = time[:count] + np.clip(around(rng, 15 * MINUTE, 1.2, count), 20, 3 * HOUR)
    talk = scene.sized(1, 6) * MINUTE
    call_backs = calls(rng, people, victims, noticed, bait[:count], talk, spread=0.6, answered=1)
    return Attack(join(rings, call_backs), victims)
