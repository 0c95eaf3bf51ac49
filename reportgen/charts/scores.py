"""Charts of scores."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reportgen.charts.canvas import FULL_WIDTH, canvas, name_x, percent_x, percent_y, values_and_ends
from reportgen.charts.inputs import SERIES, Automation, Curves, Distribution, Line, Reliability, TradeOff
from reportgen.charts.marks import FILL, look
from reportgen.charts.style import INK, MUTED

CURVES_HEIGHT = 2.5
ROUND_TOPS = (0.002, 0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8)


def _curve(axes: Axes, line: Line, style: dict[str, Any], is_of_precision: bool) -> None:
    if is_of_precision:
        axes.plot([0, *line.across], [line.up[0], *line.up], drawstyle="steps-pre", **style)
    else:
        axes.plot([0, *line.across], [0, *line.up], **style)
    if line.working_point:
        across, up = np.array(line.working_point, float)
        axes.plot([across], [up], clip_on=False, zorder=3, **look("dot", style["color"]))


def _guessing(axes: Axes, chart: Curves, accent: str) -> None:
    if not chart.is_of_precision:
        axes.plot([0, 1], [0, 1], **look("guess", accent))
    elif chart.is_one_question:
        axes.axhline(chart.lines[0].base_rate, **look("guess", accent))


def curves(chart: Curves, accent: str) -> Figure:
    figure, axes = canvas(height=CURVES_HEIGHT)
    if chart.old:
        _curve(axes, chart.old, look("old", accent), chart.is_of_precision)
    for line, mark in zip(chart.lines, SERIES, strict=False):
        _curve(axes, line, look("model" if chart.is_one_question else mark, accent), chart.is_of_precision)
    ring: dict[str, Any] = look("ring", accent) | {"markersize": 9}
    for across, up, number in reversed(chart.points):
        axes.plot([across], [up], clip_on=False, zorder=3, **ring)
        axes.text(across, up, number, color=INK, fontsize=6, ha="center", va="center_baseline", zorder=3)
    _guessing(axes, chart, accent)
    near_best = (1 - chart.window, 1.0)
    percent_x(axes, chart.x_name, *(near_best if chart.is_of_precision else (0.0, chart.window)))
    percent_y(axes, chart.y_name, *near_best)
    return figure


def _score_axis(axes: Axes, name: str, threshold: float | None) -> None:
    name_x(axes, name)
    if threshold is not None:
        axes.axvline(threshold, **look("threshold", MUTED))
    axes.locator_params(axis="x", nbins=4)


def _round_top(highest: float) -> float:
    return next((top for top in ROUND_TOPS if highest <= top), 1.0)


def distribution(chart: Distribution, accent: str) -> Figure:
    figure, axes = canvas()
    axes.stairs(chart.negatives, chart.edges, fill=True, color=FILL)
    axes.stairs(chart.positives, chart.edges, color=accent, linewidth=1.6)
    percent_y(axes, chart.y_name, end=_round_top(max(*chart.positives, *chart.negatives)))
    _score_axis(axes, chart.x_name, chart.threshold)
    return figure


def trade_off(chart: TradeOff, accent: str) -> Figure:
    figure, axes = canvas()
    for values, mark in zip(chart.series, SERIES, strict=False):
        axes.plot(chart.thresholds, values, drawstyle="steps-post", **look(mark, accent))
    percent_y(axes)
    _score_axis(axes, chart.x_name, chart.threshold)
    return figure


def reliability(chart: Reliability, accent: str) -> Figure:
    figure, axes = canvas(height=CURVES_HEIGHT)
    values, lows, highs = values_and_ends(chart.happened)
    axes.plot([0, 1], [0, 1], **look("guess", accent))
    axes.vlines(chart.stated, lows, highs, color=accent, linewidth=3, alpha=0.3)
    axes.plot(chart.stated, values, "o", color=accent, markersize=3.5)
    for stated, count in zip(chart.stated, chart.counts, strict=True):
        middle_of_its_tenth = max(math.ceil(stated * 10) - 0.5, 0.5) / 10
        axes.text(middle_of_its_tenth, 1.07, count, color=MUTED, fontsize=5.5, horizontalalignment="center")
    percent_x(axes, chart.x_name)
    percent_y(axes, chart.y_name)
    axes.set_ylim(-0.02, 1.12)
    return figure


def automation(chart: Automation, accent: str) -> Figure:
    figure, axes = canvas(FULL_WIDTH * 0.7, 1.8)
    axes.plot(chart.shares_handled, chart.shares_wrong, **look("model", accent))
    last_named = math.inf
    for handled, wrong, confidence in chart.cuts:
        axes.plot([handled], [wrong], clip_on=False, zorder=3, **look("dot", accent))
        if last_named - handled > 0.012 * len(confidence):  # Or the two names would overlap.
            axes.annotate(confidence, (handled, wrong), (0, 6), textcoords="offset points", color=INK, ha="right")
            last_named = handled
    percent_x(axes, chart.x_name)
    percent_y(axes, chart.y_name, end=_round_top(1.1 * max([*chart.shares_wrong, *(cut[1] for cut in chart.cuts)])))
    return figure
