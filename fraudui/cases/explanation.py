"""A piece of evidence laid out as a table whose last column adds up to the score."""

import math
from dataclasses import dataclass

from scoring.breakdown import Breakdown, Term
from scoring.words import amount_in_words

LEADING_ROWS = 4
MOST_SENTENCES = 3


@dataclass(frozen=True)
class Row:
    term: Term
    value: str
    baseline: str
    floor: str
    """Empty where the baseline is higher, so that the floor plays no part."""
    contribution: float


@dataclass(frozen=True)
class Explanation:
    breakdown: Breakdown
    leading: list[Row]
    smaller: list[Row]
    quiet: list[Row]

    @property
    def smaller_total(self) -> float:
        return sum(row.contribution for row in self.smaller)

    @property
    def list_hits(self) -> list[str]:
        return [reason for each in self.breakdown.findings if each.detector == "lists" for reason in each.reasons]

    @property
    def sentences(self) -> list[str]:
        """A list hit is shown apart, unless it is all that there is to say."""
        reasons = list(dict.fromkeys(self.breakdown.reasons()))
        return ([each for each in reasons if each not in self.list_hits] or reasons)[:MOST_SENTENCES]

    @property
    def total(self) -> float:
        return round(self.breakdown.score, 2)


def explain(breakdown: Breakdown) -> Explanation:
    active = sorted((term for term in breakdown.terms if term.contribution > 0), key=lambda term: -term.contribution)
    shares = round_together([term.contribution for term in active])
    rows = [_row(breakdown, term, share) for term, share in zip(active, shares, strict=True)]
    quiet = [_row(breakdown, term, 0) for term in breakdown.terms if term.contribution <= 0]
    # Folding a single row away would save no space.
    shown = len(rows) if len(rows) == LEADING_ROWS + 1 else LEADING_ROWS
    return Explanation(breakdown, rows[:shown], rows[shown:], quiet)


def round_together(parts: list[float]) -> list[float]:
    """Rounds to hundredths by largest remainder, so that the rounded parts add up to the rounded total."""
    hundredths = [math.floor(part * 100) for part in parts]
    missing = round(round(sum(parts), 2) * 100) - sum(hundredths)
    for place in sorted(range(len(parts)), key=lambda place: hundredths[place] - parts[place] * 100)[:missing]:
        hundredths[place] += 1
    return [each / 100 for each in hundredths]


def amount_in_detail(value: float, unit: str | None, currency: str) -> str:
    """Keeps a small count's decimal: a baseline of 1.5 shown as 2 would not give the ratio beside it."""
    return f"{round(value, 1):g}" if unit is None and value < 100 else amount_in_words(value, unit, currency)


def _row(breakdown: Breakdown, term: Term, contribution: float) -> Row:
    value, baseline, floor = (
        amount_in_detail(each, term.unit, breakdown.currency) for each in (term.value, term.baseline, term.floor)
    )
    return Row(term, value, baseline, floor if term.floor > term.baseline else "", contribution)
