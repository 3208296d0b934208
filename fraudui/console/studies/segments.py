"""Who falls in the draft's segments, and which segments their usage suggests."""

from dataclasses import asdict
from typing import Any

import numpy as np

from fraudui.console.models import Run
from fraudui.console.runs import report
from fraudui.console.studies.past import WARM_UP, Past
from fraudui.tuning.choices import Choices
from scoring.columns import to_array
from scoring.configuration import Configuration
from scoring.detectors import Batch
from scoring.learn.segments import latest_of, suggest_segments

EXAMPLES = 5
MOST_SHOWN = 100


def study(run: Run) -> dict[str, Any]:
    past, settings = Past(run), Choices.from_json(run.given["choices"]).settings
    sample = past.sample(past.clock - WARM_UP)
    report(run, "Sorting the accounts", 0.6)
    accounts = latest_of(sample.history)
    accounts = accounts.take(np.flatnonzero(sample.draw.is_drawn(to_array(accounts.deltas["account_key"]))))
    keys, daily = to_array(accounts.deltas["account_key"]), accounts.context["daily_events"]

    def members(own: np.ndarray) -> dict[str, Any]:
        return {
            "accounts": round(own.sum() / sample.draw.share),
            "share": float(own.mean()),
            "daily": float(np.median(daily[own])) if own.any() else None,
            "examples": np.sort(keys[own])[:EXAMPLES].tolist(),
        }

    codes, names = Batch(accounts, Configuration(settings)).segments
    largest = [names[code] for code in np.argsort(-np.bincount(codes), kind="stable")[:MOST_SHOWN]]
    shown = dict.fromkeys([*(rule.name for rule in settings.segments), *largest])
    return {
        "share": sample.draw.share,
        "segments": [
            {"name": name, **members(codes == (names.index(name) if name in names else -1))} for name in shown
        ],
        "suggested": [{"rule": asdict(rule), **members(rule.holds(accounts))} for rule in suggest_segments(accounts)],
    }
