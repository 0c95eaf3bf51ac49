"""What every builder is given: the result, and the words to tell it in."""

from dataclasses import dataclass

from reportgen.core.result import Evaluation
from reportgen.core.tasks.task import Task, task_of
from reportgen.document.words.metrics import MetricWords
from reportgen.document.words.names import Names
from reportgen.document.words.phrasebook import Phrasebook
from reportgen.document.words.wording import Wording


@dataclass(frozen=True)
class Context:
    result: Evaluation
    wording: Wording
    on_paper: bool = False

    @property
    def task(self) -> Task:
        return task_of(self.result)

    @property
    def names(self) -> Names:
        return self.wording.names

    def phrases(self, name: str) -> Phrasebook:
        """Those of templates/words/NAME.html."""
        return self.wording.phrasebook(f"words/{name}.html")

    def metric(self, metric_id: str) -> MetricWords:
        return MetricWords(self.result, self.wording, metric_id)
