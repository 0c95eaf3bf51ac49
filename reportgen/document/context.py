"""What every builder is given: the result, and the words to tell it in."""

from typing import Literal

import jinja2
from msgspec import Struct, field
from msgspec.structs import replace

from reportgen.core.metrics.catalogue import metric_named
from reportgen.core.result import Evaluation
from reportgen.core.review.entities import as_judged
from reportgen.core.tasks.task import Task, task_of
from reportgen.document.words.metrics import MetricWords
from reportgen.document.words.names import Names
from reportgen.document.words.phrasebook import Phrasebook
from reportgen.document.words.wording import Wording


class Context(Struct, frozen=True):
    result: Evaluation
    wording: Wording
    medium: Literal["html", "pdf", "word"] = "html"
    _of_tokens: "Context | None" = None
    _metrics: dict[str, MetricWords] = field(default_factory=dict)

    @classmethod
    def of(cls, result: Evaluation, environment: jinja2.Environment) -> "Context":
        of_rows = cls(result, Wording(result, environment))
        if result.entities is None:
            return of_rows
        judged = as_judged(result)
        return cls(judged, Wording(judged, environment, of_entities=True), _of_tokens=of_rows)

    def about(self, other: Evaluation) -> "Context":
        return replace(Context.of(other, self.wording.environment), medium=self.medium)

    @property
    def of_rows(self) -> "Context":
        """With the result as it is stored. That differs for tagged tokens, where this one is about entities."""
        return replace(self._of_tokens, medium=self.medium) if self._of_tokens else self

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
        if self._of_tokens and metric_named(metric_id).family != "entities":
            return self._of_tokens.metric(metric_id)
        if metric_id not in self._metrics:
            self._metrics[metric_id] = MetricWords(self.result, self.wording, metric_id)
        return self._metrics[metric_id]
