"""Fits the ratios' weights to labels: a logistic regression that is held near the weights that it starts from."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from scipy.optimize import minimize
from scipy.special import expit

from scoring.clock import DAY
from scoring.columns import to_array, to_codes, to_matrix
from scoring.configuration import Configuration
from scoring.detectors import RATIOS
from scoring.engine import detect
from scoring.history import History
from scoring.labelling import covered, on_labelled_days, only
from scoring.learn.evaluation import incidents_of
from scoring.learn.examples import AFTERMATH
from scoring.learn.shortfall import FEWEST_INCIDENTS, Shortfall
from scoring.peaks import highest_of, merged, peaks_of
from scoring.streams import Stream
from scoring.version import DEFAULT_SEGMENT, Weights, segment_weights

GLOBAL_SPREAD, SEGMENT_SPREAD = 0.5, 0.3
"""The standard deviation of a weight before any label: about its present value, and about the global one."""
LIGHTEST, HEAVIEST = 0.1, 10.0
"""Labels hold only known fraud, and the next kind may show in any metric. So none is fitted away."""
STEP = 0.05


@dataclass(frozen=True)
class Days:
    """Each incident's worst account-day, and every account-day that is clear of incidents."""

    points: np.ndarray
    segments: np.ndarray
    is_fraud: np.ndarray


def days_of(history: History, configuration: Configuration) -> Days:
    batches = (detect(inputs, configuration) for _, inputs in history.batches())
    peaks = merged([peaks_of(scored, np.flatnonzero(~scored.late)) for scored in batches])
    accounts, days, fraud = to_array(peaks["account_key"]), to_array(peaks["day"]), only(history.labels, "fraud")
    incidents = incidents_of(fraud)
    whole_days = pa.table(
        {"account_key": incidents["account_key"], **{end: to_array(incidents[end]) // DAY for end in ("start", "end")}}
    )
    rows, incident = covered(accounts, days, whole_days)
    worst = rows[highest_of(to_array(peaks[RATIOS.name])[rows], np.unique(incident, return_inverse=True)[1])]
    rows = np.concatenate([worst, np.flatnonzero(~on_labelled_days(accounts, days, fraud, AFTERMATH))])
    codes, names = to_codes(peaks["segment"])
    points = to_matrix(peaks["points"], np.float32, len(history.stream.metrics))
    return Days(points[rows].astype(float), np.array(names, object)[codes[rows]], np.arange(len(rows)) < len(worst))


def fit_weights(stream: Stream, days: Days, present: Weights) -> dict[str, dict[str, float]]:
    """A segment keeps its present distance from the global weights, unless its own labels say otherwise."""
    if (incidents := int(days.is_fraud.sum())) < FEWEST_INCIDENTS:
        raise Shortfall(
            f"Fitting weights needs {FEWEST_INCIDENTS} confirmed incidents, besides the later ones that test the fit. "
            f"There are {incidents}."
        )
    metrics, names = [metric.name for metric in stream.metrics], np.unique(days.segments).tolist()
    now = {name: np.array([*segment_weights(stream, present, name).values()]) for name in {DEFAULT_SEGMENT, *names}}
    scores = np.zeros(len(days.points))
    for name in names:
        own = days.segments == name
        scores[own] = days.points[own] @ now[name]
    # Only the weights' proportions matter, so the scale from score to log odds is settled first.
    scale = _fit(scores[:, None], np.zeros(len(scores)), days.is_fraud, np.array([0.3]), 0.3, lightest=0.05)[0]
    points, start = scale * days.points, now[DEFAULT_SEGMENT]
    overall = _fit(points, scale * scores - points @ start, days.is_fraud, start, GLOBAL_SPREAD)
    fitted = {**{name: dict(own) for name, own in present.items()}, DEFAULT_SEGMENT: _rounded(metrics, overall)}
    for name in (name for name in names if name != DEFAULT_SEGMENT):
        own, chosen = days.segments == name, present.get(name, {})
        weights = np.where(now[name] > 0, np.maximum(overall + now[name] - start, LIGHTEST), 0)
        if days.is_fraud[own].any() and not days.is_fraud[own].all():
            weights = _fit(points[own], np.zeros(own.sum()), days.is_fraud[own], weights, SEGMENT_SPREAD)
        differs = np.abs(weights - overall) >= 2 * STEP
        rounded = _rounded(metrics, weights)
        fitted[name] = {
            each: rounded[each] for each, far in zip(metrics, differs, strict=True) if far or each in chosen
        }
    return {name: own for name, own in fitted.items() if own}


def _fit(
    points: np.ndarray,
    offset: np.ndarray,
    is_fraud: np.ndarray,
    prior: np.ndarray,
    spread: float,
    lightest: float = LIGHTEST,
) -> np.ndarray:
    """A weight that a lead has set to 0 stays there."""

    def loss(guess: np.ndarray) -> tuple[float, np.ndarray]:
        odds, pull = points @ guess[1:] + guess[0] + offset, (guess[1:] - prior) / spread
        error = expit(odds) - is_fraud
        total = np.logaddexp(0, odds).sum() - odds[is_fraud].sum() + pull @ pull / 2
        return total, np.append(error.sum(), error @ points + pull / spread)

    bounds = [(None, None), *((min(lightest, each), HEAVIEST if each else 0) for each in prior)]
    return minimize(loss, np.append(np.log(is_fraud.mean()), prior), jac=True, bounds=bounds).x[1:]


def _rounded(metrics: list[str], weights: np.ndarray) -> dict[str, float]:
    return dict(zip(metrics, np.round(np.round(weights / STEP) * STEP, 2).tolist(), strict=True))
