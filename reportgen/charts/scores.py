"""Charts of scores."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reportgen.charts.canvas import canvas, name_x, percent_x, percent_y, values_and_ends
from reportgen.charts.inputs import Curves, Distribution, Line, Reliability, TradeOff
from reportgen.charts.style import INK, MUTED, RIGHT

SERIES = (("#1748a8", "-"), ("#b45309", "--"), ("#7cc4b2", "-"), ("#86198f", ":"))
"""Colours and dashes that differ in grey print too. The page's legends follow this order."""
ROUND_TOPS = (0.002, 0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8)


def _reference_line(axes: Axes, start: float, end: float, colour: str) -> None:
    axes.plot([0, 1], [start, end], color=colour, linewidth=0.8, dashes=(4, 3))


def _curve(axes: Axes, line: Line, colour: str, dashes: str, is_of_precision: bool) -> None:
    if is_of_precision:
        axes.plot([0, *line.across], [line.up[0], *line.up], color=colour, linestyle=dashes, drawstyle="steps-pre")
    else:
        axes.plot([0, *line.across], [0, *line.up], color=colour, linestyle=dashes)
    if line.working_point:
        across, up = np.array(line.working_point, float)
        axes.plot([across], [up], "o", color=colour, markeredgecolor=INK, markersize=6, clip_on=False)


def _guessing(axes: Axes, chart: Curves) -> None:
    if not chart.is_of_precision:
        _reference_line(axes, 0, 1, MUTED)
        return
    for line, (colour, _) in zip(chart.lines, SERIES, strict=False):
        _reference_line(axes, line.base_rate, line.base_rate, MUTED if chart.is_one_question else colour)


def curves(chart: Curves, accent: str) -> Figure:
    figure, axes = canvas()
    for line, (colour, dashes) in zip(chart.lines, SERIES, strict=False):
        _curve(axes, line, accent if chart.is_one_question else colour, dashes, chart.is_of_precision)
    percent_x(axes, chart.x_name)
    percent_y(axes, chart.y_name)
    _guessing(axes, chart)
    return figure


def _score_axis(axes: Axes, name: str, threshold: float | None) -> None:
    name_x(axes, name)
    if threshold is not None:
        axes.axvline(threshold, color=INK, linewidth=0.8)
    axes.locator_params(axis="x", nbins=4)


def distribution(chart: Distribution, accent: str) -> Figure:
    figure, axes = canvas()
    axes.stairs(chart.negatives, chart.edges, fill=True, color="#c5cad6")
    axes.stairs(chart.positives, chart.edges, color=accent, linewidth=1.6)
    tallest = max(*chart.positives, *chart.negatives)
    percent_y(axes, chart.y_name, top=next((top for top in ROUND_TOPS if tallest <= top), 1.0))
    _score_axis(axes, chart.x_name, chart.threshold)
    return figure


def trade_off(chart: TradeOff, accent: str) -> Figure:
    figure, axes = canvas()
    for values, (colour, dashes) in zip(chart.series, SERIES, strict=False):
        axes.plot(chart.thresholds, values, color=colour, linestyle=dashes, drawstyle="steps-post")
    percent_y(axes)
    _score_axis(axes, chart.x_name, chart.threshold)
    return figure


def reliability(chart: Reliability, accent: str) -> Figure:
    figure, axes = canvas()
    values, lows, highs = values_and_ends(chart.happened)
    _reference_line(axes, 0, 1, RIGHT)
    axes.vlines(chart.stated, lows, highs, color=accent, linewidth=3, alpha=0.3)
    axes.plot(chart.stated, values, "o", color=accent, markersize=3.5)
    for stated, count in zip(chart.stated, chart.counts, strict=True):
        middle_of_its_tenth = max(math.ceil(stated * 10) - 0.5, 0.5) / 10
        axes.text(middle_of_its_tenth, 1.07, count, color=MUTED, fontsize=5.5, horizontalalignment="center")
    percent_x(axes, chart.x_name)
    percent_y(axes, chart.y_name)
    axes.set_ylim(-0.02, 1.12)
    return figure
