"""Page one as Markdown, and the few lines for a terminal. Both share the HTML's sentences, so both are unescaped."""

import html
import re

from reportgen.render.environment import CONTROL
from reportgen.render.view import View


def markdown(view: View) -> str:
    return re.sub(r"\n{3,}", "\n\n", CONTROL.sub("", html.unescape(view.render("summary.md")))).strip() + "\n"


def terminal(view: View) -> str:
    return html.unescape(view.render("terminal.txt")).rstrip()
