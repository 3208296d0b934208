"""Exact sums over the last hour, day and week."""

from typing import Any

import numpy as np

from scoring.compiled import kernel, kernel_step
from scoring.profile.layout import BUCKET_COUNT, BUCKET_WIDTH, FIRST_BUCKET, MOST_METRICS

Profile = Any


@kernel_step
def _ring_index(window: int, bucket: int) -> int:
    return FIRST_BUCKET[window] + bucket % BUCKET_COUNT[window]


@kernel
def window_start(window: int, clock: int) -> int:
    return (clock // BUCKET_WIDTH[window] - BUCKET_COUNT[window] + 1) * BUCKET_WIDTH[window]


@kernel_step
def move_windows(profile: Profile, now: int) -> None:
    for window in range(len(BUCKET_WIDTH)):
        current = now // BUCKET_WIDTH[window]
        first_new = max(profile.clock // BUCKET_WIDTH[window], current - BUCKET_COUNT[window]) + 1
        for bucket in range(first_new, current + 1):
            index = _ring_index(window, bucket)
            for metric in range(MOST_METRICS):
                profile.buckets[index, metric] = 0


@kernel_step
def add_usage(profile: Profile, amounts: np.ndarray, since: int, until: int) -> None:
    """Spreads the amounts evenly over the time in which they accrued. What is older than a window misses it."""
    for window in range(len(BUCKET_WIDTH)):
        width = BUCKET_WIDTH[window]
        oldest = profile.clock // width - BUCKET_COUNT[window] + 1
        for bucket in range(max(since // width, oldest), until // width + 1):
            share = 1.0
            if until > since:
                share = (min(until, (bucket + 1) * width) - max(since, bucket * width)) / (until - since)
            index = _ring_index(window, bucket)
            for metric in range(MOST_METRICS):
                profile.buckets[index, metric] += amounts[metric] * share


@kernel_step
def sum_window(profile: Profile, window: int, sums: np.ndarray) -> None:
    for metric in range(MOST_METRICS):
        total = np.float32(0)
        for index in range(FIRST_BUCKET[window], FIRST_BUCKET[window] + BUCKET_COUNT[window]):
            total += profile.buckets[index, metric]
        sums[metric] = max(total, np.float32(0))


@kernel_step
def overlap_with_last(profile: Profile, since: int, until: int) -> float:
    """The share of this time in which the account's last event was going on too."""
    shared = min(until, profile.busy_until) - max(since, profile.busy_since)
    if until > profile.busy_until:
        profile.busy_since, profile.busy_until = since, until
    return max(shared, 0) / max(until - since, 1)
