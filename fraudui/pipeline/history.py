"""Scores a stretch of one account's past again, in memory. It changes nothing."""

from datetime import datetime

import numpy as np

from fraudui.pipeline.dispatch import with_population
from fraudui.pipeline.replay import HISTORY
from fraudui.store.events import events_of_accounts
from fraudui.tuning.models import Version
from scoring.clock import to_micros
from scoring.columns import to_array
from scoring.deltas import replayed_deltas
from scoring.engine import Configuration, Scored, score
from scoring.profile import blank_profiles
from scoring.reference import Reference
from scoring.streams import Stream


def score_period(stream: Stream, account_key: int, start: datetime, end: datetime) -> tuple[Scored, np.ndarray]:
    """By the version in force. Also gives the rows whose events began in the period."""
    since, until = to_micros(start), to_micros(end)
    events = events_of_accounts(stream, *np.array([[account_key], [max(since - HISTORY, 0)], [until]]))
    deltas = with_population(stream, replayed_deltas(stream, events), learn=False)
    version = Version.objects.filter(stream=stream.name, reference__isnull=False).order_by("position", "pk").last()
    configuration = Configuration()
    if version and version.reference:
        configuration = Configuration(version.weights, version.cut, Reference.from_json(version.reference))
    scored = score(stream, configuration, blank_profiles(1), np.zeros(len(deltas), np.int64), deltas)
    return scored, np.flatnonzero(to_array(deltas["start"]) >= since)
