"""Each record comes in a delivery of its own where it can, so that it meets its event in the database."""

from datetime import timedelta

import pytest

from fraudui.store.models import Event
from fraudui.store.queries import raw_records
from tests.cases import traffic
from tests.cases.traffic import NIGHT
from tests.pipeline.feeding import events, feed, import_file, open_cases, peaks, profiles, status, whole_events
from tests.pipeline.weeks import honest_call
from tests.scoring.formats.asterisk_rows import PARIS, incoming, internal, master, row
from tests.scoring.formats.test_radius import packet


def test_a_call_that_rings_five_phones_is_one_answered_call():
    rings = [incoming(f"20{phone}", dst="600", talk=60 * (phone == 3), sequence=phone) for phone in range(5)]

    feed(master(*rings), timezone="UTC", trunk="carrier")

    assert events("status", "duration") == [("answered", 60)]


@pytest.mark.parametrize("order", [1, -1], ids=["in order", "reversed"])
def test_a_blind_transfer_keeps_the_second_destination_and_counts_no_second_twice(order):
    for leg in [internal("200", talk=20), row(after=25)][::order]:
        feed(master(leg), timezone="UTC", trunk="carrier")

    assert events("number", "duration") == [(PARIS, 80)]


def test_a_start_a_stop_a_late_interim_and_a_second_stop_are_one_finished_call():
    feed(packet("Start"))
    feed(packet("Stop", 700))
    at_the_stop = peaks()
    feed(packet("Interim-Update", 600, 200))
    feed(packet("Stop", 700, 30))

    assert events("status", "duration") == [("answered", 700)]
    assert peaks() == at_the_stop
    kinds = {record.values["Acct-Status-Type"] for record in raw_records(Event.objects.get())}
    assert kinds == {"Start", "Interim-Update", "Stop"}
    assert status()["events"] == 1


def test_a_session_id_used_again_a_week_later_is_a_second_call():
    feed([honest_call(NIGHT, id="7", duration=60)])
    feed([honest_call(NIGHT + timedelta(days=7), id="7", duration=90)])

    assert events("duration") == [(60,), (90,)]


def test_a_record_within_reach_of_two_events_leaves_one_in_the_count():
    for days in 0, 4, 2:
        feed([honest_call(NIGHT + timedelta(days=days), id="7", duration=60)])

    assert len(whole_events()) == status()["events"] == 1


@pytest.mark.parametrize("with_ids", [True, False], ids=["with ids", "without"])
def test_overlapping_exports_give_each_call_once_with_the_price_filled_in_between_them(with_ids):
    first, second, third = (
        honest_call(NIGHT + timedelta(hours=12 * place), id=place * with_ids or "", cost=place) for place in (1, 2, 3)
    )

    feed([first, second | {"cost": ""}])
    today = feed([second, third])

    assert events("cost") == [(1,), (2,), (3,)]
    assert (today.events, today.merged) == (1, 1)


def test_one_number_under_four_dialling_plans_is_one_number():
    for dialled, plan in [
        ("+442079460001", {"region": "FR"}),
        ("00442079460001", {"region": "DE"}),
        ("011442079460001", {"region": "US"}),
        ("9011442079460001", {"region": "US", "outside_prefix": "9"}),
    ]:
        feed([honest_call(NIGHT, id="", number=dialled)], **plan)

    assert events("number") == [("+442079460001",)]


def test_local_times_through_the_autumn_clock_change_are_the_same_calls_as_in_utc():
    local = [f"2024-10-27 {time}:00" for time in ("00:50", "01:10", "01:50", "01:10", "01:50", "02:10")]
    utc = ["2024-10-26T23:50Z", *(f"2024-10-27T{time}Z" for time in ("00:10", "00:50", "01:10", "01:50", "02:10"))]

    first, second = (
        feed([{"account": "100", "time": time, "duration": 60} for time in times], timezone="Europe/London")
        for times in (local, utc)
    )

    assert (first.events, second.events, second.duplicates) == (6, 0, 6)


def test_the_same_extension_in_two_namespaces_is_two_accounts():
    for switch in "north", "south":
        feed([honest_call(NIGHT)], namespace=switch)

    assert len(profiles()) == status()["events"] == 2


@pytest.mark.parametrize(("stream", "with_ids"), [("calls", True), ("logins", False), ("payments", False)])
def test_importing_twice_changes_nothing(tmp_path, stream, with_ids):
    rows = [row if with_ids else row | {"id": ""} for row in getattr(traffic, stream)()]
    path = traffic.write(tmp_path / "records.csv", rows)
    import_file(path, stream)
    before = whole_events(), profiles(), peaks(), open_cases(), status()

    again = import_file(path, stream)

    assert all(before)
    assert (whole_events(), profiles(), peaks(), open_cases(), status()) == before
    assert (again.events, again.duplicates) == (0, len(rows))


@pytest.mark.parametrize("order", [1, -1], ids=["in order", "reversed"])
@pytest.mark.parametrize("step, days", [(1.5, 2), (1.9, 45)])
def test_records_of_one_event_meet_across_months_however_long_it_has_grown(order, step, days):
    start = NIGHT.replace(day=1) - timedelta(days=1)
    for place in range(int(days / step) + 1)[::order]:
        feed([honest_call(start + timedelta(days=place * step), id="7", duration=60)])

    assert len(whole_events()) == status()["events"] == 1
