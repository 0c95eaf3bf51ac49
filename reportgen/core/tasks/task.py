"""What each kind of task is like. Code asks a Task, and never compares its name."""

from dataclasses import dataclass
from typing import Literal

from msgspec import Struct

from reportgen.core.result import Evaluation, TaskName

Family = Literal["any", "one_label", "many_classes", "label_sets", "grades", "entities"]
"""Metrics that make sense for the same tasks. A metric is of one family, and a task names those that it measures."""

MistakeKind = Literal[
    "miss",
    "false_alarm",
    "wrong_answer",
    "wrong",
    "foreground",
    "misnamed",
    "missed_label",
    "wrong_label",
    "imperfect",
    "far",
    "missed_entity",
    "wrong_entity",
    "misordered",
]
"""The ways to be wrong that a reader is told of. measurement/mistake_kinds.py defines each."""

HEADLINE_OF_SCORES = ("roc_auc", "average_precision")
"""For any task, where there are no predictions."""


class Focus(Struct, frozen=True):
    """Which of a test's classes stand apart from the others."""

    has_positive: bool
    has_background: bool
    true_classes: int


@dataclass(frozen=True, kw_only=True)
class Task:
    name: TaskName
    """As the result JSON gives it."""
    matrix: Literal["boxes", "grid", "label_boxes", "entity_kinds"]
    families: tuple[Family, ...]
    group_mistakes: tuple[MistakeKind, ...] = ("wrong",)
    """Those that groups are tested on."""
    skill_metric: str = "kappa"
    """The metric of predictions that is held against chance."""
    class_mistakes: tuple[MistakeKind, ...] = ("miss", "wrong_answer")
    """The two ways in which one class can fall."""
    counts_every_mistake_alike: bool = True
    """So it can lose to one fixed answer by being right less often."""
    is_ordered: bool = False
    is_of_entities: bool = False
    """Cases are tagged tokens, and it is judged on the entities that they make."""
    is_yes_or_no: bool = False
    """Its classes are the two answers to one question, so a lone score and a threshold say it all."""
    has_label_sets: bool = False
    """A case has any number of labels, and each label is a question of its own."""

    @property
    def picks_one_of_many(self) -> bool:
        return not (self.is_yes_or_no or self.has_label_sets)

    def headline(self, focus: Focus) -> tuple[str, ...]:
        """The metrics that lead the terminal's lines, the groups and the trend, unless the user pins others."""
        if focus.has_background:
            return ("micro_recall", "micro_precision", "micro_f1")
        if focus.has_positive:
            return ("accuracy", "macro_f1", "recall", "precision")
        return ("accuracy", "balanced_accuracy", "macro_f1")

    def mistake_kinds(self, focus: Focus) -> tuple[MistakeKind, ...]:
        """The first two are pictured on page one."""
        if focus.has_background:
            return ("wrong", "foreground", "misnamed")
        return ("wrong", "miss") if focus.has_positive else ("wrong",)

    def explained(self, focus: Focus) -> tuple[str, ...]:
        """The metrics of predictions that get a card."""
        if focus.has_background:
            return ("accuracy", "micro_recall", "micro_precision", "micro_f1")
        if focus.has_positive:
            return ("accuracy", "recall", "precision", "specificity", "f1")
        return ("accuracy", "macro_recall", "macro_precision", "macro_f1")

    def deciding_metric(self, focus: Focus) -> str:
        """The metric that compares two releases' predictions, unless the user chooses another."""
        # A stray answer does not change the question that two true classes and a positive one ask.
        if focus.has_positive and focus.true_classes == 2:
            return "f1"
        return "micro_f1" if focus.has_background else "macro_f1"


class _Binary(Task):
    def headline(self, focus: Focus) -> tuple[str, ...]:
        return ("recall", "precision", "false_positive_rate", "f1")

    def mistake_kinds(self, focus: Focus) -> tuple[MistakeKind, ...]:
        return ("miss", "false_alarm")

    def explained(self, focus: Focus) -> tuple[str, ...]:
        return ("recall", "specificity", "precision", "f1", "accuracy")

    def deciding_metric(self, focus: Focus) -> str:
        return "f1"


class _MultiLabel(Task):
    def headline(self, focus: Focus) -> tuple[str, ...]:
        return ("micro_recall", "micro_precision", "macro_f1", "subset_accuracy")

    def mistake_kinds(self, focus: Focus) -> tuple[MistakeKind, ...]:
        return ("missed_label", "wrong_label", "imperfect")

    def explained(self, focus: Focus) -> tuple[str, ...]:
        return ("micro_recall", "micro_precision", "macro_f1", "subset_accuracy")


class _Ordered(Task):
    def headline(self, focus: Focus) -> tuple[str, ...]:
        return ("quadratic_kappa", "accuracy", "within_one", "mean_absolute_error")

    def mistake_kinds(self, focus: Focus) -> tuple[MistakeKind, ...]:
        return ("wrong", "far")

    def explained(self, focus: Focus) -> tuple[str, ...]:
        return ("accuracy", "within_one", "mean_absolute_error", "quadratic_kappa")

    def deciding_metric(self, focus: Focus) -> str:
        return "quadratic_kappa"


class _Entities(Task):
    def headline(self, focus: Focus) -> tuple[str, ...]:
        return ("entity_recall", "entity_precision", "entity_f1")

    def mistake_kinds(self, focus: Focus) -> tuple[MistakeKind, ...]:
        return ("missed_entity", "wrong_entity")

    def explained(self, focus: Focus) -> tuple[str, ...]:
        return self.headline(focus)

    def deciding_metric(self, focus: Focus) -> str:
        return "entity_f1"


BINARY: Task = _Binary(
    name="binary",
    matrix="boxes",
    families=("any", "one_label"),
    group_mistakes=("miss", "false_alarm"),
    is_yes_or_no=True,
)
MULTICLASS = Task(name="multiclass", matrix="grid", families=("any", "one_label", "many_classes"))
MULTILABEL: Task = _MultiLabel(
    name="multilabel",
    matrix="label_boxes",
    families=("any", "label_sets"),
    group_mistakes=("imperfect",),
    skill_metric="micro_f1",
    has_label_sets=True,
)
ORDERED: Task = _Ordered(
    name="ordered",
    matrix="grid",
    families=(*MULTICLASS.families, "grades"),
    skill_metric="quadratic_kappa",
    counts_every_mistake_alike=False,
    is_ordered=True,
)
ENTITIES: Task = _Entities(
    name="entities",
    matrix="entity_kinds",
    families=(*MULTICLASS.families, "entities"),
    group_mistakes=("missed_entity",),
    class_mistakes=("missed_entity", "wrong_entity"),
    skill_metric="entity_f1",
    counts_every_mistake_alike=False,
    is_of_entities=True,
)
TASKS = {task.name: task for task in (BINARY, MULTICLASS, ORDERED, MULTILABEL, ENTITIES)}


def task_of(result: Evaluation) -> Task:
    return TASKS[result.task]


def focus_of(result: Evaluation) -> Focus:
    return Focus(result.positive is not None, result.background is not None, len(result.measured().true_classes))
