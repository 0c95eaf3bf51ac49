"""A batch's index.html and junit.xml."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.core.result import Style
from reportgen.document.index import Report, index_of
from reportgen.document.model.text import CONTROL
from reportgen.render.templating.environment import environment, explaining_template_errors


class Pages(NamedTuple):
    html: str
    junit: str


def pages(reports: Sequence[Report], status: int, finished: bool, templates: str | None) -> Pages:
    model = {"index": index_of(reports), "finished": finished, "style": Style()}
    # A user's report.css may ask the result for its style, though an index has no result.
    for_users = {"reports": reports, "status": status, "r": {"style": Style()}}

    def filled(template: str) -> str:
        return CONTROL.sub("", environment(templates).get_template(template).render(model | for_users))

    with explaining_template_errors(templates):
        return Pages(filled("batch/index.html"), filled("batch/junit.xml"))
