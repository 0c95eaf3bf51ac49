"""All that gates are judged on."""

from msgspec import Struct

from reportgen.core.result import Comparison, Measured, Slices
from reportgen.core.review.question import Question
from reportgen.core.tasks.task import Task


class GateEvidence(Struct, frozen=True):
    task: Task
    question: Question
    figures: Measured
    scored_cases: int
    slices: Slices
    comparison: Comparison | None
