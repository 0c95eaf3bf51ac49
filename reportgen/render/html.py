"""The report as one HTML file. The PDF is laid out from the same templates."""

import base64
from collections.abc import Mapping

from reportgen.render.environment import CONTROL
from reportgen.render.view import View


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"


def page(
    view: View,
    charts: Mapping[str, bytes],
    attached: Mapping[str, bytes],
    squeeze: int | None = None,
    whole: bool = True,
) -> str:
    """`squeeze` is None on screen. On paper it counts up until the summary fits its page."""
    text = view.render(
        "report.html",
        pictures={name: data_url("image/svg+xml", svg) for name, svg in charts.items()},
        attached={name: data_url("text/csv", table) if squeeze is None else None for name, table in attached.items()},
        on_paper=squeeze is not None,
        squeeze=squeeze,
        whole=whole,
    )
    return CONTROL.sub("", text)
