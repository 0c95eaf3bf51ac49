"""Page one as Markdown, for a pull request."""

import re

from reportgen.document.model.blocks import Section
from reportgen.render.templating.layouts import Layouts


def markdown(layouts: Layouts, page_one: Section) -> str:
    return re.sub(r"\n{3,}", "\n\n", layouts.fill("summary.md", page_one=page_one)).strip() + "\n"
