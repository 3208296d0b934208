"""Ordinary domestic calls, in numbers that the line's owner would never make."""

import numpy as np

from scoring.simulate import places
from scoring.simulate.calls import numbers
from scoring.simulate.calls.attacks.tools import break_in
from scoring.simulate.calls.lines import OFFICES, calls
from scoring.simulate.events import DAY, HOUR
from scoring.simulate.scene import Attack, Scene


def _shifts(scene: Scene, victim: int, start: float, length: float, daily: float, hours: tuple[int, int]) -> np.ndarray:
    """Times between these local hours on each day of the period."""
    days = max(1, round(length / DAY))
    count = round(daily * days)
    opening = scene.at_local(start, victim, hours[0])
    return (
        opening + scene.rng.integers(days, size=count) * DAY + scene.rng.uniform(0, hours[1] - hours[0], count) * HOUR
    )


def robocalls(scene: Scene) -> Attack:
    """A hacked line plays a message to strangers, who mostly hang up."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(rng.uniform(1, 3) * DAY)
    victim = scene.victims(people.among("residential", *OFFICES), start, length)
    usual = people.rate[victim[0]]
    time = _shifts(scene, victim[0], start, length, scene.sized(12 + usual, 1500 + 5 * usual), (9, 20))
    number = numbers.nationwide(rng.random(len(time)))
    made = calls(rng, people, victim, time, number, 14, spread=0.8, answered=rng.uniform(0.2, 0.5), failed=0.15)
    return Attack(break_in(scene, made, remotely=0.5), victim)


def hacked_dialler(scene: Scene) -> Attack:
    """A call centre sends far more than it ever has, to the ranges that it always calls."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(rng.uniform(1, 2) * DAY)
    victim = scene.victims(people.among("dialler"), start, length)
    hours = (9, 20) if rng.random() < 0.5 else (0, 24)
    time = _shifts(scene, victim[0], start, length, people.rate[victim[0]] * scene.sized(1.2, 8), hours)
    who = rng.random(len(time))
    local = rng.random(len(time)) < 0.7
    number = np.where(local, numbers.domestic(people.zone[victim], who), numbers.nationwide(who))
    made = calls(rng, people, victim, time, number, rng.uniform(25, 70), answered=rng.uniform(0.3, 0.6))
    return Attack(break_in(scene, made, remotely=0.2), victim)


def sim_box(scene: Scene) -> Attack:
    """New SIMs deliver calls from abroad as local ones: real conversations, all outgoing, all to strangers."""
    rng, people = scene.rng, scene.people
    start, length = scene.period(rng.uniform(3, 12) * DAY)
    sims = scene.victims(scene.sole_accounts() & people.among("mobile"), start, length, most=scene.between(1, 4))
    time = _shifts(scene, sims[0], start, length, scene.sized(12, 200) * len(sims), (5, 24))
    number = numbers.nationwide(rng.random(len(time)))
    made = calls(rng, people, rng.choice(sims, len(time)), time, number, 170, answered=0.6, failed=0.08)
    return Attack({**made, "origin": np.full(len(time), places.HOME)}, sims, owned=True)
