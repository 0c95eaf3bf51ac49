"""Charts of predicted labels, and of the trend over releases."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from reportgen.charts.canvas import HALF, WIDE, Sheet, canvas, label_ticks, name_axis, percent_axis
from reportgen.charts.style import GRID, INK, MUTED, RIGHT, WRONG


def skill(sheet: Sheet) -> Figure:
    names: dict[str, str] = sheet.words["skill"]
    figure, axes = canvas(WIDE * 0.7, 0.55 + 0.22 * len(names), left=1.35)
    estimates, rows = [sheet.result.metrics[metric] for metric in names], range(len(names))
    value, low, high, no_skill = np.array([(e.value, e.low, e.high, e.no_skill) for e in estimates], float).T
    axes.hlines(rows, 0, 1, color=GRID, linewidth=0.6)
    axes.hlines(rows, low, high, color=sheet.accent, linewidth=5, alpha=0.3)
    axes.plot(value, rows, "o", color=sheet.accent, markersize=5)
    axes.plot(no_skill, rows, "|", color=INK, markersize=10, markeredgewidth=1.2)
    label_ticks(axes.yaxis, rows, names.values())
    axes.tick_params(axis="y", labelcolor=INK)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.spines["left"].set_visible(False)
    percent_axis(axes, "x", sheet.words["higher_is_better"])
    return figure


def overview(sheet: Sheet) -> Figure:
    shares = np.array(sheet.result.overview)
    figure, axes = canvas(HALF, 2.9)
    on_diagonal = np.eye(len(shares), dtype=bool)
    # Mistakes are spread thin, so they are shaded against the worst of them.
    depth = np.sqrt(np.where(on_diagonal, shares, shares / max(shares[~on_diagonal].max(), 1e-9)))[..., None]
    colours = 1 - depth * (1 - np.where(on_diagonal[..., None], to_rgb(RIGHT), to_rgb(WRONG)))
    classes = len(sheet.result.classes)
    pixels = (255 * colours).astype(np.uint8).repeat(4, 0).repeat(4, 1)  # Viewers blur an image with few pixels.
    axes.imshow(pixels, extent=(0.5, classes + 0.5, classes + 0.5, 0.5), interpolation="none", aspect="auto")
    for which, words in (("x", "answered_class"), ("y", "true_class")):
        label_ticks(getattr(axes, f"{which}axis"), [1, classes], ["1", f"{classes:,}"])
        name_axis(axes, which, sheet.words[words])
    return figure


def class_spread(sheet: Sheet) -> Figure:
    recalls = [own["recall"].value for own in sheet.result.per_class.values() if own["recall"].value is not None]
    figure, axes = canvas(HALF, 2.9 if sheet.result.overview else 2.2)
    axes.stairs(*np.histogram(recalls, np.linspace(0, 1, 11)), fill=True, color=sheet.accent)
    axes.locator_params(axis="y", nbins=4, integer=True)
    percent_axis(axes, "x", sheet.words["recall"])
    name_axis(axes, "y", sheet.words["classes"])
    return figure


def trend(sheet: Sheet) -> Figure:
    releases, names = sheet.result.trend, sheet.words["trend"]
    figure, places = Figure((WIDE, 1.7)), range(1, len(releases) + 1)
    for column, (metric, name) in enumerate(names.items()):
        axes = figure.add_axes(((column + 0.27) / len(names), 0.25, 0.68 / len(names), 0.6))
        estimates = [release.metrics.get(metric) for release in releases]
        value, low, high = np.array([(e.value, e.low, e.high) if e else (None,) * 3 for e in estimates], float).T
        axes.vlines(places, low, high, color=sheet.accent, linewidth=4, alpha=0.3)
        axes.plot(places, value, "o-", color=sheet.accent, markersize=3.5, linewidth=1)
        axes.set_xticks(places[:: 1 + len(releases) // 7])
        axes.set_xlim(0.5, len(releases) + 0.5)
        axes.locator_params(axis="y", nbins=3)
        if metric not in sheet.words["decimals"]:
            axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
        axes.set_title(name, fontsize=8, color=INK, y=1.0)
        axes.set_xlabel(sheet.words["release"], color=MUTED)
    return figure
