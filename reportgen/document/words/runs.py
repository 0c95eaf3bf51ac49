"""Reads what a phrase of templates/ gives into typed runs."""

import re
from collections import Counter
from html.parser import HTMLParser

from jinja2 import TemplateError
from markupsafe import Markup
from msgspec.structs import replace

from reportgen.document.model.text import CONTROL, Run, Text

TAGS = ("strong", "bdi", "a")
"""Strong, direction-isolated, and the name of an attached file."""


class _RunReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.runs: list[Run] = []
        self._depth: Counter[str] = Counter()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag not in TAGS or attrs:
            raise TemplateError(f"a phrase must suit every format, so it cannot hold {self.get_starttag_text()}")
        self._depth[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        self._depth[tag] -= 1

    def handle_data(self, data: str) -> None:
        depth = self._depth
        self.runs.append(Run(data, depth["strong"] > 0, depth["bdi"] > 0, depth["a"] > 0))


def _on_one_line(runs: list[Run]) -> Text:
    """Any stretch of white space becomes one space, and none is left at either end."""
    tidy: list[Run] = []
    for run in runs:
        text = re.sub(r"\s+", " ", CONTROL.sub("", run.text))
        if not tidy or tidy[-1].text.endswith(" "):
            text = text.lstrip()
        if text:
            tidy.append(replace(run, text=text))
    if tidy:
        tidy[-1] = replace(tidy[-1], text=tidy[-1].text.rstrip())
    return Text(tuple(run for run in tidy if run.text))


def as_text(phrase: object) -> Text:
    """Only Markup, which a template has escaped, is read for tags. Anything else is taken letter for letter."""
    if not isinstance(phrase, Markup):
        return _on_one_line([Run(str(phrase))])
    if "<" not in phrase:  # Most phrases, and a parser is slow to start.
        return _on_one_line([Run(phrase.unescape())])
    reader = _RunReader()
    reader.feed(str(phrase))
    reader.close()
    return _on_one_line(reader.runs)
