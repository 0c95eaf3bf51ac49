"""What each kind of task is like. Code asks a Task about its traits, and never compares its name."""

from dataclasses import dataclass
from typing import Literal

from reportgen.core.result import Evaluation, TaskName


@dataclass(frozen=True, kw_only=True)
class Task:
    name: TaskName
    """As the result JSON gives it."""
    matrix: Literal["boxes", "grid", "label_boxes"]
    is_yes_or_no: bool = False
    """Its classes are the two answers to one question, so a lone score and a threshold say it all."""
    has_label_sets: bool = False
    """A case has any number of labels, and each label is a question of its own."""

    @property
    def picks_one_of_many(self) -> bool:
        return not (self.is_yes_or_no or self.has_label_sets)


BINARY = Task(name="binary", matrix="boxes", is_yes_or_no=True)
MULTICLASS = Task(name="multiclass", matrix="grid")
MULTILABEL = Task(name="multilabel", matrix="label_boxes", has_label_sets=True)
TASKS = {task.name: task for task in (BINARY, MULTICLASS, MULTILABEL)}


def task_of(result: Evaluation) -> Task:
    return TASKS[result.task]
