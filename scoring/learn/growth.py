"""Grows a few incidents into training data, by replaying each, scaled down, on copies of other accounts."""

import numpy as np
import pyarrow as pa

from scoring.columns import to_array, with_columns
from scoring.hashing import chances
from scoring.history import History
from scoring.learn.examples import Examples, fraud_examples

ENOUGH_INCIDENTS = 300
MOST_COPIES = 10
SMALLEST_SCALE = 0.1
MOST_GRAFTED = 500
LARGEST_HOST = 3_000
WEIGHT = 0.3


def grown(history: History, incident_of: np.ndarray) -> list[Examples]:
    """`incident_of` has each delta's incident, or -1. The rows keep the real victim's key, and so stay in its fold."""
    incidents, sizes = np.unique(incident_of[incident_of >= 0], return_counts=True)
    copies = min(ENOUGH_INCIDENTS // max(len(incidents), 1), MOST_COPIES)
    accounts, keys = to_array(history.deltas["account_key"]), to_array(history.deltas["key"])
    by_account = np.argsort(accounts, kind="stable")
    hosts, firsts, counts = np.unique(accounts[by_account], return_index=True, return_counts=True)
    usable = np.flatnonzero((counts <= LARGEST_HOST) & ~np.isin(hosts, to_array(history.labels["account_key"])))
    random = np.random.default_rng(0)
    grafts: list[np.ndarray] = []
    for incident in np.repeat(incidents[sizes > 1], copies if len(usable) else 0):
        own, host = np.flatnonzero(incident_of == incident), random.choice(usable)
        own = own[chances(keys[own], len(grafts)) < SMALLEST_SCALE ** random.random()][:MOST_GRAFTED]
        if len(own):
            past = by_account[firsts[host] : firsts[host] + counts[host]]
            rows = np.concatenate([past[past < own[-1]], own])
            grafts.append(
                np.array(np.broadcast_arrays(rows, len(grafts), len(own) * np.isin(rows, own), accounts[own[0]]))
            )
    if not grafts:
        return []
    table = np.concatenate(grafts, axis=1)
    rows, copy, size, victim = table[:, np.argsort(table[0], kind="stable")]
    world = History(history.stream, with_columns(history.deltas.take(rows), account_key=pa.array(copy)))
    parts = [fraud_examples(inputs, size[first : first + len(inputs)]) for first, inputs in world.batches()]
    victims = victim[np.unique(copy, return_index=True)[1]]
    return [
        Examples(part.matrix, victims[part.accounts], part.is_fraud, WEIGHT * part.weights, part.is_random)
        for part in parts
    ]
