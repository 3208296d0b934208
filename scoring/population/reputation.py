"""What labels say of a link: the accounts that were defrauded through it, fading with time."""

import numpy as np

from scoring.compiled import kernel_step
from scoring.population.layout import DAY, FRAUD, WAYS
from scoring.population.links import Slot, find, first_way, tag_of

FADES_IN = 60 * DAY
NEW_RUN_AFTER = 21 * DAY
ORDINARY_CHARGE = 2.2
PRIOR_HONEST = 0.5
# Labels are incomplete, so an unlabelled account is only weak evidence of honesty.
UNLABELLED_WEIGHT = 0.25


@kernel_step
def fraud_at(entry: Slot, now: int) -> float:
    return entry.fraud * np.exp(min(entry.last - now, 0) / FADES_IN)


@kernel_step
def reputation_of(entry: Slot, now: int, all_accounts: float) -> float:
    """From 0 to 1. A link that everyone shares stays near 0."""
    fraud = fraud_at(entry, now)
    return fraud / (fraud + PRIOR_HONEST + entry.legit + UNLABELLED_WEIGHT * max(all_accounts - entry.fraud - 1, 0))


@kernel_step
def is_own(entry: Slot, account: np.uint64) -> bool:
    """Whether it rests on this account's fraud alone."""
    return bool(entry.account == tag_of(account)) and entry.fraud <= 1


@kernel_step
def _admit(table: np.ndarray, key: np.uint64, now: int) -> int:
    first = first_way(table, key)
    chosen = first
    for at in range(first, first + WAYS):
        if fraud_at(table[at], now) + table[at].legit < fraud_at(table[chosen], now) + table[chosen].legit:
            chosen = at
    entry = table[chosen]
    entry.tag, entry.account, entry.fraud, entry.legit = tag_of(key), 0, 0, 0
    entry.first = entry.previous = entry.latest = entry.last = entry.run = 0
    return chosen


@kernel_step
def give_credit(table: np.ndarray, key: np.uint64, seen: Slot, credit: float) -> None:
    """A negative credit takes back what a retracted label gave."""
    at, time = find(table, key), seen.time
    if at < 0 and credit < 0:
        return
    entry = table[at if at >= 0 else _admit(table, key, time)]
    faded = credit * np.exp(min(time - entry.last, 0) / FADES_IN)
    if seen.kind != FRAUD:
        entry.legit = max(entry.legit + credit, 0)
    elif credit < 0:
        entry.fraud, entry.run, entry.account = max(entry.fraud + faded, 0), max(entry.run + credit, 0), 0
    else:
        # Labels of single events come one by one, and an account counts once.
        entry.fraud = fraud_at(entry, time) + faded * (entry.account != tag_of(seen.account))
        entry.account, entry.last = tag_of(seen.account), max(entry.last, time)
        if seen.charge < ORDINARY_CHARGE:
            _extend_run(entry, time, credit)


@kernel_step
def _extend_run(entry: Slot, time: int, credit: float) -> None:
    """A run is of frauds that looked ordinary for their accounts, and so point to the link instead."""
    if time > entry.latest + NEW_RUN_AFTER:
        entry.first, entry.run = time, 0
    entry.first, entry.run = min(entry.first, time), entry.run + credit
    entry.previous, entry.latest = max(entry.previous, min(entry.latest, time)), max(entry.latest, time)
