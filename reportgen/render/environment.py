"""The sandboxed Jinja environment, with the user's templates ahead of ours."""

import contextlib
import html
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from reportgen.errors import InputError
from reportgen.render import colours, figures
from reportgen.version import __version__

_PACKAGE = Path(__file__).resolve().parents[1]
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
"""Control codes, marks that reorder text, and all else that XML 1.0 forbids."""


class _Cache(jinja2.FileSystemBytecodeCache):
    """Compiling the templates takes longer than a small report does, but a full disk must not stop one."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):
            super().dump_bytecode(bucket)


def _prose(text: str) -> Markup:
    """The user's Markdown. Raw HTML stays text, images are not fetched, and headings rank below the report's."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return Markup(re.sub(r"<h\d>(.*?)</h\d>", r"<p><strong>\1</strong></p>", parser.render(CONTROL.sub("", text))))


def plain(markup: object) -> str:
    """A template's HTML as one line of text."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", CONTROL.sub("", str(Markup.escape(markup))))).split())


def _markdown(markup: object) -> str:
    """A template's HTML as one line of Markdown, in which users' text stays text."""
    pieces = re.split(r"</?strong>", str(Markup.escape(markup)))
    # Some sites take @name and #1 for mentions and links.
    escaped = (
        re.sub(r"([\\`*_\[\]<>|~$&#@!]|:(?=//)|(?<=www)\.)", r"\\\1", plain(Markup(f"x{piece}x"))[1:-1])
        for piece in pieces
    )
    return " ".join("**".join(escaped).split())


@lru_cache(maxsize=8)
def environment(overrides: str | None = None) -> jinja2.Environment:
    if overrides and not Path(overrides).is_dir():
        raise InputError(f"--templates: there is no folder {overrides}.")
    try:
        cache = _Cache(pattern=f"reportgen-{__version__}-%s.cache")
    except (OSError, RuntimeError):
        cache = None
    sandbox = ImmutableSandboxedEnvironment(
        loader=jinja2.FileSystemLoader([overrides, TEMPLATES] if overrides else TEMPLATES),
        autoescape=jinja2.select_autoescape(disabled_extensions=["toml"], default=True),
        undefined=jinja2.StrictUndefined,
        bytecode_cache=cache,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    sandbox.filters |= figures.FILTERS | {
        "prose": _prose,
        "plain": plain,
        "markdown": _markdown,
        "tint": colours.tint,
        "legible": colours.legible,
    }
    return sandbox


@contextlib.contextmanager
def blaming(overrides: str | None) -> Iterator[None]:
    """With templates of the user's own, a failure while rendering is most likely theirs."""
    try:
        yield
    except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        if not overrides:
            raise
        place = f" ({error.name}, line {error.lineno})" if isinstance(error, jinja2.TemplateSyntaxError) else ""
        raise InputError(f"A template in {overrides} failed{place}: {type(error).__name__}: {error}.") from None
