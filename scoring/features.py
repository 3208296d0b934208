"""The numbers that models and rules can ask for by name. Each is a column of one of a few arrays."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from scoring.population.layout import LINK_VIEW
from scoring.profile.layout import WEEK_WINDOW, WINDOWS
from scoring.profile.views import CONTEXT
from scoring.streams import Metric, Stream

VALUES, RATIOS, CONTEXT_WORDS, LINKS, OTHERS = "values", "ratios", "context", "links", "others"


@dataclass(frozen=True)
class Feature:
    label: str
    """Completes "Its ... is"."""
    source: str
    column: int
    """Counted in four-byte floats."""
    relative: bool = False
    """Of the last day at most, against the account's own past. It is about 0 where nothing is unusual."""


@cache
def features_of(stream: Stream) -> dict[str, Feature]:
    features = _of_the_account(stream)
    for index, metric in enumerate(stream.metrics):
        for window in range(len(WINDOWS)):
            features |= _of_a_window(stream, metric, index, window)
    for index, component in enumerate(stream.components):
        label = component.label.lower()
        features[f"{component.name}_surprise"] = Feature(f"{label} surprise", *_context("surprises", index), True)
        features[f"{component.name}_bin"] = Feature(f"kind of {label}", *(OTHERS, len(other_names(stream)) + index))
    for index, habit in enumerate(stream.habits):
        features[f"share_{habit.name}"] = Feature(f"share of {stream.name} {habit.label}", *_context("habits", index))
    for index, link in enumerate(stream.links):
        for name, words in LINK_WORDS.items():
            if link.specific or name in OF_ANY_LINK or (link.campaigns and name in OF_CAMPAIGNS):
                features[f"{link.name}_{name}"] = Feature(f"{link.label.lower()}'s {words}", *_link(index, name))
    return features


# On a young install these rise with the date, and a model would learn when the labels came.
DATED = (
    "history_days",
    "growth",
    "country_all_accounts",
    "network_all_accounts",
    "agent_all_accounts",
    "wave_all_accounts",
)
# How busy a whole country is says little but the date.
OF_ANY_LINK, OF_CAMPAIGNS = ("all_accounts", "reputation"), ("miss_share", "heat", "growth")
LINK_WORDS = {
    "accounts": "count of accounts in the last day or so",
    "all_accounts": "count of accounts in the last months",
    "miss_share": "share of misses",
    "heat": "sign of a campaign",
    "daily_events": "usual events a day",
    "growth": "events in the last day over its usual",
    "reputation": "reputation for fraud",
    "fraud": "count of confirmed frauds",
    "since_fraud": "days since its last fraud",
    "run_of_frauds": "run of ordinary-looking frauds",
    "since_latest_fraud": "days since the last fraud of its run",
    "since_previous_fraud": "days since the last fraud but one of its run",
    "since_first_fraud": "days since its run of frauds began",
}


def _of_the_account(stream: Stream) -> dict[str, Feature]:
    features = {
        "history_days": Feature("age in days", *_other(stream, "history_days")),
        "first_days": Feature("age in days, up to 14", *_other(stream, "first_days")),
        "daily_events": Feature(f"usual count of {stream.name} a day", *_context("daily_events")),
        "idle_days": Feature(f"days since the last {stream.noun}", *_context("idle_days")),
        "growth": Feature("volume over its first month's", *_context("growth")),
        "time_share": Feature("usual activity at this time of week", *_context("time_share")),
        "segment_movement": Feature("segment's volume over its usual", *_context("movement")),
        "contact_overlap": Feature("overlap with known fraud's contacts", *_context("overlap")),
        "surprise": Feature(f"{stream.noun}'s surprise", *_context("surprise"), True),
        "chance": Feature(f"{stream.noun}'s part in the surprises", *_context("chance")),
        "slow_evidence": Feature("surprises of the last weeks", *_context("evidence", 0)),
        "fast_evidence": Feature("surprises of the last hours", *_context("evidence", 1), True),
        "account_score": Feature("signature score", *_context("account_score"), True),
        "past_record": Feature("doublings past its record today", *_context("past_record")),
        "streak": Feature("run of days past its record", *_context("streak")),
        "usual_contact": Feature(f"{stream.contact}'s familiarity", *_other(stream, "vouched")),
        "usual_share": Feature("recent share with usual contacts", *_context("vouched_share")),
        "hour": Feature("hour of the day", *_other(stream, "hour")),
    }
    if stream.size:
        features["over_median"] = Feature(f"log of {stream.size} over its median", *_context("over_quantile", 0))
        features["over_high"] = Feature(
            f"log of {stream.size} over its usual high", *_context("over_quantile", 1), True
        )
        features["over_mean"] = Feature(f"{stream.size} over its mean", *_context("over_mean"), True)
        features["oversize"] = Feature(f"recent count of oversize {stream.name}", *_context("oversize"))
        features[stream.size] = Feature(stream.size, *_other(stream, stream.size))
    if stream.money:
        features["charge"] = Feature(f"{stream.money} in typical charges", *_other(stream, "charge"))
    if stream.money and stream.has_duration:
        features["price"] = Feature("price a minute in typical charges", *_other(stream, "price"))
    return features


def other_names(stream: Stream) -> list[str]:
    """What is not a float in the context already. Each component's bin comes after these."""
    priced = ["charge", *["price"] * stream.has_duration] if stream.money else []
    return ["history_days", "first_days", "vouched", "hour", *filter(None, [stream.size]), *priced]


def _of_a_window(stream: Stream, metric: Metric, index: int, window: int) -> dict[str, Feature]:
    name, label = f"{metric.name}_{WINDOWS[window]}", f"{metric.label.lower()} this {WINDOWS[window]}"
    column = window * len(stream.metrics) + index
    return {
        name: Feature(label, VALUES, column),
        f"{name}_ratio": Feature(f"{label} over its usual", RATIOS, column, window != WEEK_WINDOW),
    }


def _context(name: str, index: int = 0) -> tuple[str, int]:
    return CONTEXT_WORDS, _word(CONTEXT, name) + index


def _link(index: int, name: str) -> tuple[str, int]:
    return LINKS, index * LINK_VIEW.itemsize // 4 + _word(LINK_VIEW, name)


def _other(stream: Stream, name: str) -> tuple[str, int]:
    return OTHERS, other_names(stream).index(name)


def _word(record: np.dtype, name: str) -> int:
    fields: Any = record.fields
    return fields[name][1] // 4
