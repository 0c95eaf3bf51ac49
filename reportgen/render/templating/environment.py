"""The sandboxed Jinja environment, with the user's templates ahead of ours."""

import contextlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket
from jinja2.ext import Extension
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup
from msgspec import Struct

from reportgen.document.words import numbers
from reportgen.errors import InputError
from reportgen.render.templating import filters
from reportgen.version import __version__

_PACKAGE = Path(__file__).resolve().parents[2]
TEMPLATES = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
WORDING_FOLDERS = ("words/", "metrics/", "findings/")
"""All that a language consists of. The other templates are layouts."""


class _Cache(jinja2.FileSystemBytecodeCache):
    """Compiling the templates takes longer than a small report does, but a full disk must not stop one."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with contextlib.suppress(OSError):
            super().dump_bytecode(bucket)


class _Sandbox(ImmutableSandboxedEnvironment):
    def is_safe_attribute(self, obj: object, attr: str, value: object) -> bool:
        """The usual checks allow any public attribute of a Struct, but are slow to find that out."""
        is_public_field = isinstance(obj, Struct) and not attr.startswith("_")
        return is_public_field or super().is_safe_attribute(obj, attr, value)


class _LineBreakIsSpace(Extension):
    """Layouts drop the line break after a tag. In wording, that would run two sentences together."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return source.replace("\n", " \n") if name and name.startswith(WORDING_FOLDERS) else source


def _trimmed(value: object) -> object:
    """So that a macro can have lines of its own and still be followed by a full stop."""
    return value.strip() if isinstance(value, Markup) else value


@lru_cache(maxsize=8)
def environment(overrides: str | None = None) -> jinja2.Environment:
    if overrides and not Path(overrides).is_dir():
        raise InputError(f"--templates: there is no folder {overrides}.")
    try:
        cache = _Cache(pattern=f"reportgen-{__version__}-%s.cache")
    except (OSError, RuntimeError):
        cache = None
    sandbox = _Sandbox(
        loader=jinja2.FileSystemLoader([overrides, TEMPLATES] if overrides else TEMPLATES),
        autoescape=jinja2.select_autoescape(disabled_extensions=["toml", "md", "txt"], default=True),
        undefined=jinja2.StrictUndefined,
        bytecode_cache=cache,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=[_LineBreakIsSpace],
        finalize=_trimmed,
    )
    sandbox.filters |= numbers.FILTERS | filters.FILTERS
    return sandbox


@contextlib.contextmanager
def explaining_template_errors(overrides: str | None) -> Iterator[None]:
    """With templates of the user's own, a failure while rendering is most likely theirs."""
    try:
        yield
    except (jinja2.TemplateError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        if not overrides:
            raise
        place = f" ({error.name}, line {error.lineno})" if isinstance(error, jinja2.TemplateSyntaxError) else ""
        raise InputError(f"A template in {overrides} failed{place}: {type(error).__name__}: {error}.") from None
