"""Draws each chart, and turns it into bytes."""

import io
from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.figure import Figure

from reportgen.charts import inputs, labels, periods, scores, standalone
from reportgen.charts.inputs import Chart
from reportgen.charts.style import house_style

PAINTERS: dict[type, Callable[[Any, str], Figure]] = {
    inputs.Skill: labels.skill,
    inputs.Changes: labels.changes,
    inputs.Matrix: standalone.matrix,
    inputs.Overview: labels.overview,
    inputs.ClassSpread: labels.class_spread,
    inputs.Trend: labels.trend,
    inputs.OverTime: periods.over_time,
    inputs.Curves: scores.curves,
    inputs.Distribution: scores.distribution,
    inputs.TradeOff: scores.trade_off,
    inputs.Reliability: scores.reliability,
    inputs.Automation: scores.automation,
}


def _png(figure: Figure, box: str | None) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=200, bbox_inches=box, metadata={"Software": None})
    return buffer.getvalue()


def _svg(figure: Figure, box: str | None) -> bytes:
    buffer = io.BytesIO()
    metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(buffer, format="svg", dpi=72, bbox_inches=box, metadata=metadata)
    svg = buffer.getvalue()
    # Text is measured in the font that matplotlib ships, and shown in the page's own.
    return svg[svg.index(b"<svg") :].replace(b"'DejaVu Sans'", b"Inter, 'Noto Sans', Arial, 'DejaVu Sans'")


def _picture(chart: Chart, accent: str, kind: str) -> bytes:
    encoded = _png if kind == "png" else _svg
    with house_style():
        if not isinstance(chart, inputs.Titled):
            return encoded(PAINTERS[type(chart)](chart, accent), None)
        figure = PAINTERS[type(chart.chart)](chart.chart, accent)
        standalone.add_title_and_legend(figure, chart, accent)
        return encoded(figure, "tight")


def draw(charts: Mapping[str, Chart], accent: str, kind: str) -> dict[str, bytes]:
    return {name: _picture(chart, accent, kind) for name, chart in charts.items()}
