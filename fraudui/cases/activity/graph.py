"""The figure of an account between its usual contacts and its new ones, with the cases that share them beyond."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import count
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from fraudui.cases.activity.contacts import MOST_A_SIDE, MOST_CASES, Node, View
from fraudui.cases.activity.figures import LAYOUT, Figure, plain
from fraudui.cases.activity.scope import Scope
from fraudui.cases.models import Case
from fraudui.cases.words import clipped

Point = tuple[float, float]

ROW_PIXELS = 25
LONGEST_LABEL = 22
CASE_COLUMN = 2.75
# About the width of a label's character, where the columns are 1 apart.
CHARACTER = 0.055
GAP = "\N{NO-BREAK SPACE}"


@dataclass(frozen=True)
class Link:
    """Where a click on a node leads: an address, and the id of the part that it fills."""

    address: str
    target: str = ""


def link_of(scope: Scope, view: View, node: Node) -> Link:
    """A group opens up. One contact filters the events."""
    if node.members == 1:
        return Link(f"{scope.address}events/?{urlencode({'by': view.by, 'contact': node.name})}", "events")
    side = "new" if node.new else "usual"
    deeper = {"within": node.name} if node.name else {"within": view.within, "skip": view.skip + MOST_A_SIDE}
    return Link(f"{scope.address}graph/?{urlencode({'by': view.by, 'side': side, **deeper})}", "graph")


def name_of(node: Node) -> str:
    if node.name is None:
        return f"{node.members:,} others"
    name = clipped(node.name, LONGEST_LABEL)
    return f"{name}… ({node.members:,})" if node.members > 1 else name


def graph(scope: Scope, view: View, nodes: list[Node]) -> Figure:
    placed = list(zip(nodes, _places(nodes), strict=True))
    busiest = max(node.during for node in nodes) or 1
    usual, new = ("Only targeted", "Hit") if view.by == "account" else ("Usual", "New in the period")
    kinds: dict[tuple[str, str, str], list[tuple[Node, Point]]] = {}
    for node, place in placed:
        if node.known_fraud:
            kind = ("Listed, or in a fraud case", "x", "--danger")
        elif node.new:
            kind = (new, "diamond", "--accent")
        else:
            kind = (
                (usual, "circle", "--muted") if node.during else ("Usual, not in the period", "circle-open", "--muted")
            )
        kinds.setdefault(kind, []).append((node, place))
    cases = list({case.pk: case for node in nodes if node.new for case in node.cases}.values())[:MOST_CASES]
    rows = max(4, len(cases), *(sum(node.new == side for node in nodes) for side in (False, True)))
    case_places = {case: (CASE_COLUMN, row - (len(cases) - 1) / 2) for row, case in enumerate(cases)}
    hidden = {"visible": False, "fixedrange": True}
    return {
        "data": [
            *(_edge(node, place, busiest) for node, place in placed),
            *_related(placed, case_places),
            *(_nodes(scope, view, *kind, members) for kind, members in kinds.items()),
            _centre(scope),
        ],
        "layout": {
            **LAYOUT,
            "height": 56 + ROW_PIXELS * rows,
            "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
            "hovermode": "closest",
            "xaxis": {**hidden, "range": [-2.3, 3.9 if cases else 2.3]},
            "yaxis": {**hidden, "range": [rows / 2 + 0.2, -rows / 2 - 0.2]},
        },
    }


def _label(node: Node) -> str:
    return name_of(node) + (f" · {node.country[:3]}" if node.country else "")


def _places(nodes: list[Node]) -> list[Point]:
    """Columns at -1 and 1 either side of the centre, with rows 1 apart."""
    sizes, rows = Counter(node.new for node in nodes), {False: count(), True: count()}
    return [(1 if node.new else -1, next(rows[node.new]) - (sizes[node.new] - 1) / 2) for node in nodes]


def _line(points: list[Point], colour: str, width: float, dash: str) -> dict[str, Any]:
    xs, ys = zip(*points, strict=True)
    line = {"color": colour, "width": width, "dash": dash, "shape": "spline"}
    return {"mode": "lines", "x": xs, "y": ys, "line": line, "opacity": 0.55, "hoverinfo": "skip", "showlegend": False}


def _edge(node: Node, place: Point, busiest: int) -> dict[str, Any]:
    x, y = place
    colour = "--danger" if node.known_fraud else "--accent" if node.new else "--mark"
    curve = [(0.0, 0.0), (0.25 * x, 0.16 * y), (0.75 * x, 0.84 * y), place]
    return _line(curve, colour, 1 + 4 * math.sqrt(node.during / busiest), "solid" if node.during else "dot")


def _related(placed: list[tuple[Node, Point]], places: dict[Case, Point]) -> list[dict[str, Any]]:
    # A line starts beyond its contact's label. One from the far side would cross everything, so the hover tells.
    traces = [
        _line([(min(1.15 + CHARACTER * len(_label(node)), CASE_COLUMN - 0.2), y), places[case]], "--mark", 1, "solid")
        for node, (_, y) in placed
        for case in node.cases
        if node.new and case in places
    ]
    for name, symbol, colour, is_open in (
        ("Open case", "square-open", "--warning", True),
        ("Fraud case", "square", "--danger", False),
    ):
        if cases := [case for case in places if case.is_open == is_open]:
            traces.append(
                {
                    **_marks(name, [places[case] for case in cases]),
                    "text": [GAP + _case_label(case) for case in cases],
                    "textposition": "middle right",
                    "hovertext": [plain(case.reason) for case in cases],
                    "customdata": [vars(Link(reverse("cases:case", args=[case.pk]))) for case in cases],
                    "marker": {"symbol": symbol, "size": 11, "color": colour, "line": {"width": 2, "color": colour}},
                }
            )
    return traces


def _case_label(case: Case) -> str:
    return f"Campaign {case.pk}" if case.link else f"Case {case.pk} · {plain(case.account, 10)}"


def _marks(name: str, places: list[Point]) -> dict[str, Any]:
    xs, ys = zip(*places, strict=True)
    look = {"textfont": {"color": "--text"}, "hoverinfo": "text", "cliponaxis": False}
    return {"mode": "markers+text", "name": name, "x": xs, "y": ys, **look}


def _nodes(
    scope: Scope, view: View, name: str, symbol: str, colour: str, placed: list[tuple[Node, Point]]
) -> dict[str, Any]:
    nodes = [node for node, _ in placed]
    return {
        **_marks(name, [place for _, place in placed]),
        "text": [GAP + plain(_label(node)) + GAP for node in nodes],
        "textposition": ["middle right" if node.new else "middle left" for node in nodes],
        "hovertext": [_hover(node, scope.stream.noun) for node in nodes],
        "customdata": [vars(link_of(scope, view, node)) for node in nodes],
        "marker": {
            "symbol": symbol,
            "size": [15 if node.members > 1 else 10 for node in nodes],
            "color": colour,
            "opacity": 1,
            "line": {"width": 1 if symbol.endswith("open") else 0},
        },
    }


def _centre(scope: Scope) -> dict[str, Any]:
    name = "The campaign" if scope.campaign else "This account"
    marker = {"symbol": "hexagon", "size": 18, "color": "--text"}
    return {**_marks(name, [(0, 0)]), "mode": "markers", "marker": marker, "hovertext": [plain(scope.name)]}


def _hover(node: Node, noun: str) -> str:
    lines = [plain(node.name)] if node.name is not None else []
    lines.append(f"{node.during:,} {noun}{'' if node.during == 1 else 's'} in the period, {node.earlier:,} before it")
    if node.listed:
        lines.append("On the high-risk list")
    lines += [f"Also in case {case.pk} ({case.verdict or case.state})" for case in node.cases[:MOST_CASES]]
    lines.append("Click to open the group" if node.members > 1 else f"Click to see its {noun}s")
    return "<br>".join(lines)
