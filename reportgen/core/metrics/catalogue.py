"""The one registry of metrics. To add one, put it in REGISTRY or pass it to `register`, and write its template."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal

from msgspec import Struct

from reportgen.core.metrics import of_confidence, of_entities, of_grades, of_scores, of_totals, shares
from reportgen.core.metrics.averages import averages_of
from reportgen.core.metrics.definition import Metric as Metric


class WhenSet(Struct, frozen=True):
    """Metrics that are built from the value of a setting, and exist only where it is given."""

    setting: Literal["beta", "prevalence"]
    build: Callable[[float], Sequence[Metric]]


# In the order of the report.
REGISTRY: list[Metric | WhenSet] = [
    of_entities.ENTITY_PRECISION,
    of_entities.ENTITY_RECALL,
    of_entities.ENTITY_F1,
    of_grades.QUADRATIC_KAPPA,
    of_grades.WITHIN_ONE,
    of_grades.MEAN_DISTANCE,
    of_grades.TOO_HIGH,
    of_grades.TOO_LOW,
    shares.ACCURACY,
    shares.SUBSET_ACCURACY,
    shares.NO_ANSWER_RATE,
    shares.PRECISION,
    shares.RECALL,
    shares.F1,
    WhenSet("beta", lambda beta: [shares.f_beta(beta)]),
    shares.SPECIFICITY,
    shares.NPV,
    shares.FALSE_POSITIVE_RATE,
    shares.FALSE_NEGATIVE_RATE,
    of_totals.BALANCED_ACCURACY,
    of_totals.MCC,
    of_totals.KAPPA,
    of_totals.POSITIVE_LIKELIHOOD_RATIO,
    of_totals.NEGATIVE_LIKELIHOOD_RATIO,
    of_totals.HAMMING_LOSS,
    *averages_of(shares.PRECISION, in_groups=["micro"]),
    *averages_of(shares.RECALL, in_groups=["micro"]),
    *averages_of(shares.F1, in_groups=["macro", "micro"]),
    WhenSet("beta", lambda beta: averages_of(shares.f_beta(beta))),
    WhenSet("prevalence", of_totals.at_prevalence),
    of_scores.ROC_AUC,
    of_scores.AVERAGE_PRECISION,
    of_scores.GINI,
    of_scores.KS,
    of_scores.LOG_LOSS,
    of_scores.BRIER,
    of_scores.ECE,
    of_scores.top_k_accuracy(2),
    of_scores.top_k_accuracy(5),
    of_confidence.AUTOMATED_RATE,
    of_confidence.AUTOMATED_ACCURACY,
    shares.BASE_RATE,
    shares.SELECTION_RATE,
    of_scores.PSI,
]


def register(metric: Metric) -> None:
    if metric.id in every_metric():
        raise ValueError(f"There is already a metric with the id {metric.id}.")
    REGISTRY.append(metric)


def catalogue(beta: float | None = None, prevalence: float | None = None) -> dict[str, Metric]:
    """The metrics of a whole test under these settings, by id."""
    metrics = _built(tuple(REGISTRY), beta, prevalence)
    return {metric.id: metric for metric in metrics.values() if not metric.describes_cases}


def describing_metrics() -> list[Metric]:
    return [metric for metric in every_metric().values() if metric.describes_cases]


def every_metric() -> dict[str, Metric]:
    """For looking up traits, which no setting changes. Those that need a setting are built with an arbitrary one."""
    return _built(tuple(REGISTRY), beta=2.0, prevalence=0.5)


def metric_named(metric_id: str) -> Metric:
    return every_metric()[metric_id]


@cache
def _built(entries: tuple[Metric | WhenSet, ...], beta: float | None, prevalence: float | None) -> dict[str, Metric]:
    """The entries are part of the cache's key, so that it never hides a metric that was registered later."""
    settings = {"beta": beta, "prevalence": prevalence}
    metrics: list[Metric] = []
    for entry in entries:
        if isinstance(entry, Metric):
            metrics.append(entry)
        elif value := settings[entry.setting]:
            metrics.extend(entry.build(value))
    return {metric.id: metric for metric in metrics}
