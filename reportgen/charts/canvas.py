"""The frame and axes that all charts share. Sizes are in inches."""

from collections.abc import Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedFormatter
from numpy.typing import NDArray

from reportgen.charts.inputs import Ranged

HALF_WIDTH = 3.35
FULL_WIDTH = 6.85
HEIGHT = 2.2
MARGIN_BELOW = 0.42
MARGIN_ABOVE = 0.1
MARGIN_RIGHT = 0.2
X_NAME_BELOW = 0.24
Y_NAME_LEFT = 0.41


def canvas(width: float = HALF_WIDTH, height: float = HEIGHT, left: float = 0.55) -> tuple[Figure, Axes]:
    """Fixed margins: a layout engine would more than double the time."""
    figure = Figure((width, height))
    across = 1 - (left + MARGIN_RIGHT) / width
    up = 1 - (MARGIN_BELOW + MARGIN_ABOVE) / height
    return figure, figure.add_axes((left / width, MARGIN_BELOW / height, across, up))


def values_and_ends(figures: Sequence[Ranged]) -> NDArray[np.float64]:
    """Three rows: the values, the low ends and the high ends. None becomes NaN, which matplotlib leaves out."""
    return np.array(figures, float).T


def label_ticks(axis: Axis, ticks: Sequence[float], labels: Iterable[str]) -> None:
    """`set_ticks` with labels swaps the warning filters of the whole process, which is unsafe among threads."""
    axis.set_ticks(ticks)
    axis.set_major_formatter(FixedFormatter(list(labels)))


def name_x(axes: Axes, name: str) -> None:
    """Placed by hand, which spares measuring every tick label."""
    axes.xaxis.set_label_text(name)
    axes.xaxis.set_label_coords(0.5, -X_NAME_BELOW * axes.figure.dpi / axes.bbox.height)


def name_y(axes: Axes, name: str) -> None:
    axes.yaxis.set_label_text(name)
    axes.yaxis.set_label_coords(-Y_NAME_LEFT * axes.figure.dpi / axes.bbox.width, 0.5)


def _percent_ticks(axis: Axis, start: float, end: float) -> tuple[float, float]:
    """Returns the limits of the axis, which leave a little room at each end."""
    ticks = [start, (start + end) / 2, end]
    label_ticks(axis, ticks, [f"{100 * tick:g}%" for tick in ticks])
    return start - 0.02 * (end - start), end + 0.03 * (end - start)


def percent_x(axes: Axes, name: str, start: float = 0.0, end: float = 1.0) -> None:
    axes.set_xlim(_percent_ticks(axes.xaxis, start, end))
    name_x(axes, name)


def percent_y(axes: Axes, name: str = "", start: float = 0.0, end: float = 1.0) -> None:
    axes.set_ylim(_percent_ticks(axes.yaxis, start, end))
    name_y(axes, name)
