import json
from typing import Any

from django import template
from django.urls import reverse
from django.utils.text import capfirst

from fraudui.cases.activity.figures import LAYOUT, plain
from fraudui.tuning.differences import effect_of
from scoring.clock import to_datetime
from scoring.detectors import DETECTORS
from scoring.rules import Clause, Rule, numeric_fields
from scoring.streams import Stream
from scoring.version import rule_from_json
from scoring.words import number_in_words

register = template.Library()
register.filter("from_micros", to_datetime)
register.filter("amount", number_in_words)
register.filter("effect", effect_of)

MOST_ITEMS = 20


@register.filter
def in_words(rule: Rule | dict[str, Any], stream: Stream) -> str:
    return (rule if isinstance(rule, Rule) else rule_from_json(rule)).in_words(stream)


@register.filter
def feature_words(name: str, stream: Stream) -> str:
    return numeric_fields(stream).get(name, name)


@register.filter
def detector_words(name: str) -> str:
    return DETECTORS[name].label


@register.simple_tag(takes_context=True)
def same_page_for(context: template.Context, stream: str, otherwise: str) -> str:
    """The page of one thing has no twin in another stream."""
    match = context["request"].resolver_match
    has_twin = set(match.kwargs) == {"stream"} and match.url_name != "index" and context["request"].method != "POST"
    return reverse(match.view_name if has_twin else otherwise, args=[stream])


@register.filter
def items_figure(items: list[dict[str, Any]], stream: Stream) -> str:
    shown = items[:MOST_ITEMS][::-1]
    names = [capfirst(plain(Clause(**item["clause"]).in_words(stream))) for item in shown]
    data = [
        {"type": "bar", "orientation": "h", "name": name, "y": names, "x": [item[key] for item in shown]}
        | {"marker": {"color": colour}, "hovertemplate": "%{x:.0%}"}
        for name, key, colour in (("The rest", "in_the_rest", "--mark"), ("Fraud", "in_fraud", "--accent"))
    ]
    layout = {
        "height": 70 + 28 * len(shown),
        "margin": {"l": 12, "r": 20, "t": 30, "b": 30},
        "hovermode": "y unified",
        "xaxis": {"tickformat": ".0%", "range": [0, 1], "gridcolor": "--line", "fixedrange": True},
        "yaxis": {"automargin": True, "fixedrange": True, "ticksuffix": "  ", "type": "category"},
    }
    return json.dumps({"data": data, "layout": LAYOUT | layout})
