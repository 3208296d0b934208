"""One case for a link that touches many accounts. Every shard adds to it, so it is kept the same in any order."""

from datetime import datetime, timedelta

import numpy as np
import pyarrow as pa
from django.db.models import Min, Q

from fraudui.cases.models import Case, HistoryEntry, Verdict
from fraudui.pipeline import locks
from fraudui.pipeline.case_states import add_evidence, due_time, mark_withdrawn, reopen
from fraudui.pipeline.run_up import run_up_of
from fraudui.pipeline.summaries import summarise
from fraudui.store import bulk
from fraudui.store.models import Import, ShardBatch
from scoring.clock import to_datetime, to_micros
from scoring.columns import to_array, to_times, with_columns
from scoring.engine import Scored
from scoring.episodes import EPISODE_GAP
from scoring.streams import Stream
from scoring.streams.declaration import Link

GAP = timedelta(microseconds=EPISODE_GAP)
TOUCH = ("key", "time", "account_key", "namespace", "account")


def update_campaigns(scored: Scored, rows: np.ndarray, batch: ShardBatch) -> None:
    """`rows` are those that belong to a campaign."""
    if len(rows):
        locks.wait_for(batch.stream, locks.CAMPAIGNS)
    rows = rows[np.lexsort((scored.time[rows], scored.campaign[rows]))]
    breaks = (np.diff(scored.campaign[rows]) != 0) | (np.diff(scored.time[rows]) > EPISODE_GAP)
    for run in np.split(rows, np.flatnonzero(breaks) + 1) if len(rows) else ():
        _take_in(scored, run, batch)


def withdraw_campaigns(stream: Stream, origin: Import) -> None:
    """Forgets the touches whose events are gone. An undecided campaign with none left is withdrawn."""
    for case in (
        Case.objects.filter(stream=stream.name, state=Case.State.OPEN)
        .exclude(link="")
        .order_by("pk")
        .select_for_update()
    ):
        gone = bulk.execute(
            """DELETE FROM cases_touch touch WHERE case_id = %s AND NOT EXISTS (
                   SELECT FROM store_event WHERE stream = %s AND key = touch.key AND time = touch.time)""",
            [case.pk, stream.name],
        )
        if gone and case.touches.exists():
            summarise(stream, [case])
            case.save()
        elif gone:
            mark_withdrawn(case, origin)


def _take_in(scored: Scored, rows: np.ndarray, batch: ShardBatch) -> None:
    key, (first, last) = int(scored.campaign[rows[0]]), (to_datetime(time) for time in scored.time[rows[[0, -1]]])
    same = Q(state=Case.State.OPEN) | Q(state=Case.State.CLOSED, start__lte=last + GAP, end__gte=first - GAP)
    same |= Q(state=Case.State.CLOSED, start__lte=last, quiet_until__gte=last)
    found = Case.objects.filter(same, account_key=key).order_by("-state", "-pk").select_for_update().first()
    case = found or Case(stream=batch.stream, account_key=key, opened=first, start=first, end=last, risk=0, score=0)
    goes_on = case.verdict == Verdict.FRAUD and _hits_again(case, scored, rows)
    if goes_on:
        reopen(case, first)
    if not found or goes_on:
        case.due = due_time(batch)
    if not found:
        case.episodes = []
        case.save()

    touches = with_columns(scored.deltas.take(rows), hit=scored.hit[rows], scored_as_hit=scored.hit[rows])
    _add_touches(case, with_columns(touches, time=to_times(to_array(touches["start"]))))
    if first <= case.opened:
        _begin_at(case, scored, rows[scored.time[rows] == scored.time[rows[0]]])
    case.start = min(case.opened, case.touches.aggregate(start=Min("time"))["start"])
    case.end = max(case.end, last)
    case.episodes = [[to_micros(case.start), to_micros(case.end)]]
    _keep_evidence(case, scored, rows, batch)
    summarise(scored.stream, [case])
    case.save()
    if not found or goes_on:
        HistoryEntry.objects.create(case=case, kind=HistoryEntry.Kind.REOPENED if found else HistoryEntry.Kind.OPENED)


def _hits_again(case: Case, scored: Scored, rows: np.ndarray) -> bool:
    """Not judged by the case's end, which another shard may have moved past these hits."""
    decided = HistoryEntry.objects.filter(case=case, kind=HistoryEntry.Kind.DECIDED).latest("id").details["end"]
    hits = rows[scored.hit[rows] & (scored.time[rows] > to_micros(datetime.fromisoformat(decided)))]
    keys = set(to_array(scored.deltas["key"])[hits].tolist())
    return bool(keys) and bool(keys - set(case.touches.filter(key__in=keys, hit=True).values_list("key", flat=True)))


def _begin_at(case: Case, scored: Scored, rows: np.ndarray) -> None:
    """`rows` share one time. A shard that came sooner may have begun the case at a later one."""
    row = min(rows.tolist(), key=lambda row: _name_of(*scored.campaign_link(row)))
    link, value = scored.campaign_link(row)
    beginning, so_far = (to_datetime(scored.time[row]), link.name, value), (case.opened, case.link, case.account)
    if case.link and beginning > so_far:
        return
    if beginning != so_far and case.is_open and not case.reopened_after:
        case.touches.filter(scored_as_hit=None).delete()
        case.touches.filter(scored_as_hit=False).update(hit=False)
        case.contacts.all().delete()
    case.opened, case.link, case.account = beginning
    case.namespace = scored.deltas["namespace"][row].as_py()
    if link.field:
        known = to_datetime(to_array(scored.deltas["known"])[rows].max())
        _add_touches(case, run_up_of(scored.stream, case, link.field, known))


def _name_of(link: Link, value: str) -> tuple[str, str]:
    return link.name, value


def _add_touches(case: Case, touches: pa.Table) -> None:
    touched = touches.group_by(TOUCH).aggregate([("hit", "any"), ("scored_as_hit", "any")])
    touched = touched.rename_columns({"hit_any": "hit", "scored_as_hit_any": "scored_as_hit"})
    update = "hit = old.hit OR excluded.hit, scored_as_hit = greatest(old.scored_as_hit, excluded.scored_as_hit)"
    bulk.upsert("cases_touch", touched, ["case_id", "key", "time"], update, case_id=case.pk)


def _keep_evidence(case: Case, scored: Scored, rows: np.ndarray, batch: ShardBatch) -> None:
    scores = scored.campaign_score(rows)
    strongest = int(rows[np.argmax(scores)])
    is_earlier_equal = (
        scores.max() == case.score and to_datetime(scored.time[strongest]) < case.evidence.latest("id").time
    )
    if case.is_open and (scores.max() > case.score or is_earlier_equal):
        add_evidence(case, scores.max(), scored.explain_campaign(strongest), batch)
