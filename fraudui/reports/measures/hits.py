"""The hit rate: the share of fraud among cases judged fraud or legit."""

from collections import Counter, defaultdict
from typing import TypedDict

from django.db import models

from fraudui.reports.scope import Scope
from scoring.learn.proportions import wilson_interval

RANKS = {"Top 0.001%": 99.999, "Top 0.01%": 99.99, "Top 0.03%": 99.97, "Top 0.1%": 99.9, "Lower": 0}
MOST_ROWS = 30


class HitRate(TypedDict):
    name: str
    fraud: int
    legit: int
    inconclusive: int
    rate: float | None
    low: float | None
    high: float | None


class HitsReport(TypedDict):
    overall: HitRate
    by_rank: list[HitRate]
    by_segment: list[HitRate]
    by_detector: list[HitRate]


def hits_report(scope: Scope) -> HitsReport:
    rank = models.Case(*(models.When(risk__gte=least, then=models.Value(name)) for name, least in RANKS.items()))
    groups = scope.decided().values_list(rank, "segment", "detector", "verdict").annotate(count=models.Count("*"))
    ranks, segments, detectors = (defaultdict[str, Counter[str]](Counter) for _ in range(3))
    for band, segment, detector, verdict, count in groups:
        for verdicts in (ranks[band], segments[segment], detectors[detector]):
            verdicts[verdict] += count
    return {
        "overall": _hit_rate("All", sum(ranks.values(), Counter())),
        "by_rank": [_hit_rate(name, ranks[name]) for name in RANKS if name in ranks],
        "by_segment": _largest(segments),
        "by_detector": _largest(detectors),
    }


def _largest(groups: dict[str, Counter[str]]) -> list[HitRate]:
    names = sorted(groups, key=lambda name: (-groups[name].total(), name))
    rows = [_hit_rate(name, groups[name]) for name in names[:MOST_ROWS]]
    if rest := names[MOST_ROWS:]:
        rows.append(_hit_rate(f"{len(rest):,} more", sum((groups[name] for name in rest), Counter())))
    return rows


def _hit_rate(name: str, verdicts: Counter[str]) -> HitRate:
    fraud, judged = verdicts["fraud"], verdicts["fraud"] + verdicts["legit"]
    low, high = wilson_interval(fraud, judged) if judged else (None, None)
    return {
        "name": name,
        "fraud": fraud,
        "legit": verdicts["legit"],
        "inconclusive": verdicts["inconclusive"],
        "rate": fraud / judged if judged else None,
        "low": low,
        "high": high,
    }
