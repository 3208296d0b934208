from datetime import timedelta

import pytest

from scoring.reading import ReadError
from tests.scoring.formats.asterisk_rows import NOON, master, row
from tests.scoring.formats.reading import at, events, parsed

AUTUMN = [at("23:30:00", "2025-10-25") + timedelta(minutes=20 * step, seconds=-2) for step in range(12)]


def spans(file, **reading):
    return parsed(file, **reading).records.select(["time", "answer_time", "duration"]).to_pylist()


@pytest.mark.parametrize("zone", ["UTC", "America/Chicago", "Asia/Kathmandu", "Pacific/Auckland"])
def test_the_ids_show_the_zone(zone):
    assert events(master(row(zone=zone)), fields="time") == [(NOON,)]


@pytest.mark.parametrize("reading", [{}, {"timezone": "Europe/London"}])
def test_local_times_through_the_autumn_change_equal_the_same_calls_in_utc(reading):
    # Out of order, so that only the ids can tell the repeated hour's two passes apart.
    starts = [*AUTUMN[::2], *AUTUMN[1::2], at("00:59:58", "2025-10-26")]
    local, utc = (master(*(row(began, zone=zone) for began in starts)) for zone in ("Europe/London", "UTC"))
    assert spans(local, **reading) == spans(utc)


def test_with_no_ids_the_order_of_the_file_settles_the_repeated_hour():
    local, utc = (master(*(row(began, zone=zone) for began in AUTUMN), width="16") for zone in ("Europe/London", "UTC"))
    assert spans(local, timezone="Europe/London") == spans(utc, timezone="UTC")


def test_a_call_answered_after_the_spring_change_is_kept():
    began = at("00:59:58", "2025-03-30")
    file = master(row(began, zone="Europe/London"), width="16")
    assert spans(file, timezone="Europe/London")[0]["answer_time"] == began + timedelta(seconds=5)


def test_a_transfer_an_hour_into_a_call_is_not_taken_for_a_clock_change():
    file = master(row(talk=3595), row(after=3600))
    assert [each["time"] for each in spans(file)] == [NOON, at("13:00:00")]


@pytest.mark.parametrize(
    "file",
    [
        master(row(), width="16"),
        master(row(uniqueid="1500000000.1", linkedid="")),
        master(*(row(NOON + timedelta(minutes=n), zone=["UTC", "Europe/London"][n % 2]) for n in range(6))),
        master(row(), *(row(after=100 + n, counter=n) for n in range(2, 6))),
    ],
    ids=["no ids", "ids from another time", "offsets that flap", "one coincidence"],
)
def test_without_consistent_evidence_the_zone_is_asked_for(file):
    with pytest.raises(ReadError, match="--timezone"):
        parsed(file)


def test_a_row_far_from_any_id_is_set_aside():
    file = master(row(NOON - timedelta(days=100)), width="16") + master(*(row(counter=n) for n in range(20)))
    result = parsed(file)
    assert len(result.records) == 20
    assert "--timezone" in result.rejects["cause"][0].as_py()


def test_a_stated_zone_wins_with_a_warning_if_the_ids_disagree():
    result = parsed(master(row()), timezone="Europe/Berlin")
    assert result.records["time"].to_pylist() == [at("10:00:00")]
    assert "2 h earlier" in result.warnings[0]
    assert parsed(master(row()), timezone="UTC").warnings == ()
