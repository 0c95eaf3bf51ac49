"""The look that all charts share, kept apart from the caller's own use of matplotlib.

matplotlib has one `rcParams` for the whole process, and some of its settings, such as `svg.fonttype`, have no keyword.
`rc_context` writes to it, which would restyle what other threads draw meanwhile and undo what they set. So nothing is
written. Every look-up goes through `RcParams._get`, whose API matplotlib keeps stable, and that is wrapped to answer
from our settings inside `house_style`, and as usual anywhere else.
"""

import contextlib
import threading
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

import matplotlib

INK, MUTED, GRID, RIGHT, WRONG = "#1b2437", "#566076", "#e3e6ec", "#0b7560", "#b3261e"
_STYLE = {
    "font.size": 8.0,
    "font.sans-serif": ["DejaVu Sans"],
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
    "xtick.major.size": 0.0,
    "ytick.major.size": 0.0,
    "lines.linewidth": 1.6,
}
_is_drawing = ContextVar("is_drawing", default=False)
_one_at_a_time = threading.Lock()
_usual_get = matplotlib.RcParams._get


def _get(self: matplotlib.RcParams, key: Any) -> Any:
    if self is matplotlib.rcParams and _is_drawing.get() and key != "backend":
        return _STYLE[key] if key in _STYLE else _usual_get(matplotlib.rcParamsDefault, key)
    return _usual_get(self, key)


matplotlib.RcParams._get = _get  # type: ignore[method-assign]


@contextlib.contextmanager
def house_style() -> Iterator[None]:
    """For this thread only. Threads take turns, as matplotlib does not promise that its caches are thread-safe."""
    with _one_at_a_time:
        token = _is_drawing.set(True)
        try:
            yield
        finally:
            _is_drawing.reset(token)
