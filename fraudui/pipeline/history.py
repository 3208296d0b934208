"""The stored past, taken through the engine again in memory."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

from fraudui.labels.scoring import labels_at
from fraudui.pipeline import crowd
from fraudui.pipeline.population import blank_population, look_up
from fraudui.pipeline.replay import HISTORY
from fraudui.pipeline.versions import configuration_in_force
from fraudui.store.events import events_between, events_by_account, events_of_accounts
from fraudui.store.models import Sequencer
from scoring.clock import to_micros
from scoring.columns import to_array
from scoring.deltas import replayed_deltas
from scoring.engine import Scored, score
from scoring.history import History
from scoring.learn.sampling import Draw, draw
from scoring.profile.layout import blank_profiles
from scoring.streams import Stream

MOST_IN_MEMORY = 450_000
RELEARNED = timedelta(days=60)


@dataclass(frozen=True)
class Sample:
    history: History
    draw: Draw


def sample_of(stream: Stream, since: datetime, until: datetime, most: int = MOST_IN_MEMORY) -> Sample:
    """Whole accounts with `most` events, the last labelled first. All events count in the links. It changes nothing."""
    sequencer = _sequencer(stream)
    labels = labels_at(stream.name, sequencer.position)
    labels = labels.filter(
        (to_array(labels["end"]) >= to_micros(since)) & (to_array(labels["start"]) <= to_micros(until))
    )
    drawn = draw(*events_by_account(stream, since, until), to_array(labels[::-1]["account_key"].unique()), most)
    chunks = (replayed_deltas(stream, events) for events in events_between(stream, since, until))
    return Sample(History.of(blank_population(stream, sequencer), chunks, labels, drawn.holds), drawn)


def score_period(stream: Stream, account_key: int, start: datetime, end: datetime) -> tuple[Scored, np.ndarray]:
    """One account by the version in force, changing nothing. Also gives the rows whose events began in the period."""
    since, until = to_micros(start), to_micros(end)
    events = events_of_accounts(stream, *np.array([[account_key], [max(since - HISTORY, 0)], [until]]))
    deltas = look_up(stream, _sequencer(stream), replayed_deltas(stream, events))
    scored = score(stream, configuration_in_force(stream), blank_profiles(1), np.zeros(len(deltas), np.int64), deltas)
    return scored, np.flatnonzero(to_array(deltas["start"]) >= since)


def relearn_crowd(stream: Stream, sequencer: Sequencer) -> None:
    """From the latest stored events and their labels, in place of the crowd that is stored."""
    population, labels = blank_population(stream, sequencer), labels_at(stream.name, sequencer.position)
    if sequencer.clock:
        chunks = events_between(stream, sequencer.clock - RELEARNED, sequencer.clock)
        # These labels are known by now, whenever that was by the wall clock.
        labels = labels.set_column(labels.schema.get_field_index("known_at"), "known_at", labels["end"])
        deltas = (replayed_deltas(stream, events) for events in chunks)
        History.of(population, deltas, labels, lambda accounts: np.zeros(len(accounts), bool))
    with crowd.borrowed(stream) as copy:
        copy.replace(population.crowd)


def _sequencer(stream: Stream) -> Sequencer:
    return Sequencer.objects.filter(stream=stream.name).first() or Sequencer(stream=stream.name)
