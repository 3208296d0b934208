from datetime import timedelta

import pyarrow as pa
import pytest

from fraudui.cases.models import Case
from fraudui.pipeline import accept
from fraudui.pipeline.sequence import sequence_step
from fraudui.store import events as stored
from fraudui.store.models import Event, LogEntry
from scoring.streams import CALLS
from tests.cases import traffic
from tests.cases.traffic import NIGHT, VICTIM
from tests.pipeline.feeding import feed, import_file, post, settle
from tests.pipeline.weeks import ATTACK, HONEST, honest_call


def test_events_come_back_once_each_as_they_ended_through_gaps_bursts_and_long_calls(monkeypatch):
    monkeypatch.setattr(stored, "EVENTS_AT_ONCE", 6)
    minutes = [0, *range(50_000, 50_030), *[50_040] * 15, 90_000]
    feed(
        [
            honest_call(NIGHT + timedelta(minutes=minute), id=str(place), duration=place * 997 % 3_000)
            for place, minute in enumerate(minutes)
        ]
    )

    parts = list(stored.events_between(CALLS, NIGHT, NIGHT + timedelta(minutes=90_000)))

    in_order = list(Event.objects.order_by("ended", "key").values_list("id", flat=True))
    assert len(in_order) == len(minutes)
    assert pa.concat_tables(parts)["id"].to_pylist() == in_order
    assert len(parts) > 3


@pytest.mark.parametrize("is_live, sizes", [(False, [25]), (True, [10, 10, 5])])
def test_beside_a_live_feed_an_import_enters_in_small_chunks(tmp_path, monkeypatch, is_live, sizes):
    monkeypatch.setattr(accept, "BESIDE_A_FEED", 10)
    monkeypatch.setattr(accept, "FEED_IS_LIVE_FOR", timedelta(days=is_live))
    feed([honest_call(NIGHT, id="live")])
    calls = [honest_call(NIGHT + timedelta(minutes=place), id=str(place)) for place in range(25)]

    origin = import_file(traffic.write(tmp_path / "calls.csv", calls))

    entries = LogEntry.objects.filter(position__gte=origin.first_position).order_by("position")
    assert [entry.size for entry in entries] == sizes
    assert origin.events == 25


def test_a_backfill_that_is_scored_together_with_live_records_leaves_only_their_cases_due():
    def of(account):
        return [row | {"account": account} for row in ATTACK]

    # Twelve accounts of each kind, so that some shard has both.
    feed(HONEST + [row | {"account": f"line {nth}"} for nth in range(24) for row in HONEST if row["account"] == VICTIM])
    for nth in range(24):
        post([row | {"number": f"+25261{nth:02}34567"} for row in of(f"line {nth}")], backfill=nth % 2 == 1)
    while sequence_step(CALLS):
        pass
    settle()

    due = {case.account: case.due is not None for case in Case.objects.filter(link="")}
    assert due == {f"line {nth}": nth % 2 == 0 for nth in range(24)}
