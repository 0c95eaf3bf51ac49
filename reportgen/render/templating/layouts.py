"""Fills the layout templates for one result."""

from msgspec import Struct

from reportgen.core.result import Evaluation
from reportgen.document.model.text import CONTROL
from reportgen.render.templating.environment import environment


class Layouts(Struct, frozen=True):
    result: Evaluation
    overrides: str | None

    def fill(self, template: str, **model: object) -> str:
        """`r` is only for users' templates."""
        layout = environment(self.overrides).get_template(template)
        return CONTROL.sub("", layout.render(model, r=self.result, style=self.result.style))
