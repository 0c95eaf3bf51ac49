"""The choices that give a report's figures their meaning."""

from typing import TYPE_CHECKING

from msgspec import Struct

from reportgen.core.result import Reading
from reportgen.settings import Settings

if TYPE_CHECKING:
    from reportgen.core.data.cases import Study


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


def question_of(study: "Study", settings: Settings) -> Question:
    cases = study.cases
    return Question(
        positive=cases.name_of(cases.positive),
        background=cases.name_of(cases.background),
        beta=settings.beta,
        prevalence=settings.prevalence,
        has_declared_classes=bool(settings.classes),
        reading=study.reading,
        grades=cases.grades,
        min_confidence=settings.min_confidence,
    )
