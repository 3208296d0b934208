"""Chooses which attacks happen."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from scoring.simulate.events import Events, take
from scoring.simulate.model import Model
from scoring.simulate.population import Population
from scoring.simulate.scene import Attack, NoVictim, Scene

TRIES_A_KIND = 8


def within_run(people: Population, events: Events, earliest: int) -> Events:
    inside = (events["time"] >= earliest) & (events["end"] < people.end)
    return take(events, inside & people.is_open(events["account"], events["time"]))


def plan(
    rng: Generator,
    model: Model,
    people: Population,
    kinds: Sequence[str],
    incidents: int,
    earliest: int,
    scale: tuple[float, float],
) -> Iterator[tuple[str, Attack]]:
    """Kinds get about equal shares of the incidents. No account is hit twice, so a small population can run out."""
    untouched = np.ones(len(people), bool)
    placed = {kinds[index]: 0 for index in rng.permutation(len(kinds))}
    failures = dict.fromkeys(kinds, 0)
    while incidents > 0 and placed:
        kind = min(placed, key=placed.__getitem__)
        waiting = sum(count == 0 for other, count in placed.items() if other != kind)
        scene = Scene(rng, people, earliest, rng.uniform(*scale), max(1, incidents - waiting), untouched)
        try:
            attack = _play(model, kind, scene)
        except NoVictim:
            failures[kind] += 1
            if failures[kind] == TRIES_A_KIND:
                del placed[kind]
            continue
        failures[kind] = 0
        untouched[attack.victims] = False
        # Half of each persona is spared, or the few call centres would all be victims and none a test of restraint.
        left = np.bincount(people.persona, untouched) / np.maximum(np.bincount(people.persona), 1)
        untouched &= left[people.persona] > 0.5
        placed[kind] += len(attack.victims)
        incidents -= len(attack.victims)
        yield kind, attack


def _play(model: Model, kind: str, scene: Scene) -> Attack:
    attack = model.kinds[kind](scene)
    events = within_run(scene.people, model.settle(scene.people, attack.events), scene.earliest)
    victims = np.intersect1d(attack.victims, events["account"])
    if not len(victims):
        raise NoVictim
    return Attack(events, victims, attack.owned)
