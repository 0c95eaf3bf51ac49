"""All that gates are judged on."""

from dataclasses import dataclass

from reportgen.core.result import Comparison, Measured, Slices
from reportgen.core.review.question import Question
from reportgen.core.tasks.task import Task


@dataclass(frozen=True)
class GateEvidence:
    task: Task
    question: Question
    figures: Measured
    scored_cases: int
    slices: Slices
    comparison: Comparison | None
