"""Makes each output once, and only the parts that it needs."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import msgspec

from reportgen.core.result import Evaluation
from reportgen.render import html, pdf, tables, text
from reportgen.render.environment import blaming
from reportgen.render.view import View
from reportgen.render.withholding import without_hidden_sections

Drawer = Callable[[Evaluation, list[str], dict[str, Any], str], Callable[[], dict[str, bytes]]]
"""Starts drawing charts, and returns the function that waits for them."""


def draw_here(result: Evaluation, names: list[str], words: dict[str, Any], kind: str) -> Callable[[], dict[str, bytes]]:
    def drawn() -> dict[str, bytes]:
        from reportgen.charts.drawing import draw

        return draw(result, names, words, kind)

    return drawn


def _encoded(result: Evaluation) -> bytes:
    return msgspec.json.encode(result) + b"\n"


class Documents:
    def __init__(self, result: Evaluation, templates: str | None = None, drawer: Drawer = draw_here) -> None:
        self._result, self._templates, self._drawer = result, templates, drawer
        self._pictures: dict[str, dict[str, bytes]] = {}

    @cached_property
    def _view(self) -> View:
        return View(without_hidden_sections(self._result), self._templates)

    @cached_property
    def _attached(self) -> dict[str, bytes]:
        return tables.attached(self._view.result, self._view.sections)

    def _start_charts(self, kind: str) -> Callable[[], dict[str, bytes]]:
        if kind in self._pictures or not self._view.charts:
            return lambda: self._pictures.get(kind, {})
        wait = self._drawer(self._view.result, self._view.charts, self._view.chart_words(), kind)
        return lambda: self._pictures.setdefault(kind, wait())

    def charts(self, kind: str) -> dict[str, bytes]:
        with blaming(self._templates):
            return self._start_charts(kind)()

    def json(self) -> bytes:
        """The whole result, whichever sections are hidden."""
        return _encoded(self._result)

    def html(self) -> bytes:
        with blaming(self._templates):
            charts, attached = self._start_charts("svg"), self._attached
            return html.page(self._view, charts(), attached).encode()

    def pdf(self) -> bytes:
        with blaming(self._templates):
            charts = self._start_charts("svg")
            squeeze, attached = pdf.fitting_squeeze(self._view), self._attached
            return pdf.pdf(self._view, charts(), attached, _encoded(self._view.result), squeeze)

    def md(self) -> bytes:
        with blaming(self._templates):
            return text.markdown(self._view).encode()

    def terminal(self) -> str:
        with blaming(self._templates):
            return text.terminal(self._view)

    def digest(self) -> dict[str, Any]:
        """The words and figures that a batch's index and JUnit file show for this report."""
        with blaming(self._templates):
            digest: dict[str, Any] = msgspec.json.decode(self._view.render("batch/digest.json"))
            return digest
