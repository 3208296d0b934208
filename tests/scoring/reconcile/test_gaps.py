import numpy as np
import pytest

from scoring.clock import DAY, HOUR, MINUTE
from scoring.gaps import find_gaps

MONDAY = 19786 * DAY  # 4 March 2024


def office(weeks):
    times = MONDAY + np.arange(0, weeks * 7 * DAY, 2 * MINUTE)
    return times[((times - MONDAY) // DAY % 7 < 5) & (times % DAY >= 9 * HOUR) & (times % DAY < 17 * HOUR)]


def without_wednesday_noon(times):
    return times[(times <= MONDAY + 2 * DAY + 11 * HOUR) | (times >= MONDAY + 2 * DAY + 13 * HOUR)]


@pytest.mark.parametrize("weeks", [0, 1, 6])
def test_nights_and_weekends_are_not_gaps(weeks):
    assert find_gaps(office(weeks)) == []


@pytest.mark.parametrize("weeks", [1, 52])
def test_two_missing_hours_of_a_working_day_are_found_among_any_number_of_nights(weeks):
    gaps = find_gaps(without_wednesday_noon(office(weeks)))

    assert gaps == [("2024-03-06T11:00:00+00:00", "2024-03-06T13:00:00+00:00")]


def test_a_stray_date_shows_as_a_gap_and_hides_no_other():
    gaps = find_gaps(np.append(without_wednesday_noon(office(1)), 3652 * DAY))

    assert [start for start, _ in gaps] == ["1980-01-01T00:00:00+00:00", "2024-03-06T11:00:00+00:00"]
