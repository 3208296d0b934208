"""Baseline ratios: each doubling of a metric over the account's own baseline adds the metric's weight."""

import numpy as np

from scoring.breakdown import Breakdown, Term
from scoring.compiled import kernel
from scoring.profile import WINDOWS, Features
from scoring.profile.baselines import SETTLED_DAYS, confidence
from scoring.profile.layout import DAY_WINDOW, HOUR_WINDOW, WEEK_WINDOW, metric_table, unpack_currency
from scoring.profile.windows import window_start
from scoring.streams import Stream

WINDOW_WEIGHTS = (1.0, 1.0, 0.5)


@kernel
def _has_stopped(values: np.ndarray, context: np.ndarray, row: int, window: int, metric: int) -> bool:
    """A longer window counts only while the shorter ones hold half of their even share of it.

    Otherwise every honest call for a week after an attack would look like the attack.
    """
    hour, day = values[row, HOUR_WINDOW, metric], values[row, DAY_WINDOW, metric]
    if window == HOUR_WINDOW or context[row].missed_hour:
        return False
    return hour * 48 < day or (window == WEEK_WINDOW and day * 14 < values[row, WEEK_WINDOW, metric])


@kernel
def _floor(metrics: np.ndarray, typical_charge: float, window: int, metric: int) -> float:
    return metrics[metric].floors[window] * (typical_charge if metrics[metric].is_money else np.float32(1))


@kernel
def _points(metrics: np.ndarray, values: np.ndarray, baselines: np.ndarray, context: np.ndarray) -> np.ndarray:
    points = np.zeros((len(values), len(metrics)), np.float32)
    for row in range(len(values)):
        for window in range(len(WINDOWS)):
            for metric in range(len(metrics)):
                usual = max(
                    baselines[row, window, metric], _floor(metrics, context[row].typical_charge, window, metric)
                )
                if values[row, window, metric] > usual > 0 and not _has_stopped(values, context, row, window, metric):
                    share = confidence(context[row].history_days, metrics[metric].newcomer_share)
                    points[row, metric] += WINDOW_WEIGHTS[window] * share * np.log2(values[row, window, metric] / usual)
    return points


def points_of(stream: Stream, features: Features) -> np.ndarray:
    """By delta and metric. The score is these times the segment's weights."""
    return _points(metric_table(stream), features.values, features.baselines, features.context)


def explain(stream: Stream, features: Features, row: int, weights: dict[str, float], start: int) -> Breakdown:
    context = features.context[row]
    terms = tuple(
        _term(stream, features, row, window, index, weights[metric.name])
        for index, metric in enumerate(stream.metrics)
        for window in range(len(WINDOWS))
    )
    return Breakdown(
        time=int(context["clock"]),
        began=min(start, _began(terms)),
        currency=unpack_currency(context["currency"]),
        history_days=int(context["history_days"]),
        score=sum(term.contribution for term in terms),
        terms=terms,
    )


def _term(stream: Stream, features: Features, row: int, window: int, index: int, weight: float) -> Term:
    metric, context = stream.metrics[index], features.context[row]
    value, baseline = float(features.values[row, window, index]), float(features.baselines[row, window, index])
    floor = _floor(metric_table(stream), context["typical_charge"], window, index)
    ratio = value / max(baseline, floor) if max(baseline, floor) else 0.0
    weight *= WINDOW_WEIGHTS[window] * confidence(int(context["history_days"]), metric.newcomer_share)
    discount = "short history" if context["history_days"] < SETTLED_DAYS else ""
    if ratio > 1 and _has_stopped(features.values, features.context, row, window, index):
        weight, discount = 0.0, "no longer going on"
    unit = stream.unit(metric)
    return Term(
        metric=metric.name,
        label=metric.label,
        phrase=metric.phrase,
        unit=unit.value if unit else None,
        window=WINDOWS[window],
        since=window_start(window, int(context["clock"])),
        value=value,
        baseline=baseline,
        floor=floor,
        ratio=ratio,
        weight=weight,
        discount=discount,
        contribution=weight * float(np.log2(ratio)) if ratio > 1 else 0.0,
    )


def _began(terms: tuple[Term, ...]) -> int:
    """The start of the shortest window that holds most of the strongest metric's excess."""
    strongest = max(terms, key=lambda term: term.contribution)
    windows = [term for term in terms if term.metric == strongest.metric]
    excess = strongest.value - strongest.baseline
    return next(term.since for term in windows if term.value >= 0.7 * excess or term is strongest)
