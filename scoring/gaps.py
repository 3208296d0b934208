"""Stretches of a file that are suspiciously empty."""

import numpy as np

from scoring.clock import DAY, HOUR, MINUTE, to_datetime

MOST_GAPS = 10
# A silence is a gap where this many records would usually have come.
MISSING_RECORDS = 20
STRAY_DATES = 5


def find_gaps(times: np.ndarray) -> list[tuple[str, str]]:
    """The longest gaps, oldest first. Nights and weekends are as quiet in other weeks, and so are not gaps."""
    if len(times) < MISSING_RECORDS:
        return []
    times = telling_times(times)
    silent = np.flatnonzero(np.diff(times) > HOUR)
    start, end = times[silent], times[silent + 1]
    gaps = np.flatnonzero((end - start > 7 * DAY) | (_usual_records(times, start, end) >= MISSING_RECORDS))
    longest = gaps[np.argsort((start - end)[gaps], kind="stable")[:MOST_GAPS]]
    return [(to_datetime(start[at]).isoformat(), to_datetime(end[at]).isoformat()) for at in np.sort(longest)]


def telling_times(times: np.ndarray) -> np.ndarray:
    """Sorted, with only the first and last few of each ten minutes. They show the same gaps, and take little room."""
    times = np.sort(times)
    period, reach = times // (10 * MINUTE), MISSING_RECORDS
    is_telling = np.ones(len(times), np.bool_)
    is_telling[reach:-reach] = period[: -2 * reach] != period[2 * reach :]
    return times[is_telling]


def _usual_records(times: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """How many records the same hours hold in the weeks around each silence, or in a short file the days around it."""
    # A stray date must not make the empty years beside it count as part of the file.
    first, last = times[STRAY_DATES], times[-1 - STRAY_DATES]
    shifts = np.array([[-2], [-1], [1], [2]]) * (7 * DAY if last - first > 15 * DAY else DAY)
    # A little inside the silence, since an office does not open at the same minute every day.
    margin = (end - start) // 10
    counts = np.searchsorted(times, end - margin + shifts) - np.searchsorted(times, start + margin + shifts)
    outside = (start + shifts < first) | (end + shifts > last)
    return np.ma.median(np.ma.masked_array(counts, outside), axis=0).filled(0)
