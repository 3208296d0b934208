"""The account score of a signature: events that this account would hardly make, added up as they come."""

from collections.abc import Iterable

import numpy as np

from scoring.detectors.detector import Batch, Detector
from scoring.population.layout import MOST_BINS, NO_CELL
from scoring.words import counted

NOTABLE, TELLING = 1.0, 5.0
FEWEST_EVENTS, NEVER, COMMON = 10, 0.002, 0.3
QUIET_TIME = 0.25


class Signature(Detector):
    name, label, share = "signature", "Signature", 0.4
    priors = {
        "calls": (0.0, 2.2, 3.8, 5.7, 8.5, 13.5, 22.0, 45.0, 120.0),
        "logins": (0.0, 0.2, 0.6, 1.4, 3.3, 5.6, 8.0, 13.0, 26.0),
        "payments": (0.0, 3.0, 5.0, 7.0, 10.0, 14.0, 20.0, 35.0, 70.0),
    }

    def score(self, batch: Batch) -> np.ndarray:
        score = batch.inputs.context["account_score"].astype(float)
        return score * ~(batch.inputs.crowd["miss"] & batch.stream.campaigns.hits_open_cases)

    def reasons(self, batch: Batch) -> list[str]:
        stream, context, event = batch.stream, batch.inputs.context[0], batch.inputs.event(0)
        notable = [index for index in range(len(stream.components)) if context["surprises"][index] >= NOTABLE]
        phrases = {
            index: stream.components[index]
            .bins[context["cells"][index] % MOST_BINS]
            .words.format(**event)
            .replace(" (None)", "")
            for index in notable
            if context["cells"][index] != NO_CELL
        }
        reasons = []
        if phrases:
            rarest = max(phrases, key=lambda index: context["surprises"][index])
            usually = _usually(context["own_shares"][rarest], context["events"], stream.name)
            reasons.append(f"A {stream.noun} {_listed(phrases.values())}{usually}")
        if context["over_quantile"][-1] > NOTABLE:
            reasons.append(
                f"Its {stream.size} is {np.exp(context['over_quantile'][0]):,.0f} times the account's median"
            )
        if context["time_share"] < QUIET_TIME:
            reasons.append("At a time of the week when the account is usually quiet")
        if context["account_score"] > 2 * max(context["surprise"], 3):
            window = "week" if context["evidence"][0] >= context["evidence"][1] else "day"
            count = counted(round(batch.inputs.matrix((f"count_{window}",))[0, 0]), stream.noun)
            run = f"A run of {stream.name} that are unlike this account, among {count} in a {window}"
            # One event that is only mildly odd would hide that it is their number that matters.
            reasons.insert(len(reasons) if context["surprise"] > TELLING else 0, run)
        return reasons


def _listed(phrases: Iterable[str]) -> str:
    """A value in brackets is named once."""
    listed: list[str] = []
    for phrase in phrases:
        words, bracket, value = phrase.partition(" (")
        listed.append(words if bracket and any(each.endswith(bracket + value) for each in listed) else phrase)
    return ", ".join(listed)


def _usually(chance: float, events: float, noun: str) -> str:
    if events <= FEWEST_EVENTS:
        return ", with little history to go by"
    if chance < NEVER:
        return ", which the account had hardly ever done"
    return f"; usually 1 in {1 / chance:,.0f} {noun}" if chance < COMMON else ""
