"""The look that all charts share, and turning one into bytes."""

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reportgen.core.result import Evaluation

INK, MUTED, GRID, RIGHT, WRONG = "#1b2437", "#566076", "#e3e6ec", "#0b7560", "#b3261e"
HALF, WIDE = 3.35, 6.85
_STYLE = {
    "font.size": 8,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "reportgen",
    "text.hinting": "no_hinting",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.bottom": False,
    "ytick.left": False,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "lines.linewidth": 1.6,
}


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


def percent_axis(axes: Axes, which: str, label: str = "", top: float = 1.0) -> None:
    axis, ticks = getattr(axes, f"{which}axis"), [0, top / 2, top]
    axis.set_ticks(ticks, [f"{100 * tick:g}%" for tick in ticks])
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
    defaults = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    buffer = io.BytesIO()
    with matplotlib.rc_context(defaults | _STYLE):  # type: ignore[arg-type]
        blank = dict.fromkeys(("Date", "Creator", "Format", "Type") if kind == "svg" else ("Software",))
        draw(sheet).savefig(buffer, format=kind, dpi=200 if kind == "png" else 72, metadata=blank)
    if kind == "png":
        return buffer.getvalue()
    svg = buffer.getvalue()
    # Text is measured in the font that matplotlib ships, and shown in the page's own.
    return svg[svg.index(b"<svg") :].replace(b"'DejaVu Sans'", b"Inter, 'Noto Sans', Arial, 'DejaVu Sans'")
