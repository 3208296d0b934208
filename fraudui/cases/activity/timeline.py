"""The figure of a metric over time, against its baseline. Plotly has no zones, so its times are the local clock's."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from fraudui.cases.activity.figures import LAYOUT, Figure, plain
from fraudui.cases.activity.scope import suspicious_periods
from fraudui.cases.activity.usage import STEPS, Step, usage
from fraudui.cases.explanation import amount_in_detail
from fraudui.cases.models import Case
from scoring.breakdown import WINDOW_PHRASES, Breakdown, Term
from scoring.clock import to_datetime
from scoring.streams import STREAMS, Metric

# Of a longer period, only this many steps either side of the peak are drawn.
MOST_STEPS = 200


@dataclass(frozen=True)
class Timeline:
    metric: Metric
    step: Step
    figure: Figure | None
    """None where there is nothing to draw."""


def timeline(case: Case, breakdown: Breakdown, metric_name: str = "", step_name: str = "") -> Timeline:
    """Unless told otherwise, draws the metric that adds most to the score."""
    metrics = {metric.name: metric for metric in STREAMS[case.stream].metrics}
    strongest = max(breakdown.terms, key=lambda term: (term.metric in metrics, term.contribution))
    metric = metrics.get(metric_name) or metrics[strongest.metric]
    step = STEPS.get(step_name) or STEPS.get(strongest.window) or STEPS["day"]

    peak = to_datetime(breakdown.time)
    start = _floor(max(case.start, peak - MOST_STEPS * step.length) - step.before, step)
    end = _floor(min(case.end, peak + MOST_STEPS * step.length) + step.after, step) + step.length
    last = end - timedelta(microseconds=1)
    totals = usage(case, metric, breakdown.currency, step, timezone.make_aware(start), timezone.make_aware(last))
    term = next((term for term in breakdown.terms if (term.metric, term.window) == (metric.name, step.name)), None)
    if not totals or term is None:
        return Timeline(metric, step, None)

    periods = [(_floor(since, step), _floor(until, step) + step.length) for since, until in suspicious_periods(case)]
    drawing = _Drawing(breakdown, term, step, totals[0][0], end)
    return Timeline(metric, step, drawing.figure(totals, periods))


@dataclass(frozen=True)
class _Drawing:
    breakdown: Breakdown
    term: Term
    step: Step
    first: datetime
    end: datetime

    def figure(self, totals: list[tuple[datetime, float]], periods: list[tuple[datetime, datetime]]) -> Figure:
        suspicious = [total for total in totals if any(start <= total[0] < end for start, end in periods)]
        ordinary = [total for total in totals if total not in suspicious]
        start = min(self.first, self.end - self.step.before / 2)
        return {
            "data": [
                self._bars("Other activity", ordinary, "--mark"),
                self._bars("Suspicious period (shaded)", suspicious, "--accent"),
                *self._levels(start),
            ],
            "layout": {
                **LAYOUT,
                "height": 230,
                "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
                "barmode": "overlay",
                "hovermode": "x",
                "shapes": [_shade(*period) for period in periods if period[1] > start and period[0] < self.end],
                "xaxis": {
                    "type": "date",
                    "range": [_text(start), _text(self.end)],
                    "tickformatstops": [
                        {"dtickrange": [None, 86_399_999], "value": "%H:%M\n%-d %b %Y"},
                        {"dtickrange": [86_400_000, None], "value": "%-d %b\n%Y"},
                    ],
                    "hoverformat": "%a %-d %b %Y" if self.step.name == "day" else "%a %-d %b %Y, %H:00",
                    "linecolor": "--line-strong",
                    "automargin": True,
                },
                "yaxis": {
                    "title": {"text": self._unit(), "standoff": 6},
                    "rangemode": "tozero",
                    "gridcolor": "--line",
                    "zeroline": False,
                    "fixedrange": True,
                    "automargin": True,
                },
            },
        }

    def _bars(self, name: str, totals: list[tuple[datetime, float]], colour: str) -> dict[str, Any]:
        milliseconds = self.step.length.total_seconds() * 1000
        return {
            "type": "bar",
            "name": name,
            "x": [_text(moment) for moment, _ in totals],
            "y": [self._height(total) for _, total in totals],
            "offset": 0.08 * milliseconds,
            "width": 0.84 * milliseconds,
            "hovertext": [self._words(total) for _, total in totals],
            "hoverinfo": "x+text",
            "marker": {"color": colour},
        }

    def _levels(self, start: datetime) -> list[dict[str, Any]]:
        levels = [("Baseline", self.term.baseline, "dash")] if self.breakdown.history_days else []
        if self.term.floor > self.term.baseline:
            levels.append(("Floor", self.term.floor, "dot"))
        return [
            {
                "mode": "lines",
                "name": f"{name}: {self._words(level)} {WINDOW_PHRASES[self.step.name]}",
                "x": [_text(start), _text(self.end)],
                "y": [self._height(level)] * 2,
                "line": {"color": "--text", "width": 1, "dash": dash},
                "hoverinfo": "skip",
            }
            for name, level, dash in levels
        ]

    def _height(self, value: float) -> float:
        return value / 60 if self.term.unit == "seconds" else value

    def _words(self, value: float) -> str:
        return plain(amount_in_detail(self.breakdown, self.term, value))

    def _unit(self) -> str:
        units = {"seconds": "Minutes", "money": plain(self.breakdown.currency) or "Amount"}
        return units.get(self.term.unit or "", "Count")


def _shade(start: datetime, end: datetime) -> dict[str, Any]:
    across = {"x0": _text(start), "x1": _text(end), "yref": "paper", "y0": 0, "y1": 1}
    return {"type": "rect", **across, "fillcolor": "--accent-soft", "line": {"width": 0}, "layer": "below"}


def _floor(moment: datetime, step: Step) -> datetime:
    local = timezone.make_naive(moment)
    return local - (local - local.replace(hour=0, minute=0, second=0, microsecond=0)) % step.length


def _text(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M}"
