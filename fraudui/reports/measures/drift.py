"""Whether recent account-days still look like those that the version in force was fitted to. All in event time."""

from datetime import date, datetime, timedelta
from typing import Literal, TypedDict

import numpy as np

from fraudui.reports.measures.statistics import stability_index
from fraudui.reports.scope import Scope
from fraudui.store import bulk
from fraudui.store.models import LogEntry, Sequencer
from scoring.clock import DAY, to_micros
from scoring.learn.proportions import wilson_interval
from scoring.streams import STREAMS, Stream

RECENT_DAYS = 7
REFERENCE_DAYS = 14
MOST_SAMPLED = 20_000
LEAST_SAMPLED = 200
ENTRIES_SEARCHED = 50
RISKS = (90, 99, 99.9)
TOLERATED_FACTOR = 2
SOME_SHIFT, LARGE_SHIFT = 0.1, 0.25


class Window(TypedDict):
    first_day: date
    last_day: date
    account_days: int


class ScoreDrift(TypedDict):
    risk: float
    expected: float
    reference: float
    recent: float
    finding: Literal["as expected", "more than expected", "fewer than expected"]


class FeatureDrift(TypedDict):
    metric: str
    label: str
    reference: float
    recent: float
    stability_index: float
    finding: Literal["steady", "some shift", "large shift"]


class StreamDrift(TypedDict):
    stream: str
    version: int | None
    reference: Window
    recent: Window
    scores: list[ScoreDrift]
    features: list[FeatureDrift]


class DriftReport(TypedDict):
    least_account_days: int
    streams: list[StreamDrift]


def drift_report(scope: Scope) -> DriftReport:
    sequencers = Sequencer.objects.filter(stream__in=scope.streams, clock__isnull=False).order_by("stream")
    rows = sequencers.values_list("stream", "clock", "version", "version__position")
    streams = [_drift(STREAMS[name], clock, version, position) for name, clock, version, position in rows if clock]
    return {"least_account_days": LEAST_SAMPLED, "streams": streams}


def _drift(stream: Stream, clock: datetime, version: int | None, position: int | None) -> StreamDrift:
    # The newest day is left out: it is not over, so its peaks are low.
    today = to_micros(clock) // DAY
    recent = range(today - RECENT_DAYS, today)
    frozen = min(_day_at(stream, position or 0) or today, recent.start)
    reference = range(frozen - REFERENCE_DAYS, frozen)
    days, risks, points = _sample(stream, [*reference, *recent])
    new = days >= recent.start
    drift: StreamDrift = {
        "stream": stream.name,
        "version": version,
        "reference": _window(reference, int((~new).sum())),
        "recent": _window(recent, int(new.sum())),
        "scores": [],
        "features": [],
    }
    if min(new.sum(), (~new).sum()) >= LEAST_SAMPLED:
        drift["scores"] = [_score_drift(risk, risks[~new] >= risk, risks[new] >= risk) for risk in RISKS]
        features = (
            _feature_drift(metric.name, metric.label, values[~new], values[new])
            for metric, values in zip(stream.metrics, points.T, strict=True)
        )
        drift["features"] = sorted(features, key=lambda each: -each["stability_index"])
    return drift


def _day_at(stream: Stream, position: int) -> int | None:
    """How far events had got when the log stood there. Some entries are late, so one alone does not say."""
    entries = LogEntry.objects.filter(stream=stream.name, position__lte=position, latest__isnull=False)
    times = entries.order_by("-position").values_list("latest", flat=True)[:ENTRIES_SEARCHED]
    return max((to_micros(time) // DAY for time in times if time), default=None)


def _sample(stream: Stream, days: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Keys are hashes, so the lowest are a fair sample of accounts, and the same one in both windows."""
    width = len(stream.metrics)
    packed = bulk.fetch(
        """SELECT string_agg(int4send(day), ''), string_agg(float8send(risk), ''), string_agg(points, '')
           FROM (SELECT day, risk, points FROM store_peak WHERE stream = %s AND day = ANY(%s) AND settled
                 ORDER BY account_key LIMIT %s) sample
           WHERE octet_length(points) = %s""",
        [stream.name, days, MOST_SAMPLED, width * np.float32().itemsize],
    )[0]
    day, risk, points = (
        np.frombuffer(data or b"", kind) for data, kind in zip(packed, (">i4", ">f8", "f4"), strict=True)
    )
    return day, risk, points.reshape(-1, width)


def _window(days: range, account_days: int) -> Window:
    first, last = (date(1970, 1, 1) + timedelta(days=day) for day in (days[0], days[-1]))
    return {"first_day": first, "last_day": last, "account_days": account_days}


def _score_drift(risk: float, before: np.ndarray, after: np.ndarray) -> ScoreDrift:
    """A risk is a percentile, so the share of account-days that should reach it is known."""
    expected = round(1 - risk / 100, 6)
    low, high = wilson_interval(int(after.sum()), len(after))
    more, fewer = low > expected * TOLERATED_FACTOR, high < expected / TOLERATED_FACTOR
    return {
        "risk": risk,
        "expected": expected,
        "reference": float(before.mean()),
        "recent": float(after.mean()),
        "finding": "more than expected" if more else "fewer than expected" if fewer else "as expected",
    }


def _feature_drift(metric: str, label: str, before: np.ndarray, after: np.ndarray) -> FeatureDrift:
    index = stability_index(before, after)
    return {
        "metric": metric,
        "label": label,
        "reference": float(np.mean(before > 0)),
        "recent": float(np.mean(after > 0)),
        "stability_index": index,
        "finding": "large shift" if index >= LARGE_SHIFT else "some shift" if index >= SOME_SHIFT else "steady",
    }
