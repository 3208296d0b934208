"""Each report is a function, a template of the same name, a tab and an API route."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from fraudui.reports.measures.analysts import analysts_report
from fraudui.reports.measures.drift import drift_report
from fraudui.reports.measures.hits import hits_report
from fraudui.reports.measures.loss import loss_report
from fraudui.reports.measures.queue import queue_report
from fraudui.reports.measures.speed import speed_report
from fraudui.reports.scope import Scope


@dataclass(frozen=True)
class Report:
    title: str
    measure: Callable[[Scope], Mapping[str, Any]]
    has_period: bool = True


REPORTS = {
    "queue": Report("Queue", queue_report),
    "hits": Report("Hit rate", hits_report),
    "speed": Report("Speed", speed_report),
    "loss": Report("Loss", loss_report),
    "analysts": Report("Analysts", analysts_report),
    "drift": Report("Drift", drift_report, has_period=False),
}
