"""Puts one new event to the signature, and lets the signature learn from it as far as it is trusted."""

import numpy as np

from scoring.compiled import kernel_step
from scoring.population.layout import MOST_BINS, NO_CELL, TARGETED
from scoring.profile.counters import draw
from scoring.profile.layout import FAMILIAR, MOST_HABITS, QUANTILES
from scoring.profile.novelty import ABSENT, FIRST, NEW, UNFAMILIAR
from scoring.profile.quantiles import track, track_mean
from scoring.profile.rhythm import count_event, daily_rates
from scoring.profile.shift import extend_size_run
from scoring.profile.signature import (
    add_evidence,
    byte_of,
    learn_cell,
    novelty_cell,
    own_share,
    rarity_bonus,
    surprise,
    trust_in,
)
from scoring.profile.windows import Profile

HABIT_MEMORY, WHOLE_HABIT = 60, 0xFFFF
SIZES_TO_JUDGE = 10
OVERSIZE = 2.0
SIZE_WEIGHT = 0.7
OVERLAPPING = 0.6
"""Components tell partly the same story, so all but the most surprising count this much."""
VOUCHED_WEIGHT, VOUCHES_UP_TO = 0.15, 40.0
EVENTS_TO_JUDGE_NOVELTY = 4


@kernel_step
def judge(
    profile: Profile,
    components: np.ndarray,
    memories: np.ndarray,
    standings: np.ndarray,
    delta: Profile,
    crowd: Profile,
    repeat_weight: float,
    context: Profile,
) -> float:
    """Fills in the context, and returns the trust in the event."""
    total = strongest = 0.0
    for index in range(len(components)):
        component, cell = components[index], crowd.cells[index]
        if component.is_novelty and cell != NO_CELL:
            cell = novelty_cell(component, cell, standings)
        context.cells[index] = cell
        if cell == NO_CELL:
            continue
        place = cell % MOST_BINS
        if component.is_novelty:
            own, seen = own_share(profile, component, cell, component.usual[place])
            points = surprise(own, component.fraud[place])
            if place and memories[component.memory[place]].link >= 0:
                points += rarity_bonus(crowd.rarity[memories[component.memory[place]].link])
            points *= (seen + 1) / (seen + 1 + EVENTS_TO_JUDGE_NOVELTY)
        else:
            own = own_share(profile, component, cell, crowd.usual[index])[0]
            points = surprise(own, crowd.fraud[index])
        context.surprises[index], context.own_shares[index] = points, own
        total, strongest = total + (points * OVERLAPPING if points > 0 else points), max(strongest, points)
    total += (1 - OVERLAPPING) * strongest
    if delta.size > 0 and profile.sizes >= SIZES_TO_JUDGE:
        for index in range(len(QUANTILES)):
            context.over_quantile[index] = np.log(delta.size) - profile.quantiles[index]
        context.over_mean, context.oversize = delta.size / profile.mean_size, profile.oversize
        profile.oversize += min(max(context.over_mean - OVERSIZE, 0), 1)
        context.size_run = extend_size_run(profile, context.over_quantile[len(QUANTILES) - 1], delta.legit)
        total += SIZE_WEIGHT * max(context.over_quantile[len(QUANTILES) - 1], 0)

    rate, overall = daily_rates(profile)
    context.surprise, context.daily_events, context.time_share = total, overall, rate / overall
    if delta.legit:
        for pace in range(len(profile.evidence)):
            profile.evidence[pace] = 0
        return 1.0
    if crowd.part == TARGETED:
        return 0.0
    is_repeat = standings[0] != ABSENT
    for index in range(len(memories)):
        is_repeat &= standings[index] not in (FIRST, NEW)
    odds = np.exp(total) / (rate * crowd.movement)
    weight = VOUCHED_WEIGHT if context.vouched else repeat_weight if is_repeat else 1.0
    add_evidence(profile, odds, weight, context)
    return (
        1.0
        if context.vouched and context.account_score < VOUCHES_UP_TO
        else trust_in(context.account_score, context.chance)
    )


@kernel_step
def learn(
    profile: Profile,
    components: np.ndarray,
    standings: np.ndarray,
    places: np.ndarray,
    delta: Profile,
    context: Profile,
    trust: float,
    accepts_values: bool,
) -> None:
    for index in range(len(components)):
        if context.cells[index] != NO_CELL:
            learn_cell(profile, byte_of(components[index], context.cells[index]), trust, delta.key)
    if accepts_values and trust > 0.5 + 0.4 * draw(delta.key, -1):
        for index in range(len(standings)):
            if standings[index] in (FIRST, NEW, UNFAMILIAR):
                profile.remembered[places[index]] |= FAMILIAR
    if delta.size > 0 and trust > 0.01:
        track(profile, np.log(delta.size), trust)
        track_mean(profile, delta.size, trust)
    count_event(profile, trust)
    # Habits describe what is going on, so they take every event at its word.
    profile.events += 1
    weight = 1 / min(profile.events, HABIT_MEMORY)
    habits = delta.habits | delta.habits_if_new * (standings[0] in (FIRST, NEW))
    for index in range(MOST_HABITS):
        share = profile.habits[index] + weight * ((habits >> index & 1) * WHOLE_HABIT - profile.habits[index])
        profile.habits[index] = int(share)
