"""Takes profiles through a batch of deltas."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from scoring.clock import DAY, HOUR, NEVER
from scoring.columns import from_binary, to_array, to_codes
from scoring.compiled import kernel
from scoring.profile.baselines import baseline_of, close_day
from scoring.profile.layout import HOUR_WINDOW, MOST_METRICS, WEEK_WINDOW, WINDOWS, metric_table, pack_currency
from scoring.profile.novelty import is_new
from scoring.profile.rhythm import accept_slot, count_event, usual_shares
from scoring.profile.windows import Profile, add_usage, move_windows, window_start, window_sum
from scoring.streams import Stream

TOO_LATE = 20 * HOUR
"""A record this far behind its account may have missed the day's window. It is left to a replay."""

DELTA = np.dtype(
    [
        ("profile", "i8"),
        ("known", "i8"),
        ("start", "i8"),
        ("since", "i8"),
        ("until", "i8"),
        ("typical_charge", "f4"),
        ("currency", "u4"),
        ("legit", "?"),
    ],
    align=True,
)

CONTEXT = np.dtype(
    [
        ("clock", "i8"),
        ("typical_charge", "f4"),
        ("currency", "u4"),
        ("history_days", "i4"),
        ("late", "?"),
        ("missed_hour", "?"),
    ],
    align=True,
)


@dataclass(frozen=True)
class Features:
    """Each delta's account just after that delta."""

    values: np.ndarray
    """By delta, window and metric, as are the baselines."""
    baselines: np.ndarray
    context: np.ndarray


def advance(stream: Stream, profiles: np.ndarray, profile_of: np.ndarray, deltas: pa.Table) -> Features:
    """Updates the profiles in place."""
    rows = np.zeros(len(deltas), DELTA)
    rows["profile"] = profile_of
    for name in ("known", "start", "since", "until", "typical_charge", "legit"):
        rows[name] = to_array(deltas[name])
    codes, currencies = to_codes(deltas["currency"])
    rows["currency"] = np.array([pack_currency(currency) for currency in currencies], np.uint32)[codes]

    shape = (len(deltas), len(stream.metrics))
    usage = from_binary(deltas["usage"], np.float32).reshape(shape)
    marks = from_binary(deltas["marks"], np.uint16).reshape(shape)
    return Features(*_advance(profiles, metric_table(stream), rows, usage, marks))


@kernel
def _accepts_money(profile: Profile, metric: int, currency: int) -> bool:
    """Money adds up in one currency only. An account changes to another after a week without spending."""
    if currency and profile.currency and currency != profile.currency:
        if window_sum(profile, WEEK_WINDOW, metric) > 0:
            return False
        profile.typical_charge = 0
        for window in range(len(WINDOWS)):
            profile.baseline[window, metric] = profile.high_today[window, metric] = 0
    profile.currency = currency or profile.currency
    return True


@kernel
def _advance(
    profiles: np.ndarray, metrics: np.ndarray, deltas: np.ndarray, usage: np.ndarray, marks: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    values = np.zeros((len(deltas), len(WINDOWS), len(metrics)), np.float32)
    baselines = np.zeros_like(values)
    contexts = np.zeros(len(deltas), CONTEXT)
    counts, sums = np.zeros(MOST_METRICS, np.float32), np.zeros(MOST_METRICS, np.float32)
    for row in range(len(deltas)):
        delta, context = deltas[row], contexts[row]
        profile = profiles[delta.profile]
        context.late = delta.known < profile.known - TOO_LATE
        if context.late:
            continue
        profile.known = max(profile.known, delta.known)
        if delta.until > profile.clock:
            if profile.clock != NEVER and delta.until // DAY > profile.clock // DAY:
                trust = close_day(profile, metrics, delta.until)
                if profile.typical_charge and delta.typical_charge and delta.currency == profile.currency:
                    profile.typical_charge *= (delta.typical_charge / profile.typical_charge) ** (trust / 2)
            move_windows(profile, delta.until)
            profile.clock = delta.until

        for index in range(len(metrics)):
            metric, amount = metrics[index], usage[row, index]
            if marks[row, index]:
                amount = is_new(profile, metric.memory_start, metric.memory_end, marks[row, index])
            if metric.is_money and amount:
                if not _accepts_money(profile, index, delta.currency):
                    amount = 0
                elif not (profile.typical_charge and profile.history_days):
                    profile.typical_charge = delta.typical_charge
            counts[index], sums[index] = (0.0, amount) if metric.accrues else (amount, 0.0)
        add_usage(profile, counts, delta.start, delta.start)
        add_usage(profile, sums, delta.since, delta.until)
        count_event(profile)
        if delta.legit:
            accept_slot(profile)

        shares = usual_shares(profile)
        for window in range(len(WINDOWS)):
            for index in range(len(metrics)):
                value = values[row, window, index] = window_sum(profile, window, index)
                profile.high_today[window, index] = max(profile.high_today[window, index], value)
                if delta.legit:
                    profile.baseline[window, index] = max(profile.baseline[window, index], value)
                share = 1.0 if delta.legit else shares[window]
                baselines[row, window, index] = baseline_of(profile, window, index) * share
        context.missed_hour = delta.until < window_start(HOUR_WINDOW, profile.clock)
        context.clock, context.history_days = profile.clock, profile.history_days
        context.typical_charge, context.currency = profile.typical_charge, profile.currency
    return values, baselines, contexts
