from itertools import permutations

import pytest

from scoring.reading import TooLarge
from scoring.reconcile import events_of
from scoring.streams import CALLS
from tests.scoring.reconcile.files import events_in, pick, records_in


def in_any_order(header, *rows):
    """The events of the rows, which must be the same whichever way round they come."""
    records = records_in("\n".join([header, *rows]))
    first, *others = (events_of(CALLS, records.take(list(order))) for order in permutations(range(len(rows))))
    assert all(other == first for other in others)
    return first.to_pylist()


@pytest.mark.parametrize("legs", ["abcde", [""] * 5], ids=["named legs", "unnamed legs"])
def test_a_call_that_rings_five_phones_is_one_answered_call(legs):
    rows = [f"c1,100,2024-03-04T10:00:00Z,in,20{phone},0,unanswered,{legs[phone]}" for phone in range(4)]
    answered = f"c1,100,2024-03-04T10:00:00Z,in,204,95,answered,{legs[4]}"

    events = in_any_order("id,account,time,direction,number,duration,status,leg", *rows, answered)

    assert pick(events, "status", "duration", "number") == [("answered", 95, "204")]


@pytest.mark.parametrize(("second_start", "seconds"), [("10:01:00", 360), ("10:00:50", 350)])
def test_a_blind_transfer_keeps_the_second_destination_and_counts_no_second_twice(second_start, seconds):
    events = in_any_order(
        "id,account,time,number,duration",
        "c1,100,2024-03-04T10:00:00Z,+442079460001,60",
        f"c1,100,2024-03-04T{second_start}Z,+442079460002,300",
    )

    assert pick(events, "number", "duration") == [("+442079460002", seconds)]


def test_a_transfer_to_an_extension_does_not_hide_the_costly_leg():
    events = in_any_order(
        "id,account,time,number,duration,cost",
        "c1,100,2024-03-04T10:00:00Z,+252612345678,60,3",
        "c1,100,2024-03-04T10:01:00Z,204,300,0",
    )

    assert pick(events, "number", "country", "cost") == [("+252612345678", "SO", 3)]


def test_a_start_a_stop_a_late_interim_and_a_second_stop_are_one_finished_call():
    events = in_any_order(
        "id,account,time,updated,status,duration,cost",
        "s1,100,2024-03-04T10:00:00Z,2024-03-04T10:00:00Z,active,0,0",
        "s1,100,2024-03-04T10:00:00Z,2024-03-04T10:07:00Z,answered,420,0.7",
        "s1,100,2024-03-04T10:00:00Z,2024-03-04T10:08:00Z,active,300,0.5",
        "s1,100,2024-03-04T10:00:00Z,2024-03-04T10:09:00Z,answered,420,0.7",
    )

    assert pick(events, "status", "duration", "cost") == [("answered", 420, 0.7)]


def test_a_stop_whose_start_is_a_second_off_still_closes_the_call():
    events = in_any_order(
        "id,account,time,updated,status,duration,cost",
        "s1,100,2024-03-04T10:00:00Z,2024-03-04T10:05:00Z,active,300,0.5",
        "s1,100,2024-03-04T09:59:59Z,2024-03-04T10:07:00Z,answered,421,0.7",
    )

    assert pick(events, "status", "duration", "cost") == [("answered", 421, 0.7)]


def test_a_start_with_no_stop_expires_with_the_totals_last_reported():
    events = events_in("""
        id,account,time,updated,status,duration,cost
        lost,100,2024-03-04T10:00:00Z,2024-03-04T10:00:00Z,active,0,0
        lost,100,2024-03-04T10:00:00Z,2024-03-04T10:05:00Z,active,300,0.5
        still up,100,2024-03-05T10:00:00Z,2024-03-05T10:01:00Z,active,60,0.1
    """)

    assert pick(events, "status", "duration", "cost") == [("expired", 300, 0.5), ("active", 60, 0.1)]


def test_an_id_used_again_a_week_later_is_a_second_call():
    events = in_any_order("id,account,time,duration", "7,100,2024-03-04T10:00:00Z,60", "7,100,2024-03-11T10:00:00Z,90")

    assert pick(events, "duration") == [(60,), (90,)]


def test_an_id_belongs_to_its_account():
    events = events_in("id,account,time\n7,100,2024-03-04T10:00:00Z\n7,0100,2024-03-04T10:00:00Z")

    assert pick(events, "account") == [("0100",), ("100",)]


def test_a_record_within_reach_of_two_events_makes_them_one():
    rows = (f"7,100,2024-03-{day:02}T10:00:00Z,60" for day in (2, 4, 6, 8, 10))

    assert pick(in_any_order("id,account,time,duration", *rows), "duration") == [(300,)]


@pytest.mark.parametrize("id_column", ["id", "row_number"])
def test_overlapping_exports_give_each_call_once_with_the_price_filled_in_between_them(id_column):
    yesterday = f"""
        {id_column},account,time,number,duration,cost
        1,100,2024-03-04T10:00:00Z,02079460001,60,0.1
        2,100,2024-03-04T23:00:00Z,02079460002,120,
    """
    today = f"""
        {id_column},account,time,number,duration,cost
        2,100,2024-03-04T23:00:00Z,02079460002,120,0.2
        3,100,2024-03-05T09:00:00Z,02079460003,180,0.3
    """

    for files in permutations([yesterday, today]):
        assert pick(events_in(*files), "duration", "cost") == [(60, 0.1), (120, 0.2), (180, 0.3)]


def test_two_identical_rows_without_ids_stay_two_however_often_they_are_exported():
    header, coffee = "account,time,amount,merchant\n", "card,2024-03-04T10:00:00Z,3.20,Cafe\n"

    assert len(events_in(header + coffee * 2, stream="payments")) == 2
    assert len(events_in(header + coffee, header + coffee * 2, header + coffee * 2, stream="payments")) == 2


def test_one_number_under_four_dialling_plans_is_one_number():
    dialled = [
        ("+442079460001", {"region": "FR"}),
        ("00442079460001", {"region": "DE"}),
        ("011442079460001", {"region": "US"}),
        ("9011442079460001", {"region": "US", "outside_prefix": "9"}),
    ]
    files = [records_in(f"account,time,number\n100,2024-03-04T10:00:00Z,{number}", **plan) for number, plan in dialled]

    assert events_of(CALLS, *files)["number"].to_pylist() == ["+442079460001"]


def test_local_times_through_the_autumn_clock_change_are_the_same_calls_as_in_utc():
    def export(*times):
        return "\n".join(["account,time,number,duration", *(f"100,{time},02079460001,60" for time in times)])

    local = export(*(f"2024-10-27 {time}:00" for time in ("00:50", "01:10", "01:50", "01:10", "01:50", "02:10")))
    utc = export(
        "2024-10-26T23:50Z", *(f"2024-10-27T{time}Z" for time in ("00:10", "00:50", "01:10", "01:50", "02:10"))
    )

    assert len(events_in(utc)) == 6
    assert events_in(local, timezone="Europe/London") == events_in(utc)
    assert events_in(local, utc, timezone="Europe/London") == events_in(utc)


def test_an_id_column_that_names_no_event_is_refused_with_the_way_out():
    with pytest.raises(TooLarge, match="--map id=COLUMN"):
        events_in("id,account,time\n" + "trunk,100,2024-03-04T10:00:00Z\n" * 5001)


def test_a_file_of_no_rows_has_no_events():
    assert events_in("account,time,number\n") == []
