"""The report as a tagged PDF that carries its own numbers. Nothing here reaches the network or a file."""

import contextlib
import datetime
import hashlib
import io
import logging
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from reportgen.errors import InputError, ReportgenError
from reportgen.render.html import page
from reportgen.render.view import View

RESULT_NAME = "result.json"
MOST_SQUEEZE = 5
log = logging.getLogger("reportgen")


@cache
def engine() -> tuple[Any, Any]:
    """WeasyPrint, and the fonts that it has loaded."""
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
            import weasyprint
            from weasyprint.text.fonts import FontConfiguration
    except OSError:
        raise ReportgenError(
            "A PDF needs Pango, which is not installed. On Debian or Ubuntu: "
            "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-inter. "
            "On macOS: brew install pango. HTML works without it: -o report.html."
        ) from None
    return weasyprint, FontConfiguration()


def _fetcher() -> Any:
    return engine()[0].urls.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)


@lru_cache(maxsize=8)
def _stylesheet(css: str) -> Any:
    weasyprint, fonts = engine()
    return weasyprint.CSS(string=css, url_fetcher=_fetcher(), font_config=fonts)


@contextlib.contextmanager
def _listening() -> Iterator[list[logging.LogRecord]]:
    """WeasyPrint only logs a broken picture or a missing glyph, and carries on."""
    records: list[logging.LogRecord] = []

    def keep(record: logging.LogRecord) -> bool:
        records.append(record)
        return False

    logger = logging.getLogger("weasyprint")
    logger.addFilter(keep)
    try:
        yield records
    except engine()[0].urls.FatalURLFetchingError as error:
        raise InputError(
            f"A template or the logo refers to another file or address, which is never fetched: {error}"
        ) from None
    finally:
        logger.removeFilter(keep)


def _laid_out(html: str, css: str) -> Any:
    weasyprint, fonts = engine()
    # WeasyPrint 70 breaks a line after its first word when a run of text fits but for its last space.
    html = re.sub(r"[ \n]+(<strong>|<small>|</(?:p|li|td|th|h3)>)", r"\1 ", html)
    # Without a base, a relative address would be dropped in silence and not refused.
    source = weasyprint.HTML(string=html, url_fetcher=_fetcher(), base_url="file:///")
    return source.render(font_config=fonts, stylesheets=[_stylesheet(css)])


def stylesheet(view: View) -> str:
    return view.render("report.css") + view.render("print.css")


def fitting_squeeze(view: View) -> int:
    """How much of the summary must move on for it to fill exactly one page."""
    css = stylesheet(view)
    with _listening():
        fits = (n for n in range(MOST_SQUEEZE) if len(_laid_out(page(view, {}, {}, n, whole=False), css).pages) == 1)
        return next(fits, MOST_SQUEEZE)


def _font_advice(letters: list[str]) -> str:
    names = " ".join(unicodedata.name(letter, "") for letter in letters)
    if re.search("CJK|HIRAGANA|KATAKANA|HANGUL", names):
        return "fonts-noto-cjk"
    return (
        "fonts-noto-color-emoji" if any(0x1F000 <= ord(letter) < 0x1FB00 for letter in letters) else "fonts-noto-core"
    )


def _written(view: View, html: str, files: Mapping[str, bytes]) -> tuple[bytes, list[logging.LogRecord]]:
    weasyprint, result = engine()[0], view.result
    midnight = datetime.datetime.combine(result.about.date, datetime.time(), datetime.UTC)
    with _listening() as records:
        document = _laid_out(html, stylesheet(view))
        document.metadata.attachments = [
            weasyprint.Attachment(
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
        return document.write_pdf(pdf_variant=f"pdf/{result.style.pdf}", pdf_identifier=identifier), records


def pdf(view: View, charts: Mapping[str, bytes], tables: Mapping[str, bytes], stored: bytes, squeeze: int) -> bytes:
    html, files = page(view, charts, tables, squeeze), {RESULT_NAME: stored, **tables}
    content, records = _written(view, html, files)
    points = (
        re.findall(r"\(U\+([0-9A-F]+)\)", r.getMessage()) for r in records if r.getMessage().startswith(".notdef")
    )
    if lacking := sorted({chr(int(point, 16)) for found in points for point in found}):
        codes = {ord(letter): f"[U+{ord(letter):04X}]" for letter in lacking}
        log.warning(
            "No installed font has %s, so the PDF shows codes such as %s there. "
            "Install a font that does (on Debian or Ubuntu: %s).",
            " ".join(lacking[:8]),
            codes[ord(lacking[0])],
            _font_advice(lacking),
        )
        content, records = _written(view, html.translate(codes), files)
    for record in records:
        message = re.sub(r"data:[^\s'\"]{40,}", "data:...", record.getMessage())
        if record.levelno >= logging.ERROR:
            raise InputError(f"The PDF would be incomplete: {message}. Check the logo and any templates of your own.")
        if record.levelno >= logging.WARNING:
            log.warning("In the PDF: %s", message)
    return content
