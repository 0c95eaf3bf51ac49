"""The choices that give a report's figures their meaning."""

from msgspec import Struct

from reportgen.core.result import Reading


class Question(Struct, frozen=True):
    """Figures can be compared only where they answer the same one."""

    positive: str | None
    background: str | None
    beta: float | None
    prevalence: float | None
    has_declared_classes: bool
    reading: Reading
    """It says how blanks were treated."""
    grades: dict[str, float] = {}
    min_confidence: float | None = None
