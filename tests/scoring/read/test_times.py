from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from scoring.reading import ReadError
from tests.scoring.read.files import NOON, as_csv, causes, column, read, with_column

MOMENT = datetime(2025, 7, 14, 13, 5, tzinfo=UTC)
LONDON = ZoneInfo("Europe/London")


@pytest.mark.parametrize(
    "written",
    [
        "2025-07-14T13:05:00Z",
        "2025-07-14 18:35:00+05:30",
        "2025-07-14T09:05:00.000000000-0400",
        "2025-07-14 14:05:00+01",
        "2025-07-14 13:05:00 UTC",
        "2025-07-14 15:05 CEST",
        "20250714T130500Z",
        "1752498300",
        "1752498300.0",
        "1752498300000",
        "1752498300000000",
        "1752498300000000000",
        "Mon, 14 Jul 2025 13:05:00 +0000",
        "Mon Jul 14 14:05:00 +0100 2025",
        "14/Jul/2025:13:05:00 +0000",
        "Mon Jul 14 2025 14:05:00 GMT+0100 (British Summer Time)",
        "13:05:00.000 UTC Mon Jul 14 2025",
    ],
)
def test_a_time_that_carries_its_zone_needs_no_settings(written):
    assert column(with_column("time", [written]), "time") == [MOMENT]


@pytest.mark.parametrize(
    "written",
    [
        "2025-07-14 14:05:00",
        "2025/7/14 14:05",
        "14.07.2025 14:05",
        "7/14/25 2:05 PM",
        "14-Jul-25 14:05",
        "July 14th, 2025 at 2:05 p.m.",
        "Monday, 14 July 2025 14:05",
        "Jul 14 2025 14:05:00 BST",
        "20250714140500",
        "45852.586805556",
    ],
)
def test_a_local_time_needs_a_zone(written):
    assert column(with_column("time", [written], timezone="europe/london"), "time") == [MOMENT]
    with pytest.raises(ReadError, match=r"Line 2: .*--timezone"):
        with_column("time", [written])


def test_twelve_am_is_midnight_and_twelve_pm_is_noon():
    parsed = with_column("time", ["7/14/2025 12:10 AM", "7/14/2025 12:10 PM"], timezone="UTC")
    assert [time.hour for time in column(parsed, "time")] == [0, 12]


def test_fractions_of_a_second_are_kept():
    parsed = with_column("time", ["1752498300.25", "1752498300250", "14 Jul 2025 13:05:00.25 GMT"])
    assert set(column(parsed, "time")) == {MOMENT + timedelta(seconds=0.25)}


@pytest.mark.parametrize("date", ["14/07/2025", "2025-07-14 00:00:00", "45852"])
@pytest.mark.parametrize("mapping", [{}, {"time": "Date"}])
def test_separate_date_and_time_columns_are_joined(date, mapping):
    parsed = read(f"account,Date,Time,duration\na,{date},13:05,1\n", timezone="UTC", mapping=mapping)
    assert (column(parsed, "time"), column(parsed, "extra")) == ([MOMENT], [None])


@pytest.mark.parametrize(("other", "month"), [("13/02/2025", 2), ("02/13/2025", 1)])
def test_the_whole_column_settles_day_and_month(other, month):
    assert column(with_column("time", ["01/02/2025", other], timezone="UTC"), "time")[0].month == month


@pytest.mark.parametrize("dates", [["01/02/2025"], ["13/02/2025", "02/13/2025"]])
def test_day_and_month_are_never_guessed(dates):
    with pytest.raises(ReadError, match=r"--date-order dmy\|mdy"):
        with_column("time", dates, timezone="UTC")
    assert [time.month for time in column(with_column("time", dates, timezone="UTC", date_order="dmy"), "time")] == [2]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("yesterday", "is not a date"),
        ("2025-02-30T10:00:00Z", "is not a date"),
        ("2025-02-03T25:00:00Z", "is not a date"),
        ("0", "is not a time"),
        ("1969-12-31T23:00:00Z", "before 1970"),
        ("2025-12-02T00:00:01Z", "in the future"),
        ("2025-03-30 01:30:00", "clocks went forward"),
        ("2025-03-14 01:30:00 IST", "not in the time zone Europe/London"),
    ],
)
def test_a_time_that_cannot_be_right_sets_its_row_aside(written, cause):
    parsed = with_column("time", ["1980-02-11T07:18:23Z", written], timezone="Europe/London")
    assert [time.year for time in column(parsed, "time")] == [1980]
    assert cause in causes(parsed)[3]
    assert f"time '{written}'" in causes(parsed)[3]


def test_an_end_or_an_update_in_the_future_sets_its_row_aside():
    parsed = read(
        f"account,time,duration,updated\na,{NOON},1,\nb,2025-12-01T23:00Z,7200,\nc,{NOON},1,2099-01-01T00:00Z"
    )
    assert {line: cause.split()[0] for line, cause in causes(parsed).items()} == {3: "duration", 4: "updated"}


def local(moment: datetime) -> str:
    return f"{moment.astimezone(LONDON):%Y-%m-%d %H:%M:%S}"


def read_night(calls):
    rows = [
        [account, local(start), length, local(start + timedelta(seconds=length))] for account, start, length in calls
    ]
    return read(as_csv([["account", "time", "duration", "updated"], *rows]), timezone="Europe/London")


EVENING = datetime(2025, 10, 25, 23, tzinfo=UTC)
NIGHT = [("ab"[n % 2], EVENING + timedelta(minutes=7 * n), n * 397 % 1500) for n in range(36)]
ORDERS = {
    "oldest first": lambda call: call[1],
    "newest first": lambda call: EVENING - call[1],
    "by end": lambda call: call[1] + timedelta(seconds=call[2]),
    "by account": lambda call: call[:2],
}


@pytest.mark.parametrize("order", ORDERS)
def test_the_files_order_settles_the_hour_that_happens_twice(order):
    calls = sorted(NIGHT, key=ORDERS[order])
    parsed = read_night(calls)
    assert column(parsed, "time") == [start for _, start, _ in calls]
    assert column(parsed, "updated") == [start + timedelta(seconds=length) for _, start, length in calls]


def test_a_repeated_time_that_nothing_settles_is_set_aside_alone():
    parsed = read_night([("a", EVENING + timedelta(minutes=minutes), 0) for minutes in (30, 90, 200)])
    assert list(causes(parsed)) == [3]
    assert "clocks went back" in causes(parsed)[3]


def test_a_file_in_no_order_settles_nothing():
    calls = [NIGHT[n * 11 % 36] for n in range(36)]
    assert column(read_night(calls), "time") == [start for _, start, _ in calls if start.hour not in (0, 1)]
