"""Weights fitted to the earlier labels, and tested on the later ones."""

from dataclasses import replace
from typing import Any

from fraudui.console.models import Run
from fraudui.console.runs import report
from fraudui.console.studies.past import LEARNED_FROM, Past, standing_of
from fraudui.tuning.choices import Choices
from fraudui.tuning.differences import differences
from scoring.learn.comparison import earlier_part, later_part
from scoring.learn.weights import days_of, fit_weights

SUGGESTED, PRESENT = "Suggested", "As they are"


def study(run: Run) -> dict[str, Any]:
    past, present = Past(run), Choices.from_json(run.given["choices"])
    history, configuration = past.sample(past.clock - LEARNED_FROM).history, past.configuration(present)
    report(run, "Fitting the weights", 0.4)
    split = later_part(history)
    days = days_of(earlier_part(history, split), configuration)
    weights = fit_weights(past.stream, days, present.settings.weights)
    fitted = replace(present, settings=replace(present.settings, weights=weights))
    test = past.contest(history, split, {SUGGESTED: past.configuration(fitted), PRESENT: configuration})
    return {
        "weights": weights,
        "changes": differences(past.stream, present, fitted),
        "incidents": int(days.is_fraud.sum()),
        "test": test | {"sides": list(test["sides"].items())},
        "standing": standing_of(test["sides"][SUGGESTED], test["sides"][PRESENT], test["incidents"]),
    }
