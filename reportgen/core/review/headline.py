"""Which figures lead the report, and which one speaks for the release."""

from collections.abc import Sequence

from reportgen.core.data.cases import Cases
from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.result import Measured
from reportgen.core.tasks.task import HEADLINE_OF_SCORES, Focus, MistakeKind

PLACES = 4


def _focus(cases: Cases, figures: Measured) -> Focus:
    return Focus(cases.positive is not None, cases.background is not None, len(figures.true_classes))


def mistake_kinds(cases: Cases, figures: Measured) -> tuple[MistakeKind, ...]:
    return ("misordered",) if cases.prediction is None else cases.task.mistake_kinds(_focus(cases, figures))


def usual_metric_of_answers(cases: Cases, figures: Measured) -> str:
    return cases.task.deciding_metric(_focus(cases, figures))


def usual_primary(cases: Cases, figures: Measured) -> str:
    """A cut that nobody chose decides nothing."""
    auc = figures.metrics.get(ROC_AUC.id)
    if cases.prediction is None or (cases.default_cut and auc and auc.value is not None):
        return ROC_AUC.id
    return usual_metric_of_answers(cases, figures)


def _usual_headline(cases: Cases, figures: Measured) -> Sequence[str]:
    if cases.prediction is None:
        return [metric for metric in HEADLINE_OF_SCORES if metric in figures.metrics]
    return cases.task.headline(_focus(cases, figures))


def headline_of(cases: Cases, figures: Measured, pinned: list[str], deciding: str | None) -> list[str]:
    """Pinned figures come first. A deciding metric takes the last place, unless it is there already."""
    usual = _usual_headline(cases, figures)
    wanted = list(dict.fromkeys([*pinned, deciding] if deciding else pinned))[:PLACES]
    kept = [metric for metric in usual if metric not in wanted][: PLACES - len(wanted)]
    if pinned:
        return wanted + kept
    in_usual_places = [metric for metric in usual if metric in kept + wanted]
    return list(dict.fromkeys(in_usual_places + wanted))
