"""A draft beside the live version, on the latest stored events."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from fraudui.console.models import Run
from fraudui.console.runs import report
from fraudui.console.studies.past import WARM_UP, Past
from fraudui.tuning.choices import Choices
from fraudui.tuning.differences import differences
from scoring.clock import DAY, FOREVER, to_datetime, to_micros
from scoring.columns import to_array, with_columns
from scoring.learn.comparison import FRAUD, LEGIT, UNJUDGED, compare, days_covered, replay

MOST_LISTED = 200
SIDES = ("live", "draft")


def study(run: Run) -> dict[str, Any]:
    past = Past(run)
    return side_by_side(past, to_micros(past.clock) - run.given["days"] * DAY)


def side_by_side(past: Past, since: int, ranked_at: int = FOREVER) -> dict[str, Any]:
    choices, sample = Choices.from_json(past.run.given["choices"]), past.sample(to_datetime(since) - WARM_UP)
    history, sides = sample.history, [past.live, past.configuration(choices, ranked_at)]
    live, draft = replay(history, sides, since, lambda done: report(past.run, "Scoring them twice", 0.4 + 0.6 * done))
    found, days = compare(live, draft, history.labels), days_covered(live)

    cases, incidents = (
        with_columns(rows, stands_for=sample.draw.stands_for(to_array(rows["account_key"])))
        for rows in (found.cases, found.incidents)
    )
    in_all = [_count(cases.filter(cases[side])) + count for side, count in zip(SIDES, found.campaigns, strict=True)]
    return {
        "version": past.version.pk if past.version else None,
        "changes": differences(past.stream, Choices.of(past.version) if past.version else Choices(), choices),
        "since": max(since, int(history.known[0])),
        "until": to_micros(past.clock),
        "share": sample.draw.share,
        "incidents": _count(incidents),
        "cases_a_day": dict(zip(SIDES, (count / days for count in in_all), strict=True)),
        FRAUD: _shift(incidents),
        **{name: _shift(cases.filter(pc.field("judgement") == name)) for name in (LEGIT, UNJUDGED)},
    }


def _shift(rows: pa.Table) -> dict[str, Any]:
    shift: dict[str, Any] = {side: _count(rows.filter(rows[side])) for side in SIDES}
    for name, has, lacks in ("gained", "draft", "live"), ("lost", "live", "draft"):
        moved = rows.filter(pc.and_not(rows[has], rows[lacks])).sort_by([(f"{has}_risk", "descending")])
        listed = moved[:MOST_LISTED].select(["account_key", "start", "end", "live_risk", "draft_risk"])
        listed = with_columns(listed, start=to_array(listed["start"]), end=to_array(listed["end"]))
        shift[name] = {"count": _count(moved), "rows": listed.to_pylist()}
    return shift


def _count(rows: pa.Table) -> int:
    return round(float(to_array(rows["stands_for"]).sum()))
