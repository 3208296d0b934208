"""Lines up each event's parts in the order in which the event came by them."""

from dataclasses import dataclass

import numpy as np

from scoring.columns import numbered
from scoring.reconcile.fold import assign_events


@dataclass(frozen=True)
class Lineup:
    """Where a record makes two events one, the absorbed event's parts are lined up again, just before that record."""

    part: np.ndarray
    event: np.ndarray
    """For each place, in ascending order."""
    own: np.ndarray
    """The places at which parts arrived, which leaves out those repeats."""
    absorbed_at: np.ndarray
    """For each event, the part at which another absorbed it, or -1."""
    survivor: np.ndarray
    """For each event, the one that holds its parts in the end."""


def line_up(key: np.ndarray, parts: np.ndarray, stored_event: np.ndarray, stored: int) -> Lineup:
    """Parts are in order of arrival. The first ones belong to the `stored` events, as `stored_event` says."""
    # Keys numbered as they first appear are nearly in order already, and keep the parts near their places.
    key = numbered(key)[0]
    by_key = np.argsort(key, kind="stable")
    assigned = np.concatenate([stored_event, np.full(len(parts) - len(stored_event), -1)])[by_key]
    absorbed_at = assign_events(key[by_key], parts.take(by_key), assigned, stored)
    absorbed = absorbed_at >= 0
    absorbed_at[absorbed] = by_key[absorbed_at[absorbed]]
    event = np.empty_like(assigned)
    event[by_key] = assigned

    everything = np.arange(len(parts))
    places = [(everything, event, 2 * everything + 1)]
    moving, holder = everything, event
    survivor = np.arange(len(absorbed_at))
    while (moves := absorbed[holder]).any():
        moving, at = moving[moves], absorbed_at[holder[moves]]
        holder = survivor[event[moving]] = event[at]
        places.append((moving, holder, 2 * at))
    part, event, turn = (np.concatenate(column) for column in zip(*places, strict=True))
    order = np.lexsort((turn, event))
    return Lineup(part[order], event[order], np.flatnonzero(order < len(parts)), absorbed_at, survivor)
