"""What telephone fraudsters work with."""

import numpy as np

from scoring.simulate import networks, places
from scoring.simulate.calls import numbers
from scoring.simulate.draws import by_rank
from scoring.simulate.events import Events
from scoring.simulate.scene import Scene


def paying_numbers(scene: Scene, count: int, blocks: int) -> np.ndarray:
    """Numbers from rented blocks of a hundred, inside ranges that honest people call too."""
    first = numbers.abroad("fraud", *scene.assets(blocks)) // 100 * 100
    in_use = scene.rng.choice([1, 5, 20, 100])
    return first[by_rank(blocks, scene.rng.random(count))] + scene.rng.integers(in_use, size=count)


def break_in(scene: Scene, calls: Events, remotely: float) -> Events:
    """Stolen credentials show the thief's address. A hacked switch, or a mobile, still shows the line's own."""
    if scene.rng.random() >= remotely:
        return calls
    place, host = scene.assets(1)
    country = places.hostile(place, at_home=0.3)
    server = networks.address(country, networks.Access.HOSTING, host, place * 10**6 % 1)
    voip = calls["address"] != networks.NO_ADDRESS
    return {
        **calls,
        "address": np.where(voip, server, calls["address"]),
        "origin": np.where(voip, country, calls["origin"]),
    }
