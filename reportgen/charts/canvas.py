"""The frame and axes that all charts share, and turning one into bytes."""

import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedFormatter

from reportgen.charts.style import house_style
from reportgen.core.result import Evaluation

HALF, WIDE = 3.35, 6.85


@dataclass(frozen=True)
class Sheet:
    """What a chart is drawn from."""

    result: Evaluation
    words: Mapping[str, Any]

    @property
    def accent(self) -> str:
        return self.result.style.accent


def canvas(width: float = HALF, height: float = 2.2, left: float = 0.55) -> tuple[Figure, Axes]:
    """Fixed margins, in inches: a layout engine would more than double the time."""
    figure = Figure((width, height))
    return figure, figure.add_axes((left / width, 0.42 / height, 1 - (left + 0.2) / width, 1 - 0.52 / height))


def label_ticks(axis: Axis, ticks: Sequence[float], labels: Iterable[str]) -> None:
    """`set_ticks` with labels swaps the warning filters of the whole process, which is unsafe among threads."""
    axis.set_ticks(ticks)
    axis.set_major_formatter(FixedFormatter(list(labels)))


def percent_axis(axes: Axes, which: str, label: str = "", top: float = 1.0) -> None:
    axis, ticks = getattr(axes, f"{which}axis"), [0, top / 2, top]
    label_ticks(axis, ticks, [f"{100 * tick:g}%" for tick in ticks])
    getattr(axes, f"set_{which}lim")(-0.02 * top, 1.03 * top)
    name_axis(axes, which, label)


def name_axis(axes: Axes, which: str, label: str) -> None:
    """Placed by hand, which spares measuring every tick label."""
    axis, box = getattr(axes, f"{which}axis"), axes.bbox
    axis.set_label_text(label)
    dots = axes.figure.dpi
    axis.set_label_coords(*((0.5, -0.24 * dots / box.height) if which == "x" else (-0.39 * dots / box.width, 0.5)))


def round_top(value: float) -> float:
    return next(top for top in (0.002, 0.01, 0.02, 0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0) if value <= top or top == 1)


def picture(draw: Callable[[Sheet], Figure], sheet: Sheet, kind: str) -> bytes:
    buffer = io.BytesIO()
    with house_style():
        blank = dict.fromkeys(("Date", "Creator", "Format", "Type") if kind == "svg" else ("Software",))
        draw(sheet).savefig(buffer, format=kind, dpi=200 if kind == "png" else 72, metadata=blank)
    if kind == "png":
        return buffer.getvalue()
    svg = buffer.getvalue()
    # Text is measured in the font that matplotlib ships, and shown in the page's own.
    return svg[svg.index(b"<svg") :].replace(b"'DejaVu Sans'", b"Inter, 'Noto Sans', Arial, 'DejaVu Sans'")
