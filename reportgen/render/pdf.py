"""The report as a tagged PDF that carries its own numbers. Nothing here reaches the network or a file."""

import datetime
import hashlib
import io
import logging
import re
import unicodedata
import zlib
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

import pydyf

from reportgen.document.model.blocks import Document
from reportgen.errors import InputError
from reportgen.render.html import page
from reportgen.render.templating.layouts import Layouts
from reportgen.render.typesetter import Complaint, engine, typesetting

RESULT_NAME = "result.json"
EMOJI = range(0x1F000, 0x1FB00)
log = logging.getLogger("reportgen")


Press = Callable[..., Callable[[], Any]]
"""Starts a function of this module on its arguments, here or in another process, and returns the one that waits."""


def press_here(work: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
    return partial(work, *arguments)


def start_counting_pages(layouts: Layouts, document: Document, press: Press) -> Callable[[], int]:
    return press(_count_pages, page(layouts, document, {}, {}, on_paper=True), _stylesheet(layouts))


def start(
    layouts: Layouts, document: Document, charts: Mapping[str, bytes], attached: Mapping[str, bytes], press: Press
) -> Callable[[], bytes]:
    """Returns the function that waits for the PDF."""
    html = page(layouts, document, charts, {}, on_paper=True)
    options = _stylesheet(layouts), layouts.result.style.pdf, attached, document.date
    wait_for_press = press(_written, html, *options)

    def finished() -> bytes:
        content, complaints = wait_for_press()
        if lacking := _letters_without_a_font(complaints):
            _warn_of_missing_font(lacking)
            with_codes = html.translate({ord(letter): _code(letter) for letter in lacking})
            content, complaints = press(_written, with_codes, *options)()
        _pass_on(complaints)
        return bytes(content)

    return finished


def _count_pages(html: str, css: str) -> int:
    with typesetting():
        return len(_laid_out(html, css).pages)


def _stylesheet(layouts: Layouts) -> str:
    return layouts.fill("report.css") + layouts.fill("print.css")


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


def _attachment(name: str, content: bytes, date: datetime.date) -> Any:
    """Dated by the report, so that the same result gives the same bytes."""
    midnight = datetime.datetime.combine(date, datetime.time(), datetime.UTC)
    return engine().Attachment(
        file_obj=io.BytesIO(content),
        name=name,
        description=name,
        created=midnight,
        modified=midnight,
        relationship="Data",
    )


def _compress(stream: Any) -> None:
    """pydyf would do so at its slowest level, and then all over again to derive the file's identifier."""
    content = pydyf.Stream(stream.stream).data.partition(b"\nstream\n")[2].removesuffix(b"\nendstream")
    stream.stream, stream.compress = [zlib.compress(content)], False
    stream.extra["Filter"] = "/FlateDecode"


def _finish_streams(pages: Any, pdf: Any) -> None:
    for stream in (part for part in pdf.objects if isinstance(part, pydyf.Stream)):
        stream.extra.pop("Interpolate", None)  # WeasyPrint asks viewers to smooth every picture, which PDF/A forbids.
        if stream.compress:
            _compress(stream)


def _written(
    html: str, css: str, kind: str, attached: Mapping[str, bytes], date: datetime.date
) -> tuple[bytes, list[Complaint]]:
    identifier = hashlib.sha256(html.encode()).hexdigest()[:32].encode()
    with typesetting() as complaints:
        pages = _laid_out(html, css)
        pages.metadata.attachments = [_attachment(name, content, date) for name, content in attached.items()]
        content = pages.write_pdf(finisher=_finish_streams, pdf_variant=f"pdf/{kind}", pdf_identifier=identifier)
        return content, complaints


def _letters_without_a_font(complaints: list[Complaint]) -> list[str]:
    messages = " ".join(complaint.message for complaint in complaints if complaint.message.startswith(".notdef"))
    return sorted({chr(int(code, 16)) for code in re.findall(r"\(U\+([0-9A-F]+)\)", messages)})


def _code(letter: str) -> str:
    return f"[U+{ord(letter):04X}]"


def _font_package(letters: list[str]) -> str:
    names = " ".join(unicodedata.name(letter, "") for letter in letters)
    if re.search("CJK|HIRAGANA|KATAKANA|HANGUL", names):
        return "fonts-noto-cjk"
    if any(ord(letter) in EMOJI for letter in letters):
        return "fonts-noto-color-emoji"
    return "fonts-noto-core"


def _warn_of_missing_font(letters: list[str]) -> None:
    log.warning(
        "No installed font has %s, so the PDF shows codes such as %s there. "
        "Install a font that does (on Debian or Ubuntu: %s).",
        " ".join(letters[:8]),
        _code(letters[0]),
        _font_package(letters),
    )


def _pass_on(complaints: list[Complaint]) -> None:
    for complaint in complaints:
        message = re.sub(r"data:[^\s'\"]{40,}", "data:...", complaint.message)
        if complaint.level >= logging.ERROR:
            raise InputError(f"The PDF would be incomplete: {message}. Check the logo and any templates of your own.")
        log.warning("In the PDF: %s", message)
