"""What every builder is given: the result, and the words to tell it in."""

from msgspec import Struct, field

from reportgen.core.result import Evaluation
from reportgen.core.tasks.task import Task, task_of
from reportgen.document.words.metrics import MetricWords
from reportgen.document.words.names import Names
from reportgen.document.words.phrasebook import Phrasebook
from reportgen.document.words.wording import Wording


class Context(Struct, frozen=True):
    result: Evaluation
    wording: Wording
    on_paper: bool = False
    _metrics: dict[str, MetricWords] = field(default_factory=dict)

    @property
    def task(self) -> Task:
        return task_of(self.result)

    @property
    def is_for_experts(self) -> bool:
        return self.result.style.audience == "expert"

    @property
    def names(self) -> Names:
        return self.wording.names

    def phrases(self, name: str) -> Phrasebook:
        """Those of templates/words/NAME.html."""
        return self.wording.phrasebook(f"words/{name}.html")

    def metric(self, metric_id: str) -> MetricWords:
        if metric_id not in self._metrics:
            self._metrics[metric_id] = MetricWords(self.result, self.wording, metric_id)
        return self._metrics[metric_id]
