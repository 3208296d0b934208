"""Adds to deltas what accounts have in common, from the state that the sequencer keeps."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
from django.conf import settings

from fraudui.lists.loading import lists_at
from fraudui.pipeline import crowd
from fraudui.store import bulk
from fraudui.store.models import Sequencer
from scoring.columns import to_codes
from scoring.labelling import only
from scoring.population import Charges, Population, observations_of
from scoring.streams import Stream


def learn_from(stream: Stream, sequencer: Sequencer, deltas: pa.Table) -> pa.Table:
    with _stored(stream, sequencer, deltas) as (population, copy):
        prepared = population.prepare(deltas)
        observations = observations_of(stream, prepared)
        deltas = population.annotate(prepared, observations)
        copy.record(observations)
    save_charges(stream, population.charges)
    return deltas


def look_up(stream: Stream, sequencer: Sequencer, deltas: pa.Table) -> pa.Table:
    """For events that were counted when they came."""
    with _stored(stream, sequencer, deltas) as (population, _):
        return population.look(deltas)


def teach(stream: Stream, sequencer: Sequencer, deltas: pa.Table, labels: pa.Table) -> None:
    """`deltas` are the labelled accounts'. A label's `sign` is -1 where it is being taken back."""
    labels = only(labels, "fraud", "legit")
    with _stored(stream, sequencer, deltas) as (population, copy):
        lessons, label = population.lessons(population.prepare(deltas, learn=False), labels)
        sign = labels["sign"].to_numpy()[label]
        lessons["weight"] *= sign
        lessons["credit"] *= sign[:, None]
        population.learn(lessons)
        copy.record(lessons)


def blank_population(stream: Stream, sequencer: Sequencer) -> Population:
    return Population(stream, settings.TIME_ZONE, lists_at(stream.name, sequencer.position, sequencer.lists_token))


def save_charges(stream: Stream, charges: Charges) -> None:
    rows = [{"segment": key[0], "currency": key[1], "state": state} for key, state in charges.states.items()]
    bulk.upsert("store_segmentstate", pa.Table.from_pylist(rows), ["stream", "segment", "currency"], stream=stream.name)


@contextmanager
def _stored(stream: Stream, sequencer: Sequencer, deltas: pa.Table) -> Iterator[tuple[Population, crowd.Copy]]:
    rows = bulk.fetch(
        "SELECT segment, currency, state FROM store_segmentstate WHERE stream = %s AND segment = ANY(%s)",
        [stream.name, to_codes(deltas["segment"])[1]],
    )
    charges = Charges({(segment, currency): state for segment, currency, state in rows})
    lists = lists_at(stream.name, sequencer.position, sequencer.lists_token)
    with crowd.borrowed(stream) as copy:
        yield Population(stream, settings.TIME_ZONE, lists, charges, copy.crowd), copy
