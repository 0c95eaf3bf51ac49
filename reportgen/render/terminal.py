"""The Summary as a few lines for a terminal."""

from reportgen.document.context import Context
from reportgen.document.model.summary import Summary
from reportgen.render.templating.layouts import Layouts


def terminal(layouts: Layouts, context: Context, summary: Summary) -> str:
    return layouts.fill("terminal.txt", summary=summary, phrases=context.phrases).rstrip()
