import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.columns import from_binary, to_array
from scoring.deltas import deltas_of
from scoring.reconcile import DUPLICATE, event_schema, identify, reconcile
from scoring.streams import CALLS, STREAMS
from tests.scoring.reconcile import strategies
from tests.scoring.reconcile.files import records_in

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)


def sequence(stream, batches):
    """Each batch against the events so far. Gives the events in the end, and what each batch came to."""
    stored, results = event_schema(stream).empty_table(), []
    for batch in batches:
        result = reconcile(stream, identify(stream, batch), stored)
        untouched = stored.take(np.setdiff1d(np.arange(len(stored)), result.replaced))
        stored = pa.concat_tables([untouched, result.events])
        results.append(result)
    return stored.drop_columns("parts").sort_by([("key", "ascending"), ("time", "ascending")]), results


def amounts(stream, events):
    summed = [name for name in ("duration", stream.money) if name in stream.fields]
    return np.column_stack([np.ones(len(events)), *(to_array(events[name], missing=0) for name in summed)])


@pytest.mark.parametrize("stream", STREAMS.values(), ids=STREAMS)
@seeded
@given(data=st.data())
def test_shuffling_splitting_and_repeating_records_changes_neither_events_nor_totals(stream, data):
    rows = data.draw(strategies.rows(stream.name))
    batches = [strategies.as_records(stream, batch) for batch in data.draw(strategies.deliveries(rows))]

    expected, _ = sequence(stream, [strategies.as_records(stream, rows)])
    events, results = sequence(stream, batches)
    _, (at_once,) = sequence(stream, [pa.concat_tables(batches)])

    assert events.to_pylist() == expected.to_pylist()
    changes = np.concatenate([result.changes(amounts(stream, result.states)) for result in results])
    assert changes.sum(axis=0) == pytest.approx(amounts(stream, events).sum(axis=0))
    # No record's change may depend on those that come after it in its batch.
    assert changes == pytest.approx(at_once.changes(amounts(stream, at_once.states)))
    counted = np.flatnonzero(at_once.outcomes != DUPLICATE)
    holders, records = at_once.events.take(at_once.event_of[counted]), pa.concat_tables(batches).take(counted)
    assert holders.select(["account", "id"]) == records.select(["account", "id"])
    assert (to_array(holders["time"]) <= to_array(records["time"])).all()


def test_running_totals_become_deltas_that_add_up_to_the_call():
    records = records_in("""
        id,account,time,updated,status,duration,cost,number
        s1,100,2024-03-04T10:00:00Z,2024-03-04T10:00:00Z,active,0,0,02079460001
        s1,100,2024-03-04T10:00:00Z,2024-03-04T10:05:00Z,active,300,0.5,02079460001
        s1,100,2024-03-04T10:00:00Z,2024-03-04T10:07:00Z,answered,420,0.75,02079460001
        s1,100,2024-03-04T10:00:00Z,2024-03-04T10:06:00Z,active,360,0.6,02079460001
        s1,100,2024-03-04T10:00:00Z,2024-03-05T03:00:00Z,answered,420,0.25,02079460001
    """)

    _, results = sequence(CALLS, [records[:2], records[2:], records])

    deltas = pa.concat_tables(deltas_of(CALLS, result) for result in results)
    usage = from_binary(deltas["usage"], np.float32).reshape(len(deltas), -1)
    by_metric = {metric.name: usage[:, index].tolist() for index, metric in enumerate(CALLS.metrics)}
    assert by_metric["count"] == [1, 0, 0, 0]
    assert by_metric["duration"] == [0, 300, 120, 0]
    assert by_metric["cost"] == [0, 0.5, 0.25, -0.5]
