"""How each mark of a legend is drawn. Dashes and widths differ, so that they can be told apart in grey."""

from typing import Any

from reportgen.charts.inputs import Mark
from reportgen.charts.style import INK, MUTED, WRONG

FILL = "#c5cad6"


def look(mark: Mark, accent: str) -> dict[str, Any]:
    """The keywords of its line."""
    looks: dict[Mark, dict[str, Any]] = {
        "line1": {"color": "#1748a8"},
        "line2": {"color": "#b45309", "linestyle": "--"},
        "line3": {"color": "#7cc4b2", "linewidth": 2.6},
        "line4": {"color": "#86198f", "linestyle": ":"},
        "model": {"color": accent},
        "old": {"color": "#9aa3b5", "linewidth": 2.6},
        "guess": {"color": MUTED, "linewidth": 0.8, "dashes": (4, 3)},
        "threshold": {"color": INK, "linewidth": 0.8},
        "dot": {"color": accent, "linestyle": "", "marker": "o", "markersize": 6, "markeredgecolor": INK},
        "ring": {"color": "white", "linestyle": "", "marker": "o", "markersize": 6, "markeredgecolor": INK},
        "cross": {"color": WRONG, "linestyle": "", "marker": "x", "markersize": 7, "markeredgewidth": 1.6},
        "fill": {"color": FILL, "linewidth": 7},
    }
    return looks[mark]
