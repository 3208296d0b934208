"""Turns risks past the cut into cases: one open case an account, which grows as evidence arrives."""

from collections import defaultdict
from datetime import timedelta

import numpy as np
from django.db.models import Max
from django.utils import timezone

from fraudui.cases.models import Case, Evidence, HistoryEntry, Verdict
from fraudui.store.models import ShardBatch
from scoring.clock import DAY, to_datetime, to_micros
from scoring.columns import to_array
from scoring.engine import Scored

TIME_TO_DECIDE = timedelta(hours=24)
EPISODE_GAP = 2 * DAY
QUIET_AFTER_VERDICT = DAY
CLEARLY_WORSE = 1.5


def update_cases(scored: Scored, rows: np.ndarray, batch: ShardBatch) -> None:
    if not len(rows):
        return
    keys = to_array(scored.deltas["account_key"])[rows]
    order = np.argsort(keys, kind="stable")
    accounts, starts = np.unique(keys[order], return_index=True)
    known = Case.objects.filter(account_key__in=accounts.tolist())
    # Locked first: a verdict given meanwhile then shows among the closed cases.
    open_cases = {case.account_key: case for case in known.filter(state=Case.State.OPEN).select_for_update()}
    closed = defaultdict(list)
    for case in known.filter(state=Case.State.CLOSED).annotate(label_position=Max("labels__position")):
        closed[case.account_key].append((case, case.label_position or 0))

    for account, own in zip(accounts.tolist(), np.split(rows[order], starts[1:]), strict=True):
        for decided, label_position in closed[account]:
            own = own[~_is_settled(scored, own, decided, label_position <= batch.position)]
        if len(own):
            _grow(open_cases.get(account) or _open(scored, int(own[0]), batch), scored, own, batch)


def _is_settled(scored: Scored, rows: np.ndarray, case: Case, profile_knows: bool) -> np.ndarray:
    """The rows that only repeat what an analyst has decided."""
    # Once confirmed fraud has left the profile, whatever still scores is new abuse.
    quiet = 0 if case.verdict == Verdict.FRAUD and profile_knows else QUIET_AFTER_VERDICT
    time = scored.time[rows]
    covered = np.any([(time >= start) & (time <= end + quiet) for start, end in case.episodes], axis=0)
    return covered & (scored.score[rows] < case.score * CLEARLY_WORSE)


def _open(scored: Scored, row: int, batch: ShardBatch) -> Case:
    (delta,) = scored.deltas.slice(row, 1).to_pylist()
    time = to_datetime(scored.time[row])
    case = Case.objects.create(
        stream=batch.stream,
        account_key=delta["account_key"],
        **{name: delta[name] or "" for name in ("namespace", "account", "customer", "segment")},
        risk=0,
        score=0,
        opened=time,
        start=time,
        end=time,
        episodes=[],
        due=None if batch.backfill else timezone.now() + TIME_TO_DECIDE,
    )
    HistoryEntry.objects.create(case=case, kind=HistoryEntry.Kind.OPENED)
    _add_evidence(case, scored, row, batch)
    return case


def _grow(case: Case, scored: Scored, rows: np.ndarray, batch: ShardBatch) -> None:
    peak = int(rows[np.argmax(scored.risk[rows])])
    inside_peak_episode = to_micros(case.end)
    if scored.risk[peak] > case.risk:
        _add_evidence(case, scored, peak, batch)
        inside_peak_episode = int(scored.time[peak])
    for run in np.split(rows, np.flatnonzero(np.diff(scored.time[rows]) > EPISODE_GAP) + 1):
        first, last = int(scored.time[run[0]]), int(scored.time[run[-1]])
        continues = any(start <= first <= end + EPISODE_GAP for start, end in case.episodes)
        case.episodes = _joined([*case.episodes, [first if continues else scored.explain(int(run[0])).began, last]])
    start, end = next(episode for episode in case.episodes if episode[1] >= inside_peak_episode)
    case.start, case.end = to_datetime(start), to_datetime(end)
    case.save()


def _add_evidence(case: Case, scored: Scored, row: int, batch: ShardBatch) -> None:
    breakdown = scored.explain(row)
    case.risk, case.score, case.reason = float(scored.risk[row]), float(scored.score[row]), breakdown.reasons()[0]
    case.detector = breakdown.leading_detector
    Evidence.objects.create(
        case=case,
        version_id=batch.version_id,
        time=to_datetime(breakdown.time),
        risk=case.risk,
        breakdown=breakdown.to_json(),
    )


def _joined(episodes: list[list[int]]) -> list[list[int]]:
    joined: list[list[int]] = []
    for start, end in sorted(episodes):
        if joined and start <= joined[-1][1] + EPISODE_GAP:
            joined[-1][1] = max(joined[-1][1], end)
        else:
            joined.append([start, end])
    return joined
