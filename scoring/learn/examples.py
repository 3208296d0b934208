"""The rows that models learn from. Unlabelled means unknown: it stands in for honest only where that is likely."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scoring.clock import DAY
from scoring.columns import to_array
from scoring.configuration import Configuration
from scoring.engine import detect
from scoring.features import features_of
from scoring.hashing import chances
from scoring.history import History
from scoring.inputs import Inputs
from scoring.labelling import are, label_of, on_labelled_days, only
from scoring.peaks import groups_of, highest_of

MOST_ORDINARY = 100_000
MOST_PEAKS = 40_000
ROWS_AN_INCIDENT = 30
MOST_FRAUD = 40_000
REPORTED_WITHIN = 7 * DAY
LOOKS_LIKE_FRAUD = 3.3
AFTERMATH = 3 * DAY


@dataclass(frozen=True)
class Examples:
    matrix: np.ndarray
    """By feature, in the order of `features_of`, then row."""
    accounts: np.ndarray
    is_fraud: np.ndarray
    weights: np.ndarray
    is_random: np.ndarray
    """Drawn without regard to its score."""

    @classmethod
    def of(
        cls, inputs: Inputs, rows: np.ndarray, is_fraud: bool, weights: np.ndarray | float, is_random: bool = False
    ) -> Self:
        part = inputs.take(rows)
        matrix = part.matrix(tuple(features_of(inputs.stream)))
        return cls(
            matrix,
            to_array(part.deltas["account_key"]),
            *(np.full(len(rows), each) for each in (is_fraud, weights, is_random)),
        )

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, name) for part in parts], axis=-1) for name in vars(parts[0])))

    def where(self, kept: np.ndarray) -> "Examples":
        return Examples(*(each[..., kept] for each in vars(self).values()))


def fraud_examples(inputs: Inputs, sizes: np.ndarray, share: float = 1.0) -> Examples:
    """`sizes` has, for each fraudulent delta, how many its incident has; for any other, 0.

    A large incident must not drown the rest. A period also covers its victim's ordinary events, which weigh little.
    """
    kept = share * ROWS_AN_INCIDENT / np.maximum(sizes, ROWS_AN_INCIDENT)
    rows = np.flatnonzero((sizes > 0) & (chances(to_array(inputs.deltas["key"]), 1) < kept))
    context, sizes = inputs.context[rows], sizes[rows]
    belongs = np.where((sizes > 1) & context["usual_contact"], context["chance"] ** 2, 1)
    return Examples.of(inputs, rows, True, belongs / np.sqrt(np.minimum(sizes, ROWS_AN_INCIDENT)))


def examples_of(history: History, configuration: Configuration) -> tuple[Examples, np.ndarray]:
    """Also gives each delta's fraud label, or -1; that is -1 too for a victim's ordinary contacts."""
    deltas, labels = history.deltas, only(history.labels, "fraud", "legit")
    label = label_of(deltas, labels)
    is_fraud, is_legit = are(labels, "fraud")[label], are(labels, "legit")[label]
    sizes = np.bincount(label + 1)[label + 1] * is_fraud
    accounts, days = to_array(deltas["account_key"]), to_array(deltas["until"]) // DAY
    in_periods = only(labels, "fraud").filter(
        to_array(only(labels, "fraud")["end"]) > to_array(only(labels, "fraud")["start"])
    )
    is_clear = ~is_fraud & (is_legit | ~on_labelled_days(accounts, days, in_periods, AFTERMATH))
    is_mature = history.known < history.known.max(initial=0) - min(REPORTED_WITHIN, np.ptp(history.known) // 4)
    ordinary_share = min(1.0, MOST_ORDINARY / max(len(deltas), 1))
    peak_share = min(1.0, MOST_PEAKS / (groups_of(accounts, days).max() + 1))
    fraud_share = min(1.0, MOST_FRAUD / max(np.minimum(ROWS_AN_INCIDENT / sizes[is_fraud], 1).sum(), 1))

    parts, strange = [], np.full(len(deltas), -1)
    for first, inputs in history.batches():
        here, scored = slice(first, first + len(inputs)), detect(inputs, configuration)
        strange[here] = np.where(is_fraud[here] & ~inputs.context["usual_contact"], label[here], -1)
        is_honest = (
            is_clear[here] & ~scored.late & (is_legit[here] | (is_mature[here] & (scored.score < LOOKS_LIKE_FRAUD)))
        )
        draw = chances(to_array(inputs.deltas["key"]), 2)
        is_random = is_honest & (draw < ordinary_share)
        # The rows that could raise a false case are rare, so each account-day's worst is drawn apart.
        peaks = highest_of(scored.score, groups_of(accounts[here], days[here]))
        peaks = peaks[
            is_honest[peaks] & ~is_random[peaks] & ((draw[peaks] > 1 - peak_share) | (scored.score[peaks] > 2))
        ]
        parts += [
            fraud_examples(inputs, sizes[here] * (is_mature[here] | (sizes[here] > 1)), fraud_share),
            Examples.of(inputs, np.flatnonzero(is_random), False, 1.0, is_random=True),
            Examples.of(inputs, peaks, False, 1.0),
        ]
    return Examples.joined(parts), strange
