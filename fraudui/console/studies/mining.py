"""Association rules that end in fraud."""

from dataclasses import asdict
from typing import Any

from fraudui.console.models import Run
from fraudui.console.runs import report
from fraudui.console.studies.past import LEARNED_FROM, Past
from scoring.learn.mining import mine


def study(run: Run) -> dict[str, Any]:
    past = Past(run)
    sample = past.sample(past.clock - LEARNED_FROM)
    report(run, "Mining", 0.5)
    return asdict(mine(sample.history, past.live, run.given["against"])) | {"share": sample.draw.share}
