"""Each kind of mistake that a reader is told of: the metric that it is the rest of, and how it is counted."""

from collections.abc import Callable, Iterable

from msgspec import Struct

from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.result import Counts, Measured, Mistakes, Overall
from reportgen.core.tasks.task import MistakeKind


class Definition(Struct, frozen=True):
    metric: str
    """The share that is not wrong in this way, which has the interval and the test of a change."""
    of_positive: Callable[[Counts], Mistakes] | None = None
    of_all: Callable[[Overall], Mistakes] | None = None
    is_of_entities: bool = False


_WHOLE_ANSWER = Definition("accuracy", of_all=lambda overall: Mistakes(overall.wrong, overall.total))
_NOT_FOUND = Definition("micro_recall", of_all=lambda overall: Mistakes(overall.fn, overall.tp + overall.fn))
_WRONGLY_GIVEN = Definition("micro_precision", of_all=lambda overall: Mistakes(overall.fp, overall.tp + overall.fp))

KINDS: dict[MistakeKind, Definition] = {
    "miss": Definition("recall", lambda counts: Mistakes(counts.fn, counts.actual)),
    "false_alarm": Definition(
        "specificity", lambda counts: Mistakes(counts.fp + counts.others_unanswered, counts.others)
    ),
    "wrong_answer": Definition("precision", lambda counts: Mistakes(counts.fp, counts.predicted)),
    "wrong": _WHOLE_ANSWER,
    "foreground": _NOT_FOUND,
    "misnamed": _WRONGLY_GIVEN,
    "missed_label": _NOT_FOUND,
    "wrong_label": _WRONGLY_GIVEN,
    "imperfect": Definition("subset_accuracy", of_all=_WHOLE_ANSWER.of_all),
    "far": Definition("within_one", of_all=lambda overall: Mistakes(overall.total - overall.near, overall.total)),
    "missed_entity": Definition("entity_recall", of_all=_NOT_FOUND.of_all, is_of_entities=True),
    "wrong_entity": Definition("entity_precision", of_all=_WRONGLY_GIVEN.of_all, is_of_entities=True),
    "misordered": Definition(ROC_AUC.id),
}


def metrics_behind(kinds: Iterable[MistakeKind]) -> list[str]:
    return [KINDS[kind].metric for kind in kinds]


def counted(kind: MistakeKind, figures: Measured, positive: str | None) -> Mistakes | None:
    """None where these figures have no such count."""
    definition = KINDS[kind]
    if figures.overall is None:
        return None
    if definition.of_positive and positive in figures.counts:
        return definition.of_positive(figures.counts[positive])
    counts = figures.entities if definition.is_of_entities else figures
    return definition.of_all(counts.overall) if definition.of_all and counts and counts.overall else None
