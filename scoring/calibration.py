"""When and how the engine fits its reference to the account-days that it has seen."""

import numpy as np
import pyarrow as pa

from scoring.blend import blend, weights_of
from scoring.columns import to_array, to_codes, to_matrix
from scoring.configuration import BLEND, BLEND_PRIOR, Configuration, Reference
from scoring.detectors import DETECTORS, RATIOS
from scoring.detectors.ratios import weigh
from scoring.labelling import on_labelled_days, only
from scoring.reconcile import NEW
from scoring.reference import RARITIES, fit_knots, rarity_of, rising
from scoring.streams import Stream
from scoring.version import DEFAULT_SEGMENT, segment_weights

LOOKS_LIKE_FRAUD, MOSTLY = 4.0, 0.02
PEER_QUANTILE, FEWEST_PEERS, MOST_SEGMENTS = 0.95, 2, 200
HABIT_QUANTILES, FEWEST_FOR_HABITS = (0.03, 0.97), 10
OF_PEERS = ["account_key", "segment", "usual", "habits"]
FIRST_CHECKPOINT = 2_000
GROWTH = 1.5
MOST_PEAKS = 500_000
"""A reference is fitted to at most this many of the latest settled account-days."""


def checkpoints(outcomes: np.ndarray, events: int, calibrated_at: int) -> list[tuple[int, int]]:
    """Where in a batch to recalibrate: the first record after each checkpoint, and the count of events there.

    Counting events makes the places the same however the records are batched, and a repeated file adds none.
    """
    new = np.flatnonzero(outcomes == NEW)
    found = []
    while (calibrated_at := max(FIRST_CHECKPOINT, int(calibrated_at * GROWTH), events)) < events + len(new):
        found.append((int(new[calibrated_at - events]), calibrated_at))
    return found


def reference_days(peaks: pa.Table, labels: pa.Table) -> pa.Table:
    """The latest settled account-days that no fraud label touches."""
    is_fraud = on_labelled_days(to_array(peaks["account_key"]), to_array(peaks["day"]), only(labels, "fraud"))
    kept = peaks.filter(to_array(peaks["settled"]) & ~is_fraud)
    return kept.sort_by([("day", "descending"), ("account_key", "ascending")])[:MOST_PEAKS]


def calibrate(stream: Stream, configuration: Configuration, peaks: pa.Table) -> Reference:
    """`peaks` are as `reference_days` picks them. The configuration's own reference is not used."""
    if not len(peaks):
        return Reference()
    settings, weights = configuration.settings, weights_of(configuration)
    days, accounts = to_array(peaks["day"]), to_array(peaks["account_key"])
    scores = {name: to_array(peaks[name]) for name in weights}
    points = to_matrix(peaks["points"], np.float32, len(stream.metrics))
    scores[RATIOS.name] = weigh(stream, settings.weights, points, *to_codes(peaks["segment"]))
    priors = {
        name: np.array(DETECTORS[name].priors[stream.name])
        for name in weights
        if name not in configuration.models.trained
    }
    built_in = sum(metric.weight for metric in stream.metrics)
    priors[RATIOS.name] *= sum(segment_weights(stream, settings.weights, DEFAULT_SEGMENT).values()) / built_in or 1

    # An attack lasts, so an account with one day that looks like fraud is left out altogether.
    extreme = np.any(
        [rarity_of(scores[name], priors[name]) > LOOKS_LIKE_FRAUD for name in (RATIOS.name, "signature")], axis=0
    )
    honest = ~np.isin(accounts, accounts[extreme]) if extreme.sum() < MOSTLY * len(peaks) else np.ones(len(peaks), bool)
    day_count = len(np.unique(days))
    knots = {
        name: fit_knots(scores[name][honest & (scores[name] >= 0)], day_count, prior.tolist())
        for name, prior in priors.items()
    }
    rarities = {name: rarity_of(scores[name][honest], knots[name]) for name in knots}
    stand_in = _even_ranks(rarities)
    for name in weights:
        own = scores[name][honest]
        rarities[name] = np.where(own >= 0, rarities.get(name, own), stand_in)
    blended = blend(settings.blend, weights, rarities)
    knots[BLEND] = _blend_knots(blended, day_count, settings.blend)
    whole_days = np.unique(days, return_counts=True)[1][-15:-1]
    daily = float(whole_days.mean()) if len(whole_days) else 0.0
    return Reference(knots, *_peers(stream, peaks.select(OF_PEERS).filter(~extreme)), len(peaks), daily)


def _even_ranks(rarities: dict[str, np.ndarray]) -> np.ndarray:
    """Stand in for a model on the days before it was in use, in the order that the other detectors give those days.

    A model's ranks are even by construction. The others' are not: their floors keep most days lower than that.
    """
    order = np.argsort(-blend("share", {name: DETECTORS[name].share for name in rarities}, rarities), kind="stable")
    return -np.log10((np.argsort(order) + 1) / max(len(order), 1))


def _blend_knots(blended: np.ndarray, days: int, kind: str) -> list[float]:
    """The far tail of a `share` blend is that of its parts, so only its body is fitted."""
    knots = np.array(fit_knots(blended, days, BLEND_PRIOR, least=0.95 if kind == "share" else 0.4))
    if kind == "share":
        last = RARITIES == 2
        knots = np.where(RARITIES > 2, RARITIES + knots[last] - 2, knots)
    return rising(knots)


def _peers(stream: Stream, peaks: pa.Table) -> tuple[dict[str, list[list[float]]], dict[str, list[list[float]]]]:
    usual = to_matrix(peaks["usual"], np.float16, 2 * len(stream.metrics)).astype(np.float32)
    codes, names = to_codes(peaks["segment"])
    shares = to_matrix(peaks["habits"], np.float16, len(stream.habits)).astype(np.float32)
    accounts, peers, habits = to_array(peaks["account_key"]), {}, {}
    groups = {names[code]: codes == code for code in np.argsort(-np.bincount(codes), kind="stable")[:MOST_SEGMENTS]}
    for name, own in (groups | {DEFAULT_SEGMENT: np.ones(len(peaks), bool)}).items():
        if len(np.unique(accounts[own])) >= (FEWEST_PEERS if name else 10 * FEWEST_PEERS):
            hour, day = np.expm1(np.quantile(usual[own], PEER_QUANTILE, axis=0).astype(float)).reshape(2, -1) + 1e-6
            peers[name] = [hour.tolist(), day.tolist(), (5 * day).tolist()]
        if len(np.unique(accounts[own])) >= FEWEST_FOR_HABITS:
            habits[name] = np.quantile(shares[own], HABIT_QUANTILES, axis=0).astype(float).tolist()
    return peers, habits
