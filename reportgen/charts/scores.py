"""Charts of scores."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reportgen.charts.canvas import Sheet, canvas, name_axis, percent_axis, round_top
from reportgen.charts.style import INK, MUTED, RIGHT
from reportgen.core.result import Curve, ScoreAnalysis
from reportgen.core.tasks.task import task_of

SERIES = (("#1748a8", "-"), ("#b45309", "--"), ("#7cc4b2", "-"), ("#86198f", ":"))
"""They differ in grey print too. The page's legends follow this order."""


def _scores(sheet: Sheet) -> ScoreAnalysis:
    assert sheet.result.scores
    return sheet.result.scores


def _only_curve(sheet: Sheet) -> Curve:
    return next(iter(_scores(sheet).curves.values()))


def _no_skill(axes: Axes, start: float, end: float) -> None:
    axes.plot([0, 1], [start, end], color=MUTED, linewidth=0.8, dashes=(4, 3))


def _curves(sheet: Sheet, x: str, y: str) -> tuple[Figure, Axes]:
    figure, axes = canvas()
    curves = _scores(sheet).curves
    for (label, curve), (colour, dashes) in zip(curves.items(), SERIES, strict=False):
        colour = sheet.accent if task_of(sheet.result).is_yes_or_no else colour
        across, up = getattr(curve, x), getattr(curve, y)
        if y == "precision":
            axes.plot([0, *across], [up[0], *up], color=colour, linestyle=dashes, drawstyle="steps-pre")
        else:
            axes.plot([0, *across], [0, *up], color=colour, linestyle=dashes)
        own = sheet.result.per_class[label]
        if x in own:
            point = np.array([[own[x].value], [own[y].value]], float)
            axes.plot(*point, "o", color=colour, markeredgecolor=INK, markersize=6, clip_on=False)
    percent_axis(axes, "x", sheet.words[x])
    percent_axis(axes, "y", sheet.words[y])
    return figure, axes


def roc(sheet: Sheet) -> Figure:
    figure, axes = _curves(sheet, "false_positive_rate", "recall")
    _no_skill(axes, 0, 1)
    return figure


def precision_recall(sheet: Sheet) -> Figure:
    figure, axes = _curves(sheet, "recall", "precision")
    for curve, (colour, _) in zip(_scores(sheet).curves.values(), SERIES, strict=False):
        colour = MUTED if task_of(sheet.result).is_yes_or_no else colour
        axes.plot([0, 1], [curve.base_rate] * 2, color=colour, linewidth=0.8, dashes=(4, 3))
    return figure


def gain(sheet: Sheet) -> Figure:
    figure, axes = _curves(sheet, "flagged", "recall")
    _no_skill(axes, 0, 1)
    return figure


def _score_axis(axes: Axes, sheet: Sheet) -> None:
    if sheet.result.threshold is not None:
        axes.axvline(sheet.result.threshold, color=INK, linewidth=0.8)
    axes.locator_params(axis="x", nbins=4)


def distribution(sheet: Sheet) -> Figure:
    figure, axes = canvas()
    histogram = _scores(sheet).histogram
    assert histogram
    axes.stairs(histogram.negatives, histogram.edges, fill=True, color="#c5cad6")
    axes.stairs(histogram.positives, histogram.edges, color=sheet.accent, linewidth=1.6)
    percent_axis(axes, "y", sheet.words["share_of_class"], round_top(max(*histogram.positives, *histogram.negatives)))
    name_axis(axes, "x", sheet.words["score"])
    _score_axis(axes, sheet)
    return figure


def trade_off(sheet: Sheet) -> Figure:
    figure, axes = canvas()
    curve = _only_curve(sheet)
    for values, (colour, dashes) in zip((curve.recall, curve.precision, curve.f1), SERIES, strict=False):
        axes.plot(curve.threshold, values, color=colour, linestyle=dashes, drawstyle="steps-post")
    percent_axis(axes, "y")
    name_axis(axes, "x", sheet.words["threshold"])
    _score_axis(axes, sheet)
    return figure


def reliability(sheet: Sheet) -> Figure:
    figure, axes = canvas()
    bins = _scores(sheet).calibration
    said, value, low, high = np.array(
        [(b.said, b.happened.value, b.happened.low, b.happened.high) for b in bins], float
    ).T
    axes.plot([0, 1], [0, 1], color=RIGHT, linewidth=0.8, dashes=(4, 3))
    axes.vlines(said, low, high, color=sheet.accent, linewidth=3, alpha=0.3)
    axes.plot(said, value, "o", color=sheet.accent, markersize=3.5)
    for one, cases in zip(bins, sheet.words["bin_counts"], strict=True):
        middle = max(np.ceil(one.said * 10) - 0.5, 0.5) / 10
        axes.text(middle, 1.07, cases, color=MUTED, fontsize=5.5, horizontalalignment="center")
    percent_axis(axes, "x", sheet.words["said"])
    percent_axis(axes, "y", sheet.words["happened"])
    axes.set_ylim(-0.02, 1.12)
    return figure
