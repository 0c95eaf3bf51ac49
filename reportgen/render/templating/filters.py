"""The Jinja filters that layouts write text, colours and shapes with."""

import base64
import hashlib
import re
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import msgspec
from markupsafe import Markup

from reportgen.document.model.text import CONTROL, Text
from reportgen.render.templating import colours

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Some sites take @name and #1 for mentions, and anything like an address for a link.
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|~$&#@!]|:(?=//)|(?<=www)\.")
LINE_MARGIN = 3


def plain(text: Text | str) -> str:
    """One line without emphasis."""
    return " ".join(CONTROL.sub("", str(text)).split())


def markdown(text: Text | str) -> str:
    """One line of Markdown, in which users' text stays text."""
    if isinstance(text, str):
        return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", plain(text))
    pieces = []
    for is_strong, runs in groupby(text.runs, key=lambda run: run.is_strong):
        escaped = _MARKDOWN_SYNTAX.sub(r"\\\g<0>", "".join(run.text for run in runs))
        pieces.append(f"**{escaped}**" if is_strong else escaped)
    return "".join(pieces)


def block_quote(users_markdown: str) -> str:
    """It stays Markdown, but without raw HTML or images."""
    tamed = users_markdown.replace("\\", "\\\\").replace("<", "\\<").replace("![", "!\\[")
    return "\n".join(f"> {line}" for line in tamed.splitlines())


def markdown_parser() -> "MarkdownIt":
    """Raw HTML stays text, and images are not fetched."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def prose(users_markdown: str) -> Markup:
    """As HTML, whose headings rank below the report's."""
    html = markdown_parser().render(CONTROL.sub("", users_markdown))
    return Markup(re.sub(r"<h\d>(.*?)</h\d>", r"<p><strong>\1</strong></p>", html))


def css_share(share: float) -> str:
    return f"{100 * min(max(share, 0), 1):.1f}%"


def points(heights: Sequence[float], width: int, height: int) -> str:
    """Of an SVG line across a picture of this size, for heights from 0 to 1."""
    step = (width - 2 * LINE_MARGIN) / (len(heights) - 1)
    rise = height - 2 * LINE_MARGIN
    return " ".join(
        f"{LINE_MARGIN + step * place:.1f},{height - LINE_MARGIN - rise * share:.1f}"
        for place, share in enumerate(heights)
    )


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def base64_sha256(script: str) -> str:
    """By which a page allows its own script and no other."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def compact_json(data: object) -> Markup:
    """For a script element, which users' text must not be able to close."""
    return Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c"))


def svg_url(svg: str) -> str:
    return data_url(svg.encode(), "image/svg+xml")


def stamped(shape: str, places: range, columns: int) -> str:
    """An SVG path that repeats a shape in these squares of a grid, which are ten units wide and run like words."""
    return "".join(f"M{place % columns * 10} {place // columns * 10}{shape}" for place in places)


FILTERS = {
    "base64_sha256": base64_sha256,
    "block_quote": block_quote,
    "compact_json": compact_json,
    "css_share": css_share,
    "legible": colours.legible,
    "markdown": markdown,
    "plain": plain,
    "points": points,
    "prose": prose,
    "stamped": stamped,
    "svg_url": svg_url,
    "tint": colours.tint,
}
