"""Properties over colliding records. Each example has namespaces of its own, so that all can share the database."""

from itertools import count

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from fraudui.ingest.actions import withdraw
from scoring.streams import STREAMS
from tests.pipeline.feeding import feed, settle, whole_events
from tests.scoring.reconcile import strategies

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=6,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
namespaces = map(str, count())


def fed(stream, batches):
    """Gives the namespace that they went into, and their imports."""
    namespace = next(namespaces)
    return namespace, [feed(batch, stream, namespace=namespace) for batch in batches]


@pytest.mark.parametrize("stream", STREAMS)
@seeded
@given(data=st.data())
def test_stored_events_depend_only_on_which_records_are_in_force(stream, data):
    """Not on their order, their batches or their repeats, nor on an import that has been withdrawn."""
    rows = data.draw(strategies.rows(stream))
    batches = data.draw(strategies.deliveries(rows))

    at_once, _ = fed(stream, [rows])
    in_pieces, imports = fed(stream, batches)
    assert whole_events(namespace=in_pieces) == whole_events(namespace=at_once) != []

    mistake = data.draw(st.integers(0, len(batches) - 1))
    withdraw(imports[mistake])
    settle(stream)
    rest = [row for place, batch in enumerate(batches) if place != mistake for row in batch]
    without, _ = fed(stream, [rest] if rest else [])
    assert whole_events(namespace=in_pieces) == whole_events(namespace=without)
