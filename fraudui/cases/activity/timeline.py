"""The figure of a metric over time, against its baseline. Plotly has no zones, so its times are the local clock's."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from fraudui.cases.activity.figures import LAYOUT, Figure, plain
from fraudui.cases.activity.scope import Period, Scope
from fraudui.cases.activity.usage import STEPS, Step, usage
from fraudui.cases.explanation import amount_in_detail
from scoring.breakdown import WINDOW_PHRASES, Term
from scoring.clock import to_datetime
from scoring.streams import Metric

# Of a longer period, only this many steps either side of the peak are drawn.
MOST_STEPS = 200


@dataclass(frozen=True)
class Timeline:
    metric: Metric
    step: Step
    totals: list[tuple[datetime, float]]
    figure: Figure | None
    """None where there is nothing to draw."""


def timeline(scope: Scope, metric_name: str = "", step_name: str = "") -> Timeline:
    """Unless told otherwise, draws the metric that adds most to the score."""
    breakdown = scope.breakdown()
    metrics = metrics_of(scope)
    terms = [term for term in breakdown.terms if term.metric in metrics] if breakdown else []
    strongest = max(terms, key=lambda term: term.contribution, default=None)
    if strongest and strongest.contribution <= 0:
        strongest = None
    metric = metrics.get(metric_name) or metrics[strongest.metric if strongest else "count"]
    step = STEPS.get(step_name) or STEPS["hour" if scope.end - scope.start < timedelta(days=3) else "day"]

    peak = to_datetime(breakdown.time) if breakdown else scope.end
    start = _floor(max(scope.start, peak - MOST_STEPS * step.length) - step.before, step)
    end = _floor(min(scope.end, peak + MOST_STEPS * step.length) + step.after, step) + step.length
    currency = scope.campaign.currency if scope.campaign else breakdown.currency if breakdown else ""
    last = end - timedelta(microseconds=1)
    totals = usage(scope, metric, currency, step, timezone.make_aware(start), timezone.make_aware(last))
    if not totals:
        return Timeline(metric, step, [], None)

    term = next((term for term in terms if (term.metric, term.window) == (metric.name, step.name)), None)
    unit = scope.stream.unit(metric)
    has_history = bool(breakdown and breakdown.history_days)
    drawing = _Drawing(unit.value if unit else None, currency, term, has_history, step, totals[0][0], end)
    periods = [(_floor(since, step), _floor(until, step) + step.length) for since, until in scope.periods]
    return Timeline(metric, step, totals, drawing.figure(totals, periods, scope.period_name))


def metrics_of(scope: Scope) -> dict[str, Metric]:
    # How far calls overlap cannot be added up from them one by one.
    drawn = [metric for metric in scope.stream.metrics if not metric.overlaps]
    if scope.campaign:
        # What is new or outgoing for one account means nothing across many.
        every = Metric("count", scope.stream.name.capitalize(), "", (0, 0, 0))
        return {metric.name: metric for metric in (every, *(each for each in drawn if each.sums))}
    return {metric.name: metric for metric in drawn}


@dataclass(frozen=True)
class _Drawing:
    unit: str | None
    currency: str
    term: Term | None
    has_history: bool
    step: Step
    first: datetime
    end: datetime

    def figure(self, totals: list[tuple[datetime, float]], periods: list[Period], name: str) -> Figure:
        suspicious = [total for total in totals if any(start <= total[0] < end for start, end in periods)]
        ordinary = [total for total in totals if total not in suspicious]
        start = min(self.first, self.end - self.step.before / 2)
        return {
            "data": [
                *([self._bars("Other activity", ordinary, "--mark")] if ordinary else []),
                self._bars(f"{name.capitalize()} (shaded)", suspicious, "--accent"),
                *self._levels(start),
            ],
            "layout": {
                **LAYOUT,
                "height": 200,
                "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
                "barmode": "overlay",
                "hovermode": "x",
                "legend": {**LAYOUT["legend"], "traceorder": "normal"},
                "shapes": [_shade(*period) for period in periods if period[1] > start and period[0] < self.end],
                "xaxis": {
                    "type": "date",
                    "range": [_text(start), _text(self.end)],
                    "tickformatstops": [
                        {"dtickrange": [None, 86_399_999], "value": "%H:%M\n%-d %b"},
                        {"dtickrange": [86_400_000, None], "value": "%-d %b\n%Y"},
                    ],
                    "hoverformat": "%a %-d %b %Y" if self.step.name == "day" else "%a %-d %b %Y, %H:00",
                    "tickangle": 0,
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
        if self.term is None:
            return []
        levels: list[tuple[str, float, dict[str, Any]]] = []
        if self.has_history:
            band = {"fill": "tozeroy", "fillcolor": "--band", "line": {"color": "--muted", "width": 1}}
            levels.append(("Baseline: up to", self.term.baseline, band))
        if self.term.floor > self.term.baseline:
            levels.append(("Floor:", self.term.floor, {"line": {"color": "--muted", "width": 1, "dash": "dot"}}))
        return [
            {
                "mode": "lines",
                "name": f"{name} {self._words(level)} {WINDOW_PHRASES[self.step.name]}",
                "x": [_text(start), _text(self.end)],
                "y": [self._height(level)] * 2,
                "hoverinfo": "skip",
                **look,
            }
            for name, level, look in levels
        ]

    def _height(self, value: float) -> float:
        return value / 60 if self.unit == "seconds" else value

    def _words(self, value: float) -> str:
        return plain(amount_in_detail(value, self.unit, self.currency))

    def _unit(self) -> str:
        units = {"seconds": "Minutes", "money": plain(self.currency) or "Amount"}
        return units.get(self.unit or "", "Count")


def _shade(start: datetime, end: datetime) -> dict[str, Any]:
    across = {"x0": _text(start), "x1": _text(end), "yref": "paper", "y0": 0, "y1": 1}
    return {"type": "rect", **across, "fillcolor": "--accent-soft", "line": {"width": 0}, "layer": "below"}


def _floor(moment: datetime, step: Step) -> datetime:
    local = timezone.make_naive(moment)
    return local - (local - local.replace(hour=0, minute=0, second=0, microsecond=0)) % step.length


def _text(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M}"
