"""Why an event scored as it did, in numbers that a case can keep and in words."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

from scoring.clock import to_datetime
from scoring.words import amount_in_words

WINDOW_PHRASES = {"hour": "in an hour", "day": "in a day", "week": "in a week"}
LEAST_SIGNAL = 1.0
LEAST_SHARE = 0.1
HEADLINE = 2.5
LEAST_RISK = 97.0
MODELS = ("xgboost", "forest")
RESTATING = ("shift", *MODELS)
"""Detectors that weigh the same metrics again. More of the same behaviour raises them, so they are no new signal."""
NEWCOMER = "new: held to its segment"


@dataclass(frozen=True)
class Term:
    """One metric in one window: contribution = weight * log2(ratio), or 0 where the ratio is at most 1."""

    metric: str
    label: str
    phrase: str
    unit: str | None
    """"money", "seconds", or None for a count."""
    window: str
    since: int
    """When the window starts. It ends at the breakdown's time."""
    value: float
    baseline: float
    """The account's usual high for such a window."""
    floor: float
    ratio: float
    """value / max(baseline, floor)"""
    weight: float
    """The segment's weight for the metric, times the window's, less what `discount` explains."""
    discount: str
    contribution: float

    @property
    def start(self) -> datetime:
        return to_datetime(self.since)


@dataclass(frozen=True)
class Finding:
    """What one detector made of the event."""

    detector: str
    label: str
    risk: float
    """Its own rank among account-days, from 0 to 100."""
    share: float
    """Its part in the blended risk. The shares add up to 1."""
    reasons: tuple[str, ...]
    """Sentences with no full stop, the strongest first."""


@dataclass(frozen=True)
class Breakdown:
    time: int
    began: int
    """When the unusual activity seems to have started."""
    currency: str
    history_days: int
    score: float
    """The sum of the terms' contributions."""
    terms: tuple[Term, ...]
    """The baseline ratios. A campaign has none."""
    findings: tuple[Finding, ...] = ()
    """The largest share first."""
    attenuation: str = ""
    """Says so where trust in a heavy user lowered the risk."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        parts: dict[str, Any] = {
            "terms": tuple(Term(**term) for term in stored["terms"]),
            "findings": tuple(Finding(**each | {"reasons": tuple(each["reasons"])}) for each in stored["findings"]),
        }
        return cls(**stored | parts)

    @property
    def leading_detector(self) -> str:
        return self.findings[0].detector if self.findings else "ratios"

    @property
    def signals(self) -> set[str]:
        """The names of what is wrong."""
        largest = {term.metric: term.contribution for term in sorted(self.terms, key=lambda term: term.contribution)}
        shares = {each.detector: each.share for each in self.findings}
        return {name for name, holds in signals_among(largest, shares).items() if holds}

    def to_json(self) -> dict[str, Any]:
        findings = [vars(each) | {"reasons": list(each.reasons)} for each in self.findings]
        return vars(self) | {"terms": [dict(vars(term)) for term in self.terms], "findings": findings}

    def amount(self, term: Term, value: float) -> str:
        return amount_in_words(value, term.unit, self.currency)

    def reasons(self) -> list[str]:
        """The best sentences of all detectors: each one's strongest, by its share, and then the rest.

        Usage far past its baseline comes first, since it says how much is at stake. A model's reasons come after the
        others, whose words are plainer.
        """
        heavy = any(term.contribution >= HEADLINE for term in self.terms)
        findings = sorted(self.findings, key=lambda each: not (heavy and each.detector == "ratios"))
        ranked = [
            (each.detector in MODELS, each.risk < LEAST_RISK and each.share < LEAST_SHARE, place // 2, order, reason)
            for order, each in enumerate(findings)
            for place, reason in enumerate(each.reasons)
        ]
        return [each[-1] for each in sorted(ranked, key=lambda each: each[:-1])] or ["Unusual in several small ways"]


def signals_among(contributions: Mapping[str, Any], shares: Mapping[str, Any]) -> dict[str, Any]:
    """Whether each metric is over its baseline, and each detector has a real share. Takes numbers, or arrays."""
    metrics = {name: contribution >= LEAST_SIGNAL for name, contribution in contributions.items()}
    return metrics | {name: share >= LEAST_SHARE for name, share in shares.items() if name not in RESTATING}


def sentences_of(terms: tuple[Term, ...], currency: str, history_days: int) -> list[str]:
    """One for each metric that adds to the score, the strongest first."""
    totals: dict[str, float] = {}
    strongest: dict[str, Term] = {}
    for term in sorted(terms, key=lambda term: -term.contribution):
        if term.contribution > 0:
            totals[term.metric] = totals.get(term.metric, 0) + term.contribution
            strongest.setdefault(term.metric, term)
    ordered = sorted(totals, key=lambda metric: -totals[metric])
    return [_sentence(strongest[metric], currency, history_days) for metric in ordered]


def began_at(terms: tuple[Term, ...], event_start: int) -> int:
    """The start of the shortest window that holds most of the strongest metric's excess."""
    strongest = max(terms, key=lambda term: term.contribution)
    if strongest.contribution < LEAST_SIGNAL:
        return event_start
    windows, excess = (term for term in terms if term.metric == strongest.metric), strongest.value - strongest.baseline
    return min(event_start, next(term.since for term in windows if term.value >= 0.7 * excess or term is strongest))


def _sentence(term: Term, currency: str, history_days: int) -> str:
    seen = term.phrase.format(amount_in_words(term.value, term.unit, currency))
    if term.unit is None and round(term.value) == 1:
        seen = _singular(seen)
    if term.discount == NEWCOMER:
        usually = (
            f"the account is new, and its segment's busiest reach {amount_in_words(term.floor, term.unit, currency)}"
        )
    elif not history_days:
        usually = "no history yet"
    elif term.baseline < {"money": 0.005}.get(term.unit or "", 0.5):
        usually = "usually none"
    else:
        usually = f"usually up to {amount_in_words(term.baseline, term.unit, currency)}"
    return f"{seen} {WINDOW_PHRASES[term.window]}; {usually}"


def _singular(sentence: str) -> str:
    """Makes the first plural after the count of 1 singular."""
    before, _, after = sentence.partition("1 ")
    words = after.split()
    for place, word in enumerate(words):
        if word.endswith("s"):
            words[place] = (
                word[:-3] + "y" if word.endswith("ies") else word[:-2] if word.endswith("sses") else word[:-1]
            )
            break
    return f"{before}1 {' '.join(words)}"
