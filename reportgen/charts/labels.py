"""Charts of predicted labels, and of the trend over releases."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from numpy.typing import NDArray

from reportgen.charts.canvas import FULL_WIDTH, HEIGHT, canvas, label_ticks, name_x, name_y, percent_x, values_and_ends
from reportgen.charts.inputs import Changes, ClassSpread, Overview, Ranged, Skill, Trend, TrendPanel
from reportgen.charts.marks import look
from reportgen.charts.style import GRID, INK, MUTED, RIGHT, WRONG

OVERVIEW_HEIGHT = 2.9


def _ranges_in_rows(names: list[str], figures: list[Ranged], accent: str) -> tuple[Figure, Axes]:
    rows = range(len(names))
    figure, axes = canvas(FULL_WIDTH * 0.7, 0.55 + 0.22 * len(rows), left=1.35)
    _, lows, highs = values_and_ends(figures)
    axes.hlines(rows, 0, 1, color=GRID, linewidth=0.6, transform=axes.get_yaxis_transform())
    axes.hlines(rows, lows, highs, color=accent, linewidth=5, alpha=0.3)
    label_ticks(axes.yaxis, rows, names)
    axes.tick_params(axis="y", labelcolor=INK)
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.spines["left"].set_visible(False)
    return figure, axes


def skill(chart: Skill, accent: str) -> Figure:
    figure, axes = _ranges_in_rows(chart.names, chart.figures, accent)
    rows = range(len(chart.names))
    axes.plot(values_and_ends(chart.figures)[0], rows, **look("dot", accent))
    axes.plot(np.array(chart.no_skill, float), rows, "|", color=INK, markersize=10, markeredgewidth=1.2)
    percent_x(axes, chart.x_name)
    return figure


def changes(chart: Changes, accent: str) -> Figure:
    figure, axes = _ranges_in_rows(chart.names, chart.figures, accent)
    values = values_and_ends(chart.figures)
    axes.axvline(0, **look("threshold", accent))
    axes.plot(np.where(chart.are_clear, values[0], np.nan), range(len(chart.names)), **look("dot", accent))
    axes.plot(np.where(chart.are_clear, np.nan, values[0]), range(len(chart.names)), **look("ring", accent))
    reach = 1.1 * np.nanmax(np.abs(values)) or 1
    axes.set_xlim(-reach, reach)
    axes.locator_params(axis="x", nbins=6)
    name_x(axes, chart.x_name)
    return figure


def _shaded(shares: NDArray[np.float64]) -> NDArray[np.uint8]:
    """Green on the diagonal and red elsewhere. Mistakes are spread thin, so they are shaded against the worst."""
    on_diagonal = np.eye(len(shares), dtype=bool)
    worst_mistake = max(shares[~on_diagonal].max(), 1e-9)
    depth = np.sqrt(np.where(on_diagonal, shares, shares / worst_mistake))[..., None]
    full_colours = np.where(on_diagonal[..., None], to_rgb(RIGHT), to_rgb(WRONG))
    return np.asarray(255 * (1 - depth * (1 - full_colours))).astype(np.uint8)


def overview(chart: Overview, accent: str) -> Figure:
    figure, axes = canvas(height=OVERVIEW_HEIGHT)
    pixels = _shaded(np.array(chart.shares)).repeat(4, 0).repeat(4, 1)  # Viewers blur an image with few pixels.
    far_edge = chart.classes + 0.5
    axes.imshow(pixels, extent=(0.5, far_edge, far_edge, 0.5), interpolation="none", aspect="auto")
    for axis in (axes.xaxis, axes.yaxis):
        label_ticks(axis, [1, chart.classes], ["1", f"{chart.classes:,}"])
    name_x(axes, chart.x_name)
    name_y(axes, chart.y_name)
    return figure


def class_spread(chart: ClassSpread, accent: str) -> Figure:
    figure, axes = canvas(height=OVERVIEW_HEIGHT if chart.is_beside_overview else HEIGHT)
    axes.stairs(*np.histogram(chart.recalls, np.linspace(0, 1, 11)), fill=True, color=accent)
    axes.locator_params(axis="y", nbins=4, integer=True)
    percent_x(axes, chart.x_name)
    name_y(axes, chart.y_name)
    return figure


def trend(chart: Trend, accent: str) -> Figure:
    figure = Figure((FULL_WIDTH, 1.7))
    for place, panel in enumerate(chart.panels):
        axes = figure.add_axes(((place + 0.27) / len(chart.panels), 0.25, 0.68 / len(chart.panels), 0.6))
        _trend_panel(axes, panel, accent)
        missed = np.where(chart.missed_gates, values_and_ends(panel.figures)[0], np.nan)
        axes.plot(range(1, len(missed) + 1), missed, **look("cross", accent))
        axes.set_xlabel(chart.x_name, color=MUTED)
    return figure


def _trend_panel(axes: Axes, panel: TrendPanel, accent: str) -> None:
    releases = range(1, len(panel.figures) + 1)
    values, lows, highs = values_and_ends(panel.figures)
    axes.vlines(releases, lows, highs, color=accent, linewidth=4, alpha=0.3)
    axes.plot(releases, values, "o-", color=accent, markersize=3.5, linewidth=1)
    axes.set_xticks(releases[:: 1 + len(releases) // 7])
    axes.set_xlim(0.5, len(releases) + 0.5)
    axes.locator_params(axis="y", nbins=3)
    if panel.is_percentage:
        axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
    axes.set_title(panel.name, fontsize=8, color=INK, y=1.0)
