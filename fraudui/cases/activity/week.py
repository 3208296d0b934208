"""The figure of the usual week under this week, hour by hour."""

import math
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from fraudui.cases.activity.figures import LAYOUT, Figure
from fraudui.cases.activity.scope import Scope
from fraudui.cases.activity.usage import STEPS, usage
from scoring.streams import Metric

WEEK = timedelta(days=7)
USUAL_WEEKS = 4
DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
EVERY_EVENT = Metric("events", "Events", "", (0, 0, 0))

Slot = tuple[int, int]
"""The weekday, from 0 for Monday, and the hour."""


@dataclass(frozen=True)
class Week:
    usual: dict[Slot, float]
    """The mean of the weeks before."""
    current: dict[Slot, float]
    weeks: int


def week(scope: Scope) -> Week:
    """This week is the 168 hours that end with the period."""
    last_hour = timezone.make_naive(scope.end).replace(minute=0, second=0, microsecond=0)
    begins = last_hour + timedelta(hours=1) - WEEK
    since = timezone.make_aware(begins - USUAL_WEEKS * WEEK)
    hours = usage(scope, EVERY_EVENT, "", STEPS["hour"], since, scope.end)
    before = [(hour, count) for hour, count in hours if hour < begins]
    weeks = math.ceil((begins - before[0][0]) / WEEK) if before else 0
    usual = {slot: count / weeks for slot, count in _by_slot(before).items()}
    return Week(usual, _by_slot(hours[len(before) :]), weeks)


def week_figure(drawn: Week, noun: str) -> Figure:
    most, usual_most = max([*drawn.current.values(), *drawn.usual.values()]), max(drawn.usual.values(), default=1)
    shade: dict[str, Any] = {"color": "--mark", "line": {"width": 0}}
    shade["opacity"] = [0.2 + 0.6 * count / usual_most for count in drawn.usual.values()]
    dots = {"color": "--accent", "opacity": 1, "line": {"width": 0}}
    dots["size"] = [4 + 10 * math.sqrt(count / most) for count in drawn.current.values()]
    # Bars, so that each fills its hour at any width.
    cells = {"type": "bar", "orientation": "h", "width": 0.9, "x": [0.9] * len(drawn.usual)}
    cells["base"] = [hour - 0.45 for _, hour in drawn.usual]
    axis = {"fixedrange": True, "showgrid": False, "zeroline": False, "automargin": True}
    hours = range(0, 24, 6)
    return {
        "data": [
            _layer("Usual week", drawn.usual, shade, drawn, noun) | cells,
            _layer("This week", drawn.current, dots, drawn, noun) | {"mode": "markers"},
        ],
        "layout": {
            **LAYOUT,
            "height": 182,
            "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
            "hovermode": "closest",
            "barmode": "overlay",
            "legend": {**LAYOUT["legend"], "itemsizing": "constant"},
            "xaxis": {
                **axis,
                "range": [-0.7, 23.7],
                "tickvals": [*hours],
                "ticktext": [f"{hour:02}:00" for hour in hours],
            },
            "yaxis": {**axis, "range": [6.6, -0.6], "tickvals": [*range(7)], "ticktext": DAYS},
        },
    }


def _by_slot(hours: list[tuple[datetime, float]]) -> dict[Slot, float]:
    totals: dict[Slot, float] = defaultdict(float)
    for hour, count in hours:
        totals[hour.weekday(), hour.hour] += count
    return dict(totals)


def _layer(name: str, slots: dict[Slot, float], marker: dict[str, Any], drawn: Week, noun: str) -> dict[str, Any]:
    return {
        "name": name,
        "x": [hour for _, hour in slots],
        "y": [day for day, _ in slots],
        "marker": marker,
        "hoverinfo": "text",
        "hovertext": [
            f"{DAYS[day]} {hour:02}:00<br>{noun.capitalize()}s: {drawn.current.get((day, hour), 0):,.0f} this week,"
            f" usually {drawn.usual.get((day, hour), 0):,.1f}"
            for day, hour in slots
        ],
    }
