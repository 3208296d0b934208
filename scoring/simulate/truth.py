"""What really happened, and how much of it anyone reported."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from scoring.simulate.draws import around, chance
from scoring.simulate.events import DAY, Events, join, take
from scoring.simulate.scene import Attack

HONEST = -1
ALONE = -1


def mark(honest: Events, attacks: Sequence[Attack]) -> Events:
    """All events, each with its `attack` and whether it `hit` a victim."""
    owned = [account for attack in attacks if attack.owned for account in attack.victims]
    count = len(honest["time"])
    parts = [{**honest, "attack": np.full(count, HONEST), "hit": np.zeros(count, bool)}]
    for index, (events, victims, _) in enumerate(attacks):
        hit = np.isin(events["account"], victims)
        parts.append({**events, "attack": np.full(len(hit), index), "hit": hit})
    everything = join(*parts)
    return take(everything, everything["hit"] | ~np.isin(everything["account"], owned))


def periods(events: Events, attacks: Sequence[Attack]) -> tuple[Events, np.ndarray]:
    """A row for each attack and account, earliest first, and each event's row. `events` are in time order."""
    _, first, group = np.unique(events["attack"] << 32 | events["account"], return_index=True, return_inverse=True)
    row = np.argsort(np.argsort(first))[group]
    found = take({name: events[name] for name in ("account", "attack", "time", "end")}, np.sort(first))
    np.maximum.at(found["end"], row, events["end"])
    found["loss"] = np.bincount(row, events["loss"], len(first)).astype(float).round(2)
    shared = np.array([np.ptp(attack.events["account"]) > 0 for attack in attacks], bool)
    found["campaign"] = np.where(shared[found["attack"]], found["attack"], ALONE)
    return found, row


def reports(rng: Generator, incidents: Events) -> tuple[np.ndarray, np.ndarray]:
    """Whether and when each incident is reported: when a bill is read, and more surely the larger it is."""
    count = len(incidents["loss"])
    reported = chance(rng, 0.6 + 0.35 * incidents["loss"] / (incidents["loss"] + 300), count)
    delay = np.clip(around(rng, 7, 0.7, count), 1, 45) * DAY
    return reported, incidents["end"] + delay.astype(np.int64)
