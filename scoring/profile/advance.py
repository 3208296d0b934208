"""Takes profiles through a batch of deltas."""

import numpy as np
import pyarrow as pa

from scoring.clock import DAY, HOUR, NEVER
from scoring.columns import Matcher, as_bits, to_array, to_codes, to_matrix
from scoring.compiled import kernel, kernel_step, prefetch
from scoring.population.layout import MOST_COMPONENTS, NO_CELL
from scoring.profile.baselines import FIRST_MONTH, baseline_of, close_day
from scoring.profile.judging import WHOLE_HABIT, judge, learn
from scoring.profile.layout import (
    DAY_WINDOW,
    ESTABLISHED,
    HOUR_WINDOW,
    MOST_HABITS,
    MOST_METRICS,
    PACES,
    WINDOWS,
    pack_currency,
)
from scoring.profile.novelty import (
    ABSENT,
    FIRST,
    NEW,
    UNFAMILIAR,
    USUAL,
    is_established,
    recall,
    settle_values,
    was_new_today,
)
from scoring.profile.rhythm import accept_slot, usual_shares
from scoring.profile.shift import LEARNING_DAYS, furthest_past_record, today_of
from scoring.profile.signature import age_signature, fade_evidence
from scoring.profile.tables import component_table, memory_table, metric_table
from scoring.profile.views import CONTEXT, DELTA, Features
from scoring.profile.windows import Profile, add_usage, move_windows, overlap_with_last, sum_window, window_start
from scoring.streams import Stream

TOO_LATE = 20 * HOUR
"""A record this far behind its account may have missed the day's window. It is left to a replay."""
OVERLAP_FADES_IN = 14 * DAY
LATELY, LEAST_HEFT = 12 * HOUR, 0.2
"""Recent events weigh by their cost in typical charges, and at least this much."""
ORDINARY_DAY, ORDINARY_EVIDENCE = 0.8, 12.0
RUN_EVIDENCE = 2.0
TRUST_DAYS, TRUST_DAILY_EVENTS = 28, 50


def advance(
    stream: Stream, profiles: np.ndarray, profile_of: np.ndarray, deltas: pa.Table, crowd: np.ndarray
) -> Features:
    """Updates the profiles in place."""
    rows = np.zeros(len(deltas), DELTA)
    rows["profile"] = profile_of
    for name in ("key", "known", "start", "since", "until", "typical_charge", "contact", "fresh", "legit", "ignored"):
        rows[name] = to_array(deltas[name])
    codes, currencies = to_codes(deltas["currency"])
    rows["currency"] = np.array([pack_currency(currency) for currency in currencies], np.uint32)[codes]
    if stream.size:
        rows["size"] = to_array(deltas["charge" if stream.size == stream.money else stream.size], missing=0).clip(
            0, 1e9
        )
    matches = Matcher(deltas)
    for field, new in ("habits", False), ("habits_if_new", True):
        rows[field] = as_bits(matches(habit.where) & (habit.new == new) for habit in stream.habits)

    usage = to_matrix(deltas["usage"], np.float32, len(stream.metrics))
    marks = to_matrix(deltas["marks"], np.uint16, len(stream.memories))
    tables = metric_table(stream), memory_table(stream), component_table(stream)
    policy = float(stream.repeat_weight), stream.campaigns.hits_open_cases
    return Features(*_advance(profiles, *tables, *policy, rows, crowd, usage, marks))


@kernel
def _advance(
    profiles: np.ndarray,
    metrics: np.ndarray,
    memories: np.ndarray,
    components: np.ndarray,
    repeat_weight: float,
    misses_are_strangers: bool,
    deltas: np.ndarray,
    crowds: np.ndarray,
    usage: np.ndarray,
    marks: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    values = np.zeros((len(deltas), len(WINDOWS), len(metrics)), np.float32)
    baselines = np.zeros_like(values)
    contexts = np.zeros(len(deltas), CONTEXT)
    counts, sums = np.zeros(MOST_METRICS, np.float32), np.zeros(MOST_METRICS, np.float32)
    added = np.zeros(MOST_METRICS, np.bool_)
    standings, places = np.zeros(len(memories), np.int64), np.zeros(len(memories), np.int64)
    for row in range(len(deltas)):
        delta, crowd, context = deltas[row], crowds[row], contexts[row]
        profile = profiles[delta.profile]
        prefetch(profiles, deltas[min(row + 1, len(deltas) - 1)].profile, 1)
        for index in range(MOST_COMPONENTS):
            context.cells[index] = NO_CELL
        context.late, context.clock = delta.known < profile.known - TOO_LATE, delta.until
        if context.late or delta.ignored:
            continue
        context.idle_days = max(delta.start - profile.clock, 0) / DAY if profile.clock != NEVER else 0
        _move_clock(profile, metrics, delta)

        for index in range(len(memories)):
            standings[index] = ABSENT
            if marks[row, index]:
                memory = memories[index]
                standings[index], places[index] = recall(profile, memory.start, memory.end, marks[row, index])
                if (
                    memory.infrastructure
                    and standings[index] == NEW
                    and was_new_today(profile, index, marks[row, index])
                ):
                    standings[index] = UNFAMILIAR
                context.vouched |= memory.vouches and profile.remembered[places[index]] & ESTABLISHED > 0
        if delta.contact and not marks[row, 0]:
            context.vouched |= is_established(profile, memories[0].start, memories[0].end, delta.contact)
        heft = LEAST_HEFT * delta.fresh
        for index in range(len(metrics)):
            metric = metrics[index]
            amount = _amount(profile, metric, index, delta, usage[row, index], standings[max(metric.memory, 0)])
            counts[index], sums[index] = (0.0, amount) if metric.accrues else (amount, 0.0)
            added[index] = amount > 0
            if metric.is_money and amount > 0 and delta.typical_charge:
                heft += amount / delta.typical_charge
        profile.lately, profile.lately_vouched = profile.lately + heft, profile.lately_vouched + heft * context.vouched
        add_usage(profile, counts, delta.start, delta.start)
        add_usage(profile, sums, delta.since, delta.until)

        if delta.fresh:
            if profile.evidence[PACES - 1] < RUN_EVIDENCE:
                profile.run_began = delta.start
            trust = judge(profile, components, memories, standings, delta, crowd, repeat_weight, context)
            # Whoever failed to sign in may not have been the account's owner.
            is_stranger = misses_are_strangers and crowd.miss
            trust *= context.vouched or delta.legit or not is_stranger
            learn(profile, components, standings, places, delta, context, trust, not is_stranger)
            profile.overlap += crowd.reputation * (standings[0] in (FIRST, NEW) and not delta.legit)
        if delta.legit:
            accept_slot(profile)
        _read_windows(profile, delta.legit, row, sums, values, baselines)
        _describe(profile, delta, crowd, context)
        _compare_with_record(profile, metrics, added, delta.legit, context)
        context.usual_contact = standings[0] == USUAL
        context.trusted = _is_trusted(profile, metrics, memories, standings, row, values)
    return values, baselines, contexts


@kernel_step
def _move_clock(profile: Profile, metrics: np.ndarray, delta: Profile) -> None:
    profile.known = max(profile.known, delta.known)
    if delta.until <= profile.clock:
        return
    if profile.clock != NEVER:
        if delta.until // DAY > profile.clock // DAY:
            trust = close_day(profile, metrics, delta.until)
            settle_values(profile, trust > ORDINARY_DAY and profile.evidence[PACES - 1] < ORDINARY_EVIDENCE)
            age_signature(profile, delta.until, delta.key)
            if profile.typical_charge and delta.typical_charge and delta.currency == profile.currency:
                profile.typical_charge *= (delta.typical_charge / profile.typical_charge) ** (trust / 2)
        fade_evidence(profile, delta.until)
        fade = np.exp((profile.clock - delta.until) / LATELY)
        profile.lately, profile.lately_vouched = profile.lately * fade, profile.lately_vouched * fade
        if profile.overlap:
            profile.overlap *= np.exp((profile.clock - delta.until) / OVERLAP_FADES_IN)
    move_windows(profile, delta.until)
    profile.clock = delta.until


@kernel_step
def _amount(profile: Profile, metric: Profile, index: int, delta: Profile, amount: float, standing: int) -> float:
    if metric.memory >= 0:
        return 1.0 if standing in (FIRST, NEW) else 0.0
    if metric.overlaps and amount:
        return max(amount, 0) * overlap_with_last(profile, delta.since, delta.until)
    if metric.is_money and amount:
        if not _accepts_money(profile, index, delta.currency):
            return 0.0
        if not (profile.typical_charge and profile.history_days):
            profile.typical_charge = delta.typical_charge
    return amount


@kernel_step
def _accepts_money(profile: Profile, metric: int, currency: int) -> bool:
    """Money adds up in one currency only. An account changes to another after a week without spending."""
    if currency and profile.currency and currency != profile.currency:
        for bucket in range(len(profile.buckets)):
            if profile.buckets[bucket, metric] > 0:
                return False
        profile.typical_charge = profile.record[metric] = 0
        for window in range(len(WINDOWS)):
            profile.baseline[window, metric] = profile.high_today[window, metric] = 0
    profile.currency = currency or profile.currency
    return True


@kernel_step
def _read_windows(
    profile: Profile, legit: bool, row: int, sums: np.ndarray, values: np.ndarray, baselines: np.ndarray
) -> None:
    shares = usual_shares(profile)
    for window in range(len(WINDOWS)):
        sum_window(profile, window, sums)
        for index in range(values.shape[2]):
            value = values[row, window, index] = sums[index]
            profile.high_today[window, index] = max(profile.high_today[window, index], value)
            if legit:
                profile.baseline[window, index] = max(profile.baseline[window, index], value)
            baselines[row, window, index] = baseline_of(profile, window, index) * (1.0 if legit else shares[window])


@kernel_step
def _describe(profile: Profile, delta: Profile, crowd: Profile, context: Profile) -> None:
    context.missed_hour = delta.until < window_start(HOUR_WINDOW, profile.clock)
    context.clock, context.history_days, context.events = profile.clock, profile.history_days, profile.events
    context.typical_charge, context.currency = profile.typical_charge, profile.currency
    context.movement, context.overlap = crowd.movement, profile.overlap
    context.run_began, context.first_days = profile.run_began, min(profile.history_days, LEARNING_DAYS)
    context.vouched_share = profile.lately_vouched / profile.lately if profile.lately else 0
    is_past = profile.history_days >= FIRST_MONTH
    context.growth = (profile.busiest_day + 1) / (profile.first_month_day + 1) if is_past else 1.0
    for pace in range(PACES):
        context.evidence[pace] = profile.evidence[pace]
    for index in range(MOST_HABITS):
        context.habits[index] = profile.habits[index] / WHOLE_HABIT


@kernel_step
def _compare_with_record(
    profile: Profile, metrics: np.ndarray, added: np.ndarray, legit: bool, context: Profile
) -> None:
    if legit:
        profile.streak = 0
        for metric in range(len(metrics)):
            profile.record[metric] = max(profile.record[metric], today_of(profile, metric))
    context.past_record, metric = furthest_past_record(profile, metrics, added, context.movement)
    profile.past_record = 0 if legit else max(profile.past_record, context.past_record)
    context.streak, context.record_metric = profile.streak, metric
    context.today, context.record = today_of(profile, metric), profile.record[metric]


@kernel_step
def _is_trusted(
    profile: Profile, metrics: np.ndarray, memories: np.ndarray, standings: np.ndarray, row: int, values: np.ndarray
) -> bool:
    """A long record of high volume, nothing new in its infrastructure, and still within its own peak."""
    if profile.history_days < TRUST_DAYS or profile.busiest_day < TRUST_DAILY_EVENTS:
        return False
    reassured = False  # A field that the source lacks is no reassurance.
    for index in range(len(memories)):
        if memories[index].infrastructure and standings[index] != ABSENT:
            if standings[index] != USUAL:
                return False
            reassured = True
    for index in range(len(metrics)):
        today = values[row, DAY_WINDOW, index]
        if not metrics[index].overlaps and today > (0 if metrics[index].is_infrastructure else profile.record[index]):
            return False
    return reassured
