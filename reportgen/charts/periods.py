"""Small charts of each figure by period."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from reportgen.charts.canvas import FULL_WIDTH, label_ticks, values_and_ends
from reportgen.charts.inputs import OverTime, PeriodPanel
from reportgen.charts.marks import FILL
from reportgen.charts.style import INK

ACROSS = 3
ROW_HEIGHT = 1.3


def _frame(figure: Figure, chart: OverTime, place: int, rows: int, name: str) -> Axes:
    row, column = divmod(place, ACROSS)
    axes = figure.add_axes(((column + 0.19) / ACROSS, (rows - row - 0.8) / rows, 0.72 / ACROSS, 0.6 / rows))
    ends = sorted({0, len(chart.keys) - 1})
    label_ticks(axes.xaxis, [chart.places[end] for end in ends], [chart.keys[end] for end in ends])
    margin = max(0.6, 0.04 * chart.places[-1])
    axes.set_xlim(-margin, chart.places[-1] + margin)
    axes.locator_params(axis="y", nbins=3)
    axes.set_title(name, fontsize=8, color=INK, y=1.0)
    return axes


def _figures(axes: Axes, chart: OverTime, panel: PeriodPanel, accent: str) -> None:
    values, lows, highs = values_and_ends(panel.figures)
    size = min(3.5, 70 / (chart.places[-1] + 1))
    axes.vlines(chart.places, lows, highs, color=accent, linewidth=size, alpha=0.3)
    axes.plot(chart.places, np.where(panel.are_final, values, np.nan), "o-", color=accent, markersize=size, linewidth=1)
    unfinished = np.where(panel.are_final, np.nan, values)
    axes.plot(chart.places, unfinished, "o", color="white", markersize=size + 1, markeredgecolor=INK)
    if panel.is_percentage:
        axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")


def over_time(chart: OverTime, accent: str) -> Figure:
    rows = math.ceil((len(chart.panels) + 1) / ACROSS)
    figure = Figure((FULL_WIDTH, ROW_HEIGHT * rows))
    axes = _frame(figure, chart, 0, rows, chart.volume_name)
    axes.vlines(chart.places, 0, chart.volumes, color=FILL, linewidth=min(12, 80 / (chart.places[-1] + 1)))
    axes.set_ylim(0, 1.05 * max(chart.volumes))
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    for place, panel in enumerate(chart.panels, 1):
        _figures(_frame(figure, chart, place, rows, panel.name), chart, panel, accent)
    return figure
