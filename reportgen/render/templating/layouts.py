"""Fills the layout templates for one result."""

from dataclasses import dataclass

from reportgen.core.result import Evaluation
from reportgen.document.model.text import CONTROL
from reportgen.render.templating.environment import environment


@dataclass(frozen=True)
class Layouts:
    result: Evaluation
    overrides: str | None

    def fill(self, template: str, **model: object) -> str:
        """`r` is only for users' templates."""
        layout = environment(self.overrides).get_template(template)
        return CONTROL.sub("", layout.render(model, r=self.result, style=self.result.style))
