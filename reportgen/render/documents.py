"""Makes each output once, and only the parts that it needs."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any

from msgspec.structs import replace

from reportgen.charts.inputs import Chart
from reportgen.core.result import Evaluation
from reportgen.document import limits
from reportgen.document.contents import attached_tables
from reportgen.document.context import Context
from reportgen.document.exports import charts_with_legends, exported_charts
from reportgen.document.model.blocks import Document
from reportgen.document.model.summary import Summary
from reportgen.document.report import charts_of, page_one_alone, summary_of, whole_document
from reportgen.document.summary.digest import digest
from reportgen.document.summary.overview import hint, suggestion
from reportgen.document.withholding import without_hidden_sections
from reportgen.render import html, json, markdown, pdf, tables, terminal
from reportgen.render.templating import overrides
from reportgen.render.templating.environment import environment, explaining_template_errors
from reportgen.render.templating.layouts import Layouts

Pictures = dict[str, bytes]
Drawer = Callable[[Mapping[str, Chart], str, str], Callable[[], Pictures]]
"""Starts drawing charts in an accent colour and a format, and returns the function that waits for them."""


def draw_here(charts: Mapping[str, Chart], accent: str, kind: str) -> Callable[[], Pictures]:
    def drawn() -> Pictures:
        from reportgen.charts.drawing import draw

        return draw(charts, accent, kind)

    return drawn


class Documents:
    def __init__(
        self,
        result: Evaluation,
        templates: str | None = None,
        drawer: Drawer = draw_here,
        reference_doc: bytes | None = None,
        press: pdf.Press | None = None,
    ) -> None:
        self._result = result
        self._templates = templates
        self._drawer = drawer
        self._reference_doc = reference_doc
        self._press = press or pdf.press_here
        self._drawing: Callable[[], Pictures] | None = None
        self._setting: Callable[[], bytes] | None = None

    @cached_property
    def _context(self) -> Context:
        sandbox = environment(self._templates)
        if self._templates:
            overrides.refuse_unused(self._templates)
        return Context.of(without_hidden_sections(self._result), sandbox)

    @cached_property
    def _layouts(self) -> Layouts:
        return Layouts(self._context.of_rows.result, self._templates)

    @cached_property
    def _summary(self) -> Summary:
        return summary_of(self._context)

    @cached_property
    def _attached(self) -> dict[str, bytes]:
        return tables.csv_files(self._context.of_rows.result, attached_tables(self._context.result))

    @cached_property
    def _on_screen(self) -> Document:
        return whole_document(self._context, self._summary, limits.ROOM_ON_SCREEN)

    def _start(self, charts: Mapping[str, Chart], kind: str) -> Callable[[], Pictures]:
        return cache(self._drawer(charts, self._result.style.accent, kind)) if charts else dict

    def start_charts(self) -> Callable[[], Pictures]:
        """Those of the pages. Returns the function that waits for them."""
        if self._drawing is None:
            with explaining_template_errors(self._templates):
                self._drawing = self._start(charts_of(self._context), "svg")
        return self._drawing

    def _room_on_paper(self, context: Context) -> limits.Room:
        """The most that leaves the summary on one page."""
        *roomier, tightest = limits.ROOMS_ON_PAPER
        for room in roomier:
            count_pages = pdf.start_counting_pages(
                self._layouts, page_one_alone(context, self._summary, room), self._press
            )
            _ = self._attached  # Made meanwhile.
            if count_pages() == 1:
                return room
        return tightest

    def _start_next(self, charts: Mapping[str, Chart], kind: str) -> Callable[[], Pictures]:
        if self._drawing:
            self._drawing()  # A drawer takes one task at a time.
        return self._start(charts, kind)

    def charts(self, kind: str) -> Pictures:
        """To stand alone."""
        with explaining_template_errors(self._templates):
            return self._start_next(exported_charts(self._context, self._on_screen), kind)()

    def json(self) -> bytes:
        """The whole result, whichever sections are hidden."""
        return json.encoded(self._result)

    def html(self) -> bytes:
        with explaining_template_errors(self._templates):
            wait_for_charts = self.start_charts()
            document, attached = self._on_screen, self._attached
            return html.page(self._layouts, document, wait_for_charts(), attached, on_paper=False).encode()

    def start_pdf(self) -> Callable[[], bytes]:
        """Returns the function that waits for it."""
        if self._setting is None:
            with explaining_template_errors(self._templates):
                wait_for_charts = self.start_charts()
                context = replace(self._context, medium="pdf")
                document = whole_document(context, self._summary, self._room_on_paper(context))
                attached = {pdf.RESULT_NAME: json.encoded(context.of_rows.result), **self._attached}
                self._setting = cache(pdf.start(self._layouts, document, wait_for_charts(), attached, self._press))
        return self._setting

    def pdf(self) -> bytes:
        with explaining_template_errors(self._templates):
            return self.start_pdf()()

    def docx(self) -> bytes:
        with explaining_template_errors(self._templates):
            context = replace(self._context, medium="word")
            document = whole_document(context, self._summary, limits.ROOM_ON_SCREEN)
            wait_for_charts = self._start_next(charts_with_legends(context, document), "png")
            from reportgen.render.word.document import word_file

            return word_file(self._layouts, document, wait_for_charts(), self._reference_doc)

    def md(self) -> bytes:
        with explaining_template_errors(self._templates):
            document = page_one_alone(self._context, self._summary, limits.ROOM_ON_SCREEN)
            return markdown.markdown(self._layouts, document.page_one).encode()

    def terminal(self) -> str:
        with explaining_template_errors(self._templates):
            return terminal.terminal(self._layouts, self._context, self._summary)

    def hint(self) -> str:
        """What the author could add to make page one easier to read. Empty if nothing."""
        with explaining_template_errors(self._templates):
            return str(hint(self._context))

    def suggestion(self) -> str:
        """A setting under which the model might be judged more fairly. Empty if none."""
        with explaining_template_errors(self._templates):
            return str(suggestion(self._context))

    def digest(self) -> dict[str, Any]:
        """The words and figures that a batch's index and JUnit file show for this report."""
        with explaining_template_errors(self._templates):
            return digest(self._context, self._summary)
