"""What a check is given, and what it gives back."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from msgspec import Struct, field

from reportgen.core.data.table import Table
from reportgen.core.result import (
    Amount,
    Comparison,
    Costs,
    Measured,
    Reading,
    ScoreAnalysis,
    Severity,
    Slices,
    Training,
    Weakness,
)
from reportgen.core.tasks.task import Task
from reportgen.core.uncertainty.interface import Uncertainty

MATERIAL_SHARE = 0.05


class ReadingEvidence(Struct, frozen=True):
    """All that there is to check where no truth has arrived."""

    reading: Reading
    cases: int


class FindingEvidence(Struct, frozen=True, dict=True):
    task: Task
    positive: str | None
    reading: Reading
    figures: Measured
    table: Table | None
    uncertainty: Uncertainty
    headline: list[str]
    on_page_one: list[str]
    """The metrics behind its pictures, and those that are pinned or gated. No finding there attacks any other."""
    primary: str
    min_group: int
    costs: Costs | None
    scores: ScoreAnalysis | None
    slices: Slices
    weak_groups: list[Weakness]
    segments: list[Weakness]
    training: Training | None
    comparison: Comparison | None

    @property
    def cases(self) -> int:
        return self.figures.cases

    @cached_property
    def true_classes(self) -> list[str]:
        return self.figures.true_classes

    def cases_in(self, classes: Iterable[str]) -> int:
        return sum(self.figures.counts[name].cases for name in classes)


class Concern(Struct, frozen=True):
    """A finding, but for its id, which is the name of the check that raised it."""

    severity: Severity
    affected: Amount
    facts: dict[str, Any] = field(default_factory=dict)
    """What its template needs."""
