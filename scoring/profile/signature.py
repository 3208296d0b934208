"""A few small histograms that predict an account's next event, after Cahill, Lambert, Pinheiro and Sun (2002).

Fraud is taken to add events of its own to the account's, at a slow or a fast pace. The evidence for each pace is the
log likelihood ratio of that against the account alone, kept from falling below 0.
"""

import numpy as np

from scoring.clock import DAY
from scoring.compiled import kernel_step
from scoring.population.layout import MOST_BINS, NO_CELL
from scoring.profile.counters import COUNTS, draw, rounded
from scoring.profile.layout import PACES, SIGNATURE_BYTES
from scoring.profile.novelty import ABSENT, FIRST, USUAL
from scoring.profile.windows import Profile

PRIOR_EVENTS = 4.0
HALF_LIFE_WEEKS = 12
# Most fraud is ordinary in most respects, so each component may be left as the account has it.
UNCHANGED = 0.25
NEW_HABIT = 0.0003
"""However long an account has not done something, it may start."""
COMMON_VALUE, RARITY_WEIGHT = 2.0, 0.5

FRAUD_DAILY_EVENTS = (0.7, 12.0)
FADES_IN_DAYS = (7.0, 0.5)
LARGEST_STEP, LARGEST_EVIDENCE = 12.0, 150.0
STEPS_OF_CREDIT = (5.0, 40.0)
EVIDENCE_THAT_HALVES_TRUST = 7.0


@kernel_step
def novelty_cell(component: Profile, first_cell: int, standings: np.ndarray) -> int:
    """The widest memory to which the event is unfamiliar. An account's very first values say nothing."""
    cell = NO_CELL
    for place in range(1, component.bins):
        standing = standings[component.memory[place]]
        if standing == USUAL and cell == NO_CELL:
            cell = first_cell
        elif standing == FIRST and place == 1:
            return NO_CELL
        elif standing not in (ABSENT, FIRST, USUAL):
            cell = first_cell + place
    return cell


@kernel_step
def byte_of(component: Profile, cell: int) -> int:
    return component.start + cell // MOST_BINS * component.bins + cell % MOST_BINS


@kernel_step
def own_share(profile: Profile, component: Profile, cell: int, prior: float) -> tuple[float, float]:
    """The chance that the signature gives the cell, and the count of events behind it."""
    first, total = byte_of(component, cell - cell % MOST_BINS), 0.0
    for at in range(first, first + component.bins):
        total += COUNTS[profile.signature[at]]
    return (COUNTS[profile.signature[byte_of(component, cell)]] + PRIOR_EVENTS * prior) / (total + PRIOR_EVENTS), total


@kernel_step
def surprise(own: float, fraud: float) -> float:
    return np.log(UNCHANGED + (1 - UNCHANGED) * fraud / (own + NEW_HABIT))


@kernel_step
def rarity_bonus(rarity: float) -> float:
    """A value that is new to the account says more the fewer others use it (Freeman and others, 2016)."""
    return RARITY_WEIGHT * min(max(rarity - COMMON_VALUE, 0.0), 5.0)


@kernel_step
def fade_evidence(profile: Profile, now: int) -> None:
    days = (now - profile.clock) / DAY
    profile.oversize *= np.exp(-days / FADES_IN_DAYS[0])
    for pace in range(PACES):
        if profile.evidence[pace] > 0:
            left = profile.evidence[pace] * np.exp(-days / FADES_IN_DAYS[pace]) - days * FRAUD_DAILY_EVENTS[pace]
            profile.evidence[pace] = max(left, 0.0)


@kernel_step
def add_evidence(profile: Profile, odds: float, weight: float, context: Profile) -> None:
    """`odds` are for one fraudulent event a day. The context gets the pace under which the event is most suspicious.

    An ordinary event after a run of strange ones is not itself the fraud, so an event's own step limits its score.
    """
    for pace in range(PACES):
        paced = odds * FRAUD_DAILY_EVENTS[pace]
        step, chance = min(np.log1p(paced), LARGEST_STEP), paced / (1 + paced)
        profile.evidence[pace] = min(profile.evidence[pace] + weight * step, LARGEST_EVIDENCE)
        score = min(profile.evidence[pace], STEPS_OF_CREDIT[pace] * step * weight * chance)
        if score > context.account_score:
            context.account_score, context.chance = score, chance


@kernel_step
def trust_in(evidence: float, chance: float) -> float:
    return 1 - chance / (1 + np.exp(EVIDENCE_THAT_HALVES_TRUST - evidence))


@kernel_step
def learn_cell(profile: Profile, at: int, trust: float, key: int) -> None:
    profile.signature[at] = rounded(profile.signature[at], COUNTS[profile.signature[at]] + trust, draw(key, at))


@kernel_step
def age_signature(profile: Profile, now: int, key: int) -> None:
    """By the weeks in which it was used, so that a dormant account keeps what it knew."""
    if now // (7 * DAY) > profile.clock // (7 * DAY):
        for at in range(SIGNATURE_BYTES):
            if profile.signature[at]:
                count = COUNTS[profile.signature[at]] * 0.5 ** (1 / HALF_LIFE_WEEKS)
                profile.signature[at] = rounded(profile.signature[at], count, draw(key, SIGNATURE_BYTES + at))
