"""What the plotly figures share. They are plain dicts: plotly.py takes longer to import than a page may take.

A colour is the name of a CSS variable, which charts.js looks up, so that a figure follows the light or dark theme.
"""

import html
from typing import Any

from fraudui.cases.words import clipped

Figure = dict[str, Any]

LAYOUT: dict[str, Any] = {
    "paper_bgcolor": "--surface",
    "plot_bgcolor": "--surface",
    "font": {"color": "--muted", "size": 12},
    "hoverlabel": {"bgcolor": "--surface", "bordercolor": "--line-strong", "font": {"color": "--text"}},
    "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False, "itemdoubleclick": False},
    "showlegend": True,
}


def plain(text: str, longest: int = 80) -> str:
    """Plotly draws links and other tags that it finds in a label, and strangers write these labels."""
    return html.escape(clipped(text, longest), quote=False)
