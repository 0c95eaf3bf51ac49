"""Text as typed runs, so that each format shows emphasis in its own way and users' text stays text."""

import re

from markupsafe import Markup, escape
from msgspec import Struct
from msgspec.structs import replace

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
"""Control codes, marks that reorder text, and all else that XML 1.0 forbids."""


class Run(Struct, frozen=True):
    text: str
    is_strong: bool = False
    is_isolated: bool = False
    """A name in a right-to-left script, which must not reorder the words around it."""
    is_attachment: bool = False
    """The name of a file that the document carries."""

    def __html__(self) -> Markup:
        """Jinja calls this, so a run keeps its type when a template puts it into a longer sentence."""
        markup = escape(self.text)
        if self.is_isolated:
            markup = Markup("<bdi>{}</bdi>").format(markup)
        if self.is_attachment:
            markup = Markup("<a>{}</a>").format(markup)
        if self.is_strong:
            markup = Markup("<strong>{}</strong>").format(markup)
        return markup


class Text(Struct, frozen=True):
    """One line of words. `str` gives it without emphasis."""

    runs: tuple[Run, ...] = ()

    def __str__(self) -> str:
        return "".join(run.text for run in self.runs)

    def __bool__(self) -> bool:
        return bool(self.runs)

    def __html__(self) -> Markup:
        return Markup("".join(run.__html__() for run in self.runs))

    @property
    def capitalized(self) -> "Text":
        if not self.runs:
            return self
        first, *rest = self.runs
        return Text((replace(first, text=first.text[0].upper() + first.text[1:]), *rest))


EMPTY = Text()


def literal(text: str) -> Text:
    return Text((Run(text),)) if text else EMPTY


def joined(*sentences: Text) -> Text:
    """With a space between them. Empty ones are left out."""
    runs: list[Run] = []
    for sentence in filter(None, sentences):
        if runs:
            runs.append(Run(" "))
        runs += sentence.runs
    return Text(tuple(runs))
