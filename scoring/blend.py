"""Detectors' rarities into one. Raw scores are not comparable, so each is first ranked among account-days."""

from collections.abc import Mapping
from functools import reduce

import numpy as np

from scoring.configuration import Configuration
from scoring.detectors import DETECTORS

CLASSIC = {"xgboost": 0.7, "forest": 0.3}


def weights_of(configuration: Configuration) -> dict[str, float]:
    """For the detectors that can score, adding up to 1."""
    settings, ready = configuration.settings, [each for each in DETECTORS.values() if each.is_ready(configuration)]
    weights = {each.name: configuration.models.shares.get(each.name, each.share) for each in ready}
    if settings.blend == "rank-sum" and CLASSIC.keys() <= weights.keys():
        weights = dict.fromkeys(weights, 0.0) | CLASSIC
    weights = {name: settings.shares.get(name, weight) for name, weight in weights.items()}
    total = sum(weights.values())
    return {name: weight / total if total else 1 / len(weights) for name, weight in weights.items()}


def parts_of(kind: str, weights: Mapping[str, float], rarities: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """`share` adds up w / p, so one detector that is sure can open a case alone. `rank-sum` adds up w * (1 - p)."""
    if kind == "share":
        return {name: weight * np.exp(np.log(10) * rarities[name]) for name, weight in weights.items()}
    return {name: weight * (1 - 10.0 ** -rarities[name]) for name, weight in weights.items()}


def blend(kind: str, weights: Mapping[str, float], rarities: Mapping[str, np.ndarray]) -> np.ndarray:
    """On about the scale of a rarity. It is ranked again before it becomes a risk."""
    # One by one: NumPy would add a single delta's parts in another order, and round differently.
    total = reduce(np.add, parts_of(kind, weights, rarities).values())
    return np.maximum(np.log10(total) if kind == "share" else -np.log10(np.maximum(1 - total, 1e-15)), 0)
