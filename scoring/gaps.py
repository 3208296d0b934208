"""Stretches of a file that are suspiciously empty."""

import numpy as np

from scoring.clock import DAY, HOUR, to_datetime

MOST_GAPS = 10
# A silence is a gap where this many records would usually have come.
MISSING_RECORDS = 20


def find_gaps(times: np.ndarray) -> list[tuple[str, str]]:
    """The longest gaps, oldest first. Nights and weekends are as quiet in other weeks, and so are not gaps."""
    times = np.sort(times)
    silences = np.diff(times)
    gaps = [
        (times[at], times[at + 1])
        for at in np.argsort(-silences)[: 10 * MOST_GAPS]
        if silences[at] > HOUR and _is_unusual(times, times[at], times[at + 1])
    ]
    return [(to_datetime(start).isoformat(), to_datetime(end).isoformat()) for start, end in sorted(gaps[:MOST_GAPS])]


def _is_unusual(times: np.ndarray, start: int, end: int) -> bool:
    if end - start > 7 * DAY:
        return len(times) >= MISSING_RECORDS
    period = 7 * DAY if times[-1] - times[0] > 15 * DAY else DAY
    shifts = np.array([-2, -1, 1, 2]) * period
    shifts = shifts[(start + shifts >= times[0]) & (end + shifts <= times[-1])]
    # A little inside the silence, since an office does not open at the same minute every day.
    margin = (end - start) // 10
    usual = np.searchsorted(times, end - margin + shifts) - np.searchsorted(times, start + margin + shifts)
    return len(usual) > 0 and np.median(usual) >= MISSING_RECORDS
