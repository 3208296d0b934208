"""A what-if over the events that have come since the shadow began, with the ranks that it would have had then."""

from typing import Any

from fraudui.console.models import Run
from fraudui.console.studies.past import Past
from fraudui.console.studies.what_if import side_by_side
from scoring.clock import DAY, to_micros
from scoring.learn.shortfall import Shortfall

LONGEST = 60 * DAY


def study(run: Run) -> dict[str, Any]:
    past, began = Past(run), run.given["since"]
    if to_micros(past.clock) <= began:
        raise Shortfall(f"No {run.stream} have come since the shadow began.")
    return side_by_side(past, max(began + 1, to_micros(past.clock) - LONGEST), began)
