"""The report as a tagged PDF that carries its own numbers. Nothing here reaches the network or a file."""

import datetime
import hashlib
import io
import logging
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from reportgen.errors import InputError
from reportgen.render.html import page
from reportgen.render.typesetter import Complaint, engine, typesetting
from reportgen.render.view import View

RESULT_NAME = "result.json"
MOST_SQUEEZE = 5
log = logging.getLogger("reportgen")


def _fetcher() -> Any:
    return engine().urls.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)


@lru_cache(maxsize=8)
def _parsed(css: str) -> tuple[Any, Any]:
    """A stylesheet and fonts of its own, so that its @font-face rules reach no report in another style."""
    fonts = engine().text.fonts.FontConfiguration()
    return engine().CSS(string=css, url_fetcher=_fetcher(), font_config=fonts), fonts


def _laid_out(html: str, css: str) -> Any:
    sheet, fonts = _parsed(css)
    # WeasyPrint 70 breaks a line after its first word when a run of text fits but for its last space.
    html = re.sub(r"[ \n]+(<strong>|<small>|</(?:p|li|td|th|h3)>)", r"\1 ", html)
    # Without a base, a relative address would be dropped in silence and not refused.
    source = engine().HTML(string=html, url_fetcher=_fetcher(), base_url="file:///")
    return source.render(font_config=fonts, stylesheets=[sheet])


def stylesheet(view: View) -> str:
    return view.render("report.css") + view.render("print.css")


def fitting_squeeze(view: View) -> int:
    """How much of the summary must move on for it to fill exactly one page."""
    css = stylesheet(view)
    with typesetting():
        fits = (n for n in range(MOST_SQUEEZE) if len(_laid_out(page(view, {}, {}, n, whole=False), css).pages) == 1)
        return next(fits, MOST_SQUEEZE)


def _font_advice(letters: list[str]) -> str:
    names = " ".join(unicodedata.name(letter, "") for letter in letters)
    if re.search("CJK|HIRAGANA|KATAKANA|HANGUL", names):
        return "fonts-noto-cjk"
    return (
        "fonts-noto-color-emoji" if any(0x1F000 <= ord(letter) < 0x1FB00 for letter in letters) else "fonts-noto-core"
    )


def _written(view: View, html: str, files: Mapping[str, bytes]) -> tuple[bytes, list[Complaint]]:
    result = view.result
    midnight = datetime.datetime.combine(result.about.date, datetime.time(), datetime.UTC)
    with typesetting() as complaints:
        document = _laid_out(html, stylesheet(view))
        document.metadata.attachments = [
            engine().Attachment(
                file_obj=io.BytesIO(content),
                name=name,
                description=name,
                created=midnight,
                modified=midnight,
                relationship="Data",
            )
            for name, content in files.items()
        ]
        identifier = hashlib.sha256(html.encode()).hexdigest()[:32].encode()
        return document.write_pdf(pdf_variant=f"pdf/{result.style.pdf}", pdf_identifier=identifier), complaints


def pdf(view: View, charts: Mapping[str, bytes], tables: Mapping[str, bytes], stored: bytes, squeeze: int) -> bytes:
    html, files = page(view, charts, tables, squeeze), {RESULT_NAME: stored, **tables}
    content, complaints = _written(view, html, files)
    points = (re.findall(r"\(U\+([0-9A-F]+)\)", message) for _, message in complaints if message.startswith(".notdef"))
    if lacking := sorted({chr(int(point, 16)) for found in points for point in found}):
        codes = {ord(letter): f"[U+{ord(letter):04X}]" for letter in lacking}
        log.warning(
            "No installed font has %s, so the PDF shows codes such as %s there. "
            "Install a font that does (on Debian or Ubuntu: %s).",
            " ".join(lacking[:8]),
            codes[ord(lacking[0])],
            _font_advice(lacking),
        )
        content, complaints = _written(view, html.translate(codes), files)
    for level, logged in complaints:
        message = re.sub(r"data:[^\s'\"]{40,}", "data:...", logged)
        if level >= logging.ERROR:
            raise InputError(f"The PDF would be incomplete: {message}. Check the logo and any templates of your own.")
        if level >= logging.WARNING:
            log.warning("In the PDF: %s", message)
    return content
