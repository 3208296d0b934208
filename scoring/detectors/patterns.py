"""Usage patterns: a newcomer whose habits are unlike its segment's, and rules that a lead wrote or adopted."""

import numpy as np

from scoring.compiled import kernel
from scoring.detectors.detector import Batch, Detector
from scoring.detectors.known_patterns import BUILT_IN
from scoring.profile.baselines import SETTLED_DAYS
from scoring.profile.judging import HABIT_MEMORY
from scoring.streams.declaration import TIME_HABITS

NATS_A_POINT = 10
"""So much evidence against a newcomer weighs as much as a rule."""
MARGIN = 0.02
FIRST_CONTACTS = 8
"""Everyone's first contacts are new."""


class Patterns(Detector):
    name, label, share = "patterns", "Patterns", 0.15
    priors = dict.fromkeys(("calls", "logins", "payments"), (0.0, 0.1, 0.2, 0.3, 0.45, 0.65, 1.0, 2.0, 5.0))

    def score(self, batch: Batch) -> np.ndarray:
        scores, context = np.zeros(len(batch.inputs)), batch.inputs.context
        rows = np.flatnonzero((context["history_days"] < SETTLED_DAYS) & (context["events"] > FIRST_CONTACTS))
        if len(scores):
            scores[rows] = _oddities(batch, rows)[0].sum(axis=1) / NATS_A_POINT
        rules = (*BUILT_IN.get(batch.stream.name, ()), *batch.configuration.settings.rules)
        return sum((rule.weight * rule.holds(batch.inputs) for rule in rules), scores)

    def reasons(self, batch: Batch) -> list[str]:
        stream, context = batch.stream, batch.inputs.context[0]
        rules = sorted(batch.configuration.settings.rules, key=lambda rule: (-rule.opens_case, -rule.weight))
        reasons = [f"Rule “{rule.name}”: {rule.in_words(stream)}" for rule in rules if rule.holds(batch.inputs)[0]]
        reasons += [rule.name for rule in BUILT_IN.get(stream.name, ()) if rule.holds(batch.inputs)[0]]
        if context["history_days"] < SETTLED_DAYS and context["events"] > FIRST_CONTACTS:
            (nats,), (bounds,) = _oddities(batch, np.zeros(1, int))
            for index in (index for index in np.argsort(-nats) if nats[index] >= 1):
                share, bound = context["habits"][index], bounds[index]
                reasons.append(
                    f"A new account, with {share:.0%} of its {stream.name} {stream.habits[index].label}; "
                    f"in its segment nearly all have {'under' if share > bound else 'over'} {bound:.0%}"
                )
        return reasons


def demands_case(batch: Batch) -> np.ndarray:
    rules = (rule for rule in batch.configuration.settings.rules if rule.opens_case)
    return np.any([np.zeros(len(batch.inputs), bool), *(rule.holds(batch.inputs) for rule in rules)], axis=0)


def _oddities(batch: Batch, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By row and habit: the log likelihood ratio of its share against the nearest in its segment, and that nearest."""
    habits, known, (codes, names) = batch.stream.habits, batch.configuration.reference.habits, batch.segments
    # A few days say little about the hours that an account keeps. Those habits come last.
    counted = habits[: -len(TIME_HABITS)]
    anything = [[0.0] * len(habits), [1.0] * len(habits)]
    # A segment too small to be measured may be unlike all the others, so it is held to nothing.
    ranges = np.array([known.get(name, anything) for name in names], float)
    return _against(ranges, np.array([habit.new for habit in counted]), codes, batch.inputs.context, rows)


@kernel
def _against(
    ranges: np.ndarray, is_new: np.ndarray, segment: np.ndarray, contexts: np.ndarray, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    nats, bounds = np.zeros((len(rows), len(is_new))), np.empty((len(rows), len(is_new)))
    for at, row in enumerate(rows):
        events = min(contexts[row].events, HABIT_MEMORY)
        for habit in range(len(is_new)):
            share = min(max(contexts[row].habits[habit], 1e-6), 1 - 1e-6)
            low, high = ranges[segment[row], 0, habit] - MARGIN, ranges[segment[row], 1, habit] + MARGIN
            if is_new[habit]:
                low, high = 0, high + FIRST_CONTACTS / events
            bound = bounds[at, habit] = min(max(share, low), high)
            if bound != share:
                nats[at, habit] = events * (
                    share * np.log(share / bound) + (1 - share) * np.log((1 - share) / (1 - bound))
                )
    return nats, bounds
