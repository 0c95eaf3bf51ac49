"""The metrics of a model that handles the cases that it is sure of, and hands the rest to people."""

from dataclasses import dataclass
from typing import ClassVar

from reportgen.core.data.cases import Cases
from reportgen.core.data.confidence import has_confidence
from reportgen.core.metrics.definition import PERCENTAGE, Choice, Metric, Unit


@dataclass(frozen=True, kw_only=True, eq=False)
class OfConfidence(Metric):
    """A proportion: the handled among all cases or, if it `is_of_handled`, the right among the handled."""

    needs_scores: ClassVar[bool] = True

    is_of_handled: bool
    unit: Unit = PERCENTAGE
    most: float = 1.0
    in_groups: bool = False
    depends_on: frozenset[Choice] = frozenset({"min_confidence", "blanks"})

    def applies_to(self, cases: Cases) -> bool:
        return cases.min_confidence is not None and has_confidence(cases)


AUTOMATED_RATE = OfConfidence(
    id="automated_rate", template="scores/automated_rate", is_of_handled=False, aliases=("automation_rate", "coverage")
)
AUTOMATED_ACCURACY = OfConfidence(
    id="automated_accuracy",
    template="scores/automated_accuracy",
    is_of_handled=True,
    why_undefined="never_sure",
    aliases=("selective_accuracy",),
)
