"""What labels say of a link: the accounts that were defrauded through it, fading with time."""

import numpy as np

from scoring.compiled import kernel
from scoring.population.layout import DAY, FRAUD, WAYS
from scoring.population.links import Slot, find, first_way, tag_of

FADES_IN = 60 * DAY
NEW_RUN_AFTER = 21 * DAY
PRIOR_HONEST = 0.5
# Labels are incomplete, so an unlabelled account is only weak evidence of honesty.
UNLABELLED_WEIGHT = 0.25


@kernel
def fraud_at(entry: Slot, now: int) -> float:
    return entry.fraud * np.exp(min(entry.last - now, 0) / FADES_IN)


@kernel
def reputation_of(entry: Slot, now: int, all_accounts: float) -> float:
    """From 0 to 1. A link that everyone shares stays near 0."""
    fraud = fraud_at(entry, now)
    return fraud / (fraud + PRIOR_HONEST + entry.legit + UNLABELLED_WEIGHT * max(all_accounts - entry.fraud - 1, 0))


@kernel
def _admit(table: np.ndarray, key: np.uint64, now: int) -> int:
    first = first_way(table, key)
    chosen = first
    for at in range(first, first + WAYS):
        if fraud_at(table[at], now) + table[at].legit < fraud_at(table[chosen], now) + table[chosen].legit:
            chosen = at
    entry = table[chosen]
    entry.tag, entry.account, entry.fraud, entry.legit = tag_of(key), 0, 0, 0
    entry.first = entry.previous = entry.last = 0
    return chosen


@kernel
def give_credit(table: np.ndarray, key: np.uint64, account: np.uint64, kind: int, time: int, credit: float) -> None:
    """A negative credit takes back what a retracted label gave."""
    at = find(table, key)
    if at < 0 and credit < 0:
        return
    entry = table[at if at >= 0 else _admit(table, key, time)]
    if kind != FRAUD:
        entry.legit = max(entry.legit + credit, 0)
    elif credit < 0:
        entry.fraud, entry.account = max(entry.fraud + credit * np.exp(min(time - entry.last, 0) / FADES_IN), 0), 0
    else:
        # Labels of single events come one by one, and an account counts once.
        another = entry.account != tag_of(account)
        entry.first = time if time > entry.last + NEW_RUN_AFTER else min(entry.first, time)
        entry.fraud = fraud_at(entry, time) + another * credit * np.exp(min(time - entry.last, 0) / FADES_IN)
        if another:
            entry.previous = max(entry.previous, min(entry.last, time))
        entry.account, entry.last = tag_of(account), max(entry.last, time)
