"""The figure of an account between its usual contacts, on the left, and its new ones."""

import math
from typing import Any

from fraudui.cases.activity.contacts import Contact
from fraudui.cases.activity.figures import LAYOUT, Figure, plain

Point = tuple[float, float]

ACCOUNT = "account"
ROW_PIXELS = 26
LONGEST_LABEL = 22


def graph(account: str, contacts: list[Contact], noun: str) -> Figure:
    places = _places(contacts)
    busiest = max(contact.during for contact in contacts) or 1
    nodes = list(zip(contacts, places, strict=True))
    kinds = [
        ("Usual, not in the period", "circle-open", [node for node in nodes if not node[0].during]),
        ("Usual, also in the period", "circle", [node for node in nodes if node[0].during and not node[0].new]),
        ("New in the period", "diamond", [node for node in nodes if node[0].new]),
    ]
    rows = max(sum(contact.new == new for contact in contacts) for new in (False, True))
    hidden = {"visible": False, "fixedrange": True}
    return {
        "data": [
            *(_edge(contact, place, busiest) for contact, place in nodes),
            *(_nodes(name, symbol, members, noun) for name, symbol, members in kinds if members),
            _account(account),
        ],
        "layout": {
            **LAYOUT,
            "height": 60 + ROW_PIXELS * max(rows, 4),
            "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
            "hovermode": "closest",
            "xaxis": {**hidden, "range": [-2.6, 2.6]},
            "yaxis": {**hidden, "range": [max(rows, 4) / 2 + 0.2, -max(rows, 4) / 2 - 0.2]},
        },
    }


def _places(contacts: list[Contact]) -> list[Point]:
    """Columns at -1 and 1 either side of the account, with rows 1 apart."""
    import networkx as nx

    star = nx.star_graph([ACCOUNT, *range(len(contacts))])
    usual, new = ([node for node, contact in enumerate(contacts) if contact.new == side] for side in (False, True))
    layout = nx.multipartite_layout(star, {0: usual, 1: [ACCOUNT], 2: new})
    offsets = [layout[node] - layout[ACCOUNT] for node in range(len(contacts))]
    return [(float(x / abs(x)), float(y / abs(x))) for x, y in offsets]


def _edge(contact: Contact, place: Point, busiest: int) -> dict[str, Any]:
    line = {
        "color": "--accent" if contact.new else "--mark",
        "width": 1 + 3 * math.sqrt(contact.during / busiest),
        "dash": "solid" if contact.during else "dot",
    }
    ends = {"x": [0, place[0]], "y": [0, place[1]]}
    return {"mode": "lines", **ends, "line": line, "opacity": 0.55, "hoverinfo": "skip", "showlegend": False}


def _nodes(name: str, symbol: str, nodes: list[tuple[Contact, Point]], noun: str) -> dict[str, Any]:
    new = nodes[0][0].new
    return {
        "mode": "markers+text",
        "name": name,
        "x": [x for _, (x, _) in nodes],
        "y": [y for _, (_, y) in nodes],
        "text": [_label(contact) for contact, _ in nodes],
        "textposition": "middle right" if new else "middle left",
        "textfont": {"color": "--text" if nodes[0][0].during else "--muted"},
        "hovertext": [_hover(contact, noun) for contact, _ in nodes],
        "hoverinfo": "text",
        "cliponaxis": False,
        "marker": {
            "symbol": symbol,
            "size": [15 if contact.members > 1 else 10 for contact, _ in nodes],
            "color": "--accent" if new else "--muted",
            "opacity": 1,
        },
    }


def _account(account: str) -> dict[str, Any]:
    marker = {"symbol": "square", "size": 16, "color": "--text"}
    hover = {"hovertext": [plain(account)], "hoverinfo": "text"}
    return {"mode": "markers", "name": "This account", "x": [0], "y": [0], "marker": marker, **hover}


def _label(contact: Contact) -> str:
    if contact.name is None:
        return f"{contact.members:,} others"
    members = f" ({contact.members:,})" if contact.members > 1 else ""
    country = f" · {plain(contact.country, 3)}" if contact.country else ""
    return f"{plain(contact.name, LONGEST_LABEL)}{members}{country}"


def _hover(contact: Contact, noun: str) -> str:
    lines = [plain(contact.name)] if contact.name is not None else []
    if contact.members > 1:
        lines.append(f"{contact.members:,} contacts")
    lines.append(f"{contact.during:,} {noun}{'' if contact.during == 1 else 's'} in the period")
    lines.append(f"{contact.earlier:,} before it")
    return "<br>".join(lines)
