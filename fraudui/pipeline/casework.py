"""Turns risks past the cut into cases: one open case an account, which grows as evidence arrives."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from django.db.models import Q

from fraudui.cases.customers import note_customers
from fraudui.cases.models import Case, HistoryEntry, Verdict
from fraudui.cases.summary import mark_calls_up
from fraudui.pipeline.case_states import add_evidence, due_time, reopen, wake_snoozed
from fraudui.pipeline.summaries import summarise
from fraudui.store import bulk
from fraudui.store.models import ShardBatch
from scoring.breakdown import Breakdown
from scoring.clock import DAY, NEVER, SECOND, to_datetime, to_micros
from scoring.columns import to_array
from scoring.engine import Scored
from scoring.episodes import EPISODE_GAP

ECHO = DAY
"""For this long, what was decided still fills the account's windows."""
REOPENS_WITHIN = 30 * DAY
CLEARLY_WORSE = 2.0
"""Times the decided use of a metric in an hour or a day. A week's would grow with more of the same."""
CLEARLY_RARER = 1.0
"""Added to a score: ten times as rare."""


def update_cases(scored: Scored, rows: np.ndarray, batch: ShardBatch) -> None:
    """`rows` are those past the cut. The others can still end a call, or add to a case's stake."""
    note_customers(batch.stream, scored.deltas)
    keys = to_array(scored.deltas["account_key"])
    open_cases, closed = _locked_cases(keys, keys[rows])
    grown = {}
    for account, own in _grouped(keys, rows):
        for decided in closed[account]:
            own = own[~_is_settled(scored, own, decided, batch)]
        if len(own):
            grown[account] = _take_in(open_cases.get(account), closed[account], scored, own, batch)

    changed = dict(grown)
    starts = to_array(scored.deltas["start"])
    for account, own in _grouped(keys, np.flatnonzero(np.isin(keys, list(open_cases)))):
        if starts[own].min() <= _last_moment(open_cases[account]):
            changed[account] = open_cases[account]
    summarise(scored.stream, list(changed.values()))
    calls_up = {account: case.calls_up_until for account, case in open_cases.items()}
    mark_calls_up(scored.stream, list((open_cases | changed).values()))
    for account, case in (open_cases | changed).items():
        if account in changed or case.calls_up_until != calls_up[account]:
            case.save()


def _locked_cases(seen: np.ndarray, queued: np.ndarray) -> tuple[dict[int, Case], dict[int, list[Case]]]:
    """The open cases of the accounts seen, and the closed ones of those queued. Locks go in order of id everywhere."""
    wanted = Q(state=Case.State.OPEN, account_key__in=_with_open_cases(seen))
    wanted |= Q(state__in=[Case.State.OPEN, Case.State.CLOSED], account_key__in=np.unique(queued).tolist())
    open_cases, closed = {}, defaultdict(list)
    for case in Case.objects.filter(wanted, link="").order_by("pk").select_for_update():
        if case.is_open:
            open_cases[case.account_key] = case
        else:
            closed[case.account_key].append(case)
    return open_cases, closed


def _with_open_cases(accounts: np.ndarray) -> list[int]:
    query = "SELECT account_key FROM cases_case WHERE state = 'open' AND account_key = ANY(%s)"
    return [key for (key,) in bulk.fetch(query, [np.unique(accounts)])]


def _grouped(keys: np.ndarray, rows: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    rows = rows[np.argsort(keys[rows], kind="stable")]
    distinct, starts = np.unique(keys[rows], return_index=True)
    return zip(distinct.tolist(), np.split(rows, starts)[1:], strict=True)


def _is_settled(scored: Scored, rows: np.ndarray, case: Case, batch: ShardBatch) -> np.ndarray:
    """The rows that only repeat what an analyst has decided."""
    time, last = scored.time[rows], _last_moment(case)
    # Once confirmed fraud has left the profile, whatever still scores is new abuse.
    echo = 0 if case.verdict == Verdict.FRAUD and _profile_knows(case, batch) else ECHO
    settled = np.zeros(len(rows), bool)
    for start, end in case.episodes:
        settled |= (time >= start) & (time <= end + echo)
    if case.quiet_until:
        settled |= (time > last) & (time <= to_micros(case.quiet_until))
    settled &= (time <= last) | (scored.score[rows] < case.score + CLEARLY_RARER)
    if len(later := np.flatnonzero(settled & (time > last))):
        decided = Breakdown.from_json(case.evidence.latest("id").breakdown)
        settled[later] = ~scored.has_outgrown(rows[later], decided, CLEARLY_WORSE)
        if case.verdict == Verdict.LEGIT:
            for signal, holds in scored.signals(rows[later]).items():
                settled[later] &= ~holds | (signal in case.signals)
    return settled


def _profile_knows(case: Case, batch: ShardBatch) -> bool:
    return not case.labels.filter(position__gt=batch.position).exists()


def _take_in(case: Case | None, closed: list[Case], scored: Scored, rows: np.ndarray, batch: ShardBatch) -> Case:
    first = int(rows[0])
    if case is None:
        latest = max(closed, key=_last_moment, default=None)
        if latest and latest.verdict == Verdict.FRAUD and _goes_on(latest, int(scored.time[rows].max())):
            rows = rows[scored.time[rows] > _last_moment(latest)]
            case = _reopen(latest, scored, int(rows[0]), batch)
        else:
            case = _open(scored, first, batch)
    elif scored.time[rows].max() > _last_moment(case) or scored.risk[rows].max() > case.risk:
        wake_snoozed(case)
    _grow(case, scored, rows, batch)
    return case


def _goes_on(case: Case, time: int) -> bool:
    return 0 < time - _last_moment(case) <= REOPENS_WITHIN


def _open(scored: Scored, row: int, batch: ShardBatch) -> Case:
    (delta,) = scored.deltas.slice(row, 1).to_pylist()
    names = {name: delta[name] or "" for name in ("namespace", "account", "customer")}
    names["segment"] = scored.batch.segment[row].as_py()
    case = Case(stream=batch.stream, account_key=delta["account_key"], episodes=[], **names)
    case.opened = to_datetime(scored.time[row])
    _begin(case, scored, row, batch, HistoryEntry.Kind.OPENED)
    return case


def _reopen(case: Case, scored: Scored, row: int, batch: ShardBatch) -> Case:
    reopen(case, to_datetime(scored.time[row]))
    _begin(case, scored, row, batch, HistoryEntry.Kind.REOPENED)
    return case


def _begin(case: Case, scored: Scored, row: int, batch: ShardBatch, kind: str) -> None:
    case.start = case.end = to_datetime(scored.time[row])
    case.due = due_time(batch)
    add_evidence(case, scored.score[row], scored.explain(row), batch)
    HistoryEntry.objects.create(case=case, kind=kind)


def _grow(case: Case, scored: Scored, rows: np.ndarray, batch: ShardBatch) -> None:
    peak = int(rows[np.argmax(scored.risk[rows])])
    inside_peak_episode = to_micros(case.end)
    if scored.risk[peak] > case.risk:
        add_evidence(case, scored.score[peak], scored.explain(peak), batch)
        inside_peak_episode = int(scored.time[peak])
    for run in np.split(rows, np.flatnonzero(np.diff(scored.time[rows]) > EPISODE_GAP) + 1):
        first, last = int(scored.time[run[0]]), int(scored.time[run[-1]])
        continues = any(start <= first <= end + EPISODE_GAP for start, end in case.episodes)
        case.episodes = _joined([*case.episodes, [first if continues else scored.explain(int(run[0])).began, last]])
    start, end = next(episode for episode in case.episodes if episode[1] >= inside_peak_episode)
    undecided = to_micros(case.reopened_after) + SECOND if case.reopened_after else NEVER
    case.start, case.end = to_datetime(max(start, undecided) if end >= undecided else start), to_datetime(end)


def _last_moment(case: Case) -> int:
    return max((end for _, end in case.episodes), default=to_micros(case.end))


def _joined(episodes: list[list[int]]) -> list[list[int]]:
    joined: list[list[int]] = []
    for start, end in sorted(episodes):
        if joined and start <= joined[-1][1] + EPISODE_GAP:
            joined[-1][1] = max(joined[-1][1], end)
        else:
            joined.append([start, end])
    return joined
