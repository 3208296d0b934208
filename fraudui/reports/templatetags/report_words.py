import json

from django import template

from fraudui.cases.activity.figures import LAYOUT
from fraudui.reports.measures.queue import Day
from scoring.words import duration_in_words

register = template.Library()

NONE = "—"
DAY_SECONDS = 86_400


@register.filter
def percent(share: float | None) -> str:
    if share is None:
        return NONE
    return f"{share:.0%}" if share >= 0.1 else f"{share * 100:.2g}%"


@register.filter
def span(seconds: float | None) -> str:
    if seconds is None:
        return NONE
    return f"{seconds / DAY_SECONDS:,.0f} days" if seconds >= 3 * DAY_SECONDS else duration_in_words(seconds)


@register.filter
def queue_figure(days: list[Day]) -> str:
    x = [day["day"].isoformat() for day in days]
    opened, decided = [day["opened"] for day in days], [day["decided"] for day in days]
    sizes = [day["open_at_end"] for day in days]
    data = [
        {"type": "bar", "name": "Opened", "x": x, "y": opened, "marker": {"color": "--accent"}},
        {"type": "bar", "name": "Decided", "x": x, "y": decided, "marker": {"color": "--mark"}},
        {
            "mode": "lines",
            "name": "Open at the day's end",
            "x": x,
            "y": sizes,
            "line": {"color": "--text", "width": 1.5},
        },
    ]
    layout = {
        "height": 280,
        "margin": {"l": 48, "r": 12, "t": 30, "b": 30},
        "hovermode": "x unified",
        "xaxis": {"type": "date", "tickformat": "%-d %b", "showgrid": False, "fixedrange": True},
        "yaxis": {"gridcolor": "--line", "zerolinecolor": "--line-strong", "rangemode": "tozero", "fixedrange": True},
    }
    return json.dumps({"data": data, "layout": LAYOUT | layout})
