"""A link's windows: how many accounts touch it, and how many of its events miss."""

from typing import Any

import numpy as np

from scoring.compiled import kernel_step
from scoring.hashing import signed
from scoring.population.layout import DAY, HOUR, WAYS
from scoring.population.sketches import even_count, skewed_count, swept

Slot = Any

RECENT, USUAL = 12 * HOUR, 14 * DAY
"""Counts fall by e in this time."""
RECENT_SWEEP, USUAL_SWEEP = 2 * DAY, 120 * DAY
PRIOR_EVENTS = 20
HOT = 15.0
FEWEST_ACCOUNTS = 5
LEARNING_WHILE_WARM = 0.05


@kernel_step
def tag_of(key: np.uint64) -> np.uint32:
    return np.uint32(key >> np.uint64(32)) | np.uint32(1)


@kernel_step
def first_way(table: np.ndarray, key: np.uint64) -> int:
    return signed(key & np.uint64(len(table) - WAYS))


@kernel_step
def find(table: np.ndarray, key: np.uint64) -> int:
    first = first_way(table, key)
    for at in range(first, first + WAYS):
        if table[at].tag == tag_of(key):
            return at
    return -1


@kernel_step
def admit(links: np.ndarray, key: np.uint64, now: int) -> int:
    """Takes the place of the link that is least shared and longest unused."""
    first = first_way(links, key)
    chosen, least = first, np.inf
    for at in range(first, first + WAYS):
        worth = skewed_count(links[at].all_accounts) / (abs(now - links[at].clock) + HOUR)
        if worth < least:
            chosen, least = at, worth
    link = links[chosen]
    link.tag, link.clock, link.behind = tag_of(key), now, 0
    link.events = link.misses = link.burst = link.usual_events = link.usual_misses = 0
    link.accounts = link.missed_accounts = link.all_accounts = link.campaign = 0
    return chosen


@kernel_step
def move_link(link: Slot, now: int, rewind: bool) -> None:
    if rewind:
        link.clock, link.behind = now - RECENT_SWEEP, 0
    if now > link.clock:
        recent, usual = np.exp((link.clock - now) / RECENT), np.exp((link.clock - now) / USUAL)
        link.events, link.misses = link.events * recent, link.misses * recent
        link.burst *= np.exp((link.clock - now) / HOUR) if link.burst else 0
        link.usual_events, link.usual_misses = link.usual_events * usual, link.usual_misses * usual
        link.accounts = swept(link.accounts, link.clock, now, RECENT_SWEEP)
        link.missed_accounts = swept(link.missed_accounts, link.clock, now, RECENT_SWEEP)
        link.all_accounts = swept(link.all_accounts, link.clock, now, USUAL_SWEEP)
        link.clock = now


@kernel_step
def heat_of(link: Slot, usual_share: float, least_share: float) -> float:
    """The log likelihood ratio of its share of misses against its usual share, with each account counted once."""
    if link.misses < 1.5 or link.misses < least_share * link.events:
        return 0.0
    share = min(link.misses / link.events, 0.999)
    past_misses, past_events = max(link.usual_misses - link.misses, 0), max(link.usual_events - link.events, 0)
    usual = min((past_misses + PRIOR_EVENTS * usual_share) / (past_events + PRIOR_EVENTS), 0.99)
    missed = min(even_count(link.missed_accounts), 2 * link.misses)
    if share <= 2 * usual / (1 + usual) or missed < 2:
        return 0.0
    heat = missed * (np.log(share / usual) + (1 - share) / share * np.log((1 - share) / (1 - usual)))
    return heat if missed >= FEWEST_ACCOUNTS else min(heat, HOT - 1)


@kernel_step
def count_event(link: Slot, bit: np.uint64, miss: bool, heat: float) -> None:
    weight = LEARNING_WHILE_WARM if heat > HOT / 2 else 1.0
    link.events += 1
    link.usual_events += weight
    link.accounts |= bit
    if miss:
        link.misses += 1
        link.burst += 1
        link.usual_misses += weight
        link.missed_accounts |= bit
