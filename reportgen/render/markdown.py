"""The Summary as Markdown, for a pull request."""

import re

from reportgen.document.context import Context
from reportgen.document.model.summary import Summary
from reportgen.render.templating.layouts import Layouts


def markdown(layouts: Layouts, context: Context, summary: Summary) -> str:
    text = layouts.fill("summary.md", summary=summary, phrases=context.phrases)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"
