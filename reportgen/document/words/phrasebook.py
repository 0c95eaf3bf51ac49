"""One file of wording, and the ways to ask it for a phrase."""

from collections.abc import Callable
from typing import Any

from jinja2 import TemplateError
from jinja2.environment import TemplateModule
from jinja2.runtime import Macro

from reportgen.document.model.tables import Column, ColumnKind
from reportgen.document.model.text import Text
from reportgen.document.words.runs import as_text


class Phrasebook:
    """A phrase is a macro, or a variable where it needs no facts."""

    def __init__(self, path: str, module: TemplateModule) -> None:
        self._path = path
        self.module = module

    def has(self, phrase: str) -> bool:
        return hasattr(self.module, phrase)

    def entry(self, phrase: str) -> Any:
        if not self.has(phrase):
            raise TemplateError(f"{self._path} does not define {phrase}")
        return getattr(self.module, phrase)

    def __call__(self, phrase: str, /, **facts: object) -> Text:
        entry = self.entry(phrase)
        return as_text(entry(**facts) if isinstance(entry, Macro) else entry)

    def choosing_facts(self, phrase: str, fact_named: Callable[[str], object]) -> Text:
        """The phrase takes the facts that it names as its parameters."""
        entry = self.entry(phrase)
        wanted = entry.arguments if isinstance(entry, Macro) else ()
        return self(phrase, **{name: fact_named(name) for name in wanted})

    def pick(self, choices: str, key: str) -> Text:
        """From a dictionary of phrases."""
        if key not in self.entry(choices):
            raise TemplateError(f"{self._path} has no {key} in {choices}")
        return as_text(self.entry(choices)[key])

    def column(self, key: str, kind: ColumnKind = "words") -> Column:
        """From the file's dictionary `headings`."""
        return Column(self.pick("headings", key), kind)

    def columns(self, *keys: str, kind: ColumnKind = "words") -> tuple[Column, ...]:
        return tuple(self.column(key, kind) for key in keys)
