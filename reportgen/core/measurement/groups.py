"""The figures of each group of a slice column, and of each fold."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import NO_ANSWER, Cases, Coded
from reportgen.core.data.table import Table
from reportgen.core.measurement.counts import class_counts, entity_counts, overall
from reportgen.core.measurement.handled import handled_estimates
from reportgen.core.measurement.measure import merged
from reportgen.core.measurement.mistake_kinds import counted
from reportgen.core.measurement.validation.separation import score_estimates
from reportgen.core.metrics.catalogue import describing_metrics
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.score_kinds import OfRanking
from reportgen.core.result import Folds, Group, Measured, Metrics, Mistakes, Spread
from reportgen.core.tasks.task import MULTICLASS
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.core.uncertainty.interface import GROUP_EFFORT, Estimates

MOST_SCORES_TO_SORT = 20
MANY_CLASSES = 100
OfClass = tuple[Metric, str]
"""A metric, and the name of a class or * for every one."""


def group_metrics(cases: Cases, metrics: Collection[Metric], named: Collection[str]) -> list[Metric]:
    """The metrics that every group gets, and any other that the report or a gate names."""
    has_few_scores = cases.scores is not None and len(cases.scores.values) <= MOST_SCORES_TO_SORT
    # Ranking needs a sort for each class in each group. Once one metric has paid for that, the others are cheap.
    is_ranked = has_few_scores or any(isinstance(metric, OfRanking) and metric.id in named for metric in metrics)

    def is_usual(metric: Metric) -> bool:
        return metric.in_groups and (is_ranked or not isinstance(metric, OfRanking))

    return [*(metric for metric in metrics if metric.id in named or is_usual(metric)), *describing_metrics()]


def groups(
    cases: Cases, column: Coded, metrics: Sequence[Metric], min_group: int, of_classes: Sequence[OfClass] = ()
) -> dict[str, Group]:
    """Classes times groups can be millions, so a group gets only the figures `of_classes`."""
    measured = {}
    for value, members in cases.by(column):
        own = _with_own_classes(members)
        table = Table.of(own)
        estimates = _estimates(own, table, metrics, by_class=False)
        size = members.mass.cases
        per_class = {}
        if of_classes:
            per_class = _of_classes(members, table if own is members else Table.of(members), of_classes)
        whole = estimates.metrics | handled_estimates(members, metrics)
        measured[value] = Group(size, whole, size < min_group, per_class, _mistakes(table) if table else {})
    return measured


def _with_own_classes(cases: Cases) -> Cases:
    """Draws take time for each class, and of very many, a group holds few. The rest are in none of its figures."""
    is_plain = cases.task is MULTICLASS and not cases.scores and cases.positive is None and cases.background is None
    if not is_plain or len(cases.classes) <= MANY_CLASSES or cases.prediction is None:
        return cases
    labels = np.setdiff1d(np.union1d(cases.truth, cases.prediction), [NO_ANSWER])
    if len(labels) < 3:  # Fewer would make it another kind of question.
        return cases
    answers = np.where(cases.prediction == NO_ANSWER, NO_ANSWER, np.searchsorted(labels, cases.prediction))
    classes = [cases.classes[label] for label in labels]
    return replace(cases, classes=classes, truth=np.searchsorted(labels, cases.truth), prediction=answers)


def _of_classes(cases: Cases, table: Table | None, wanted: Sequence[OfClass]) -> dict[str, Metrics]:
    """A figure that is undefined for its usual reason, such as the class being absent, is left out."""
    every = _estimates(cases, table, list(dict.fromkeys(metric for metric, _ in wanted)), by_class=True).per_class
    kept: dict[str, Metrics] = {}
    for metric, label in wanted:
        for name in every if label == "*" else [label]:
            estimate = every.get(name, {}).get(metric.id)
            if estimate and (estimate.value is not None or estimate.why != metric.why_undefined):
                kept.setdefault(name, {})[metric.id] = estimate
    return kept


def _mistakes(table: Table) -> dict[str, Mistakes]:
    cases = table.cases
    positive = cases.name_of(cases.positive)
    counts = class_counts(table) if cases.task.is_yes_or_no else {}
    figures = Measured(cases.mass.cases, {}, {}, counts, overall(table), entity_counts(cases) if cases.spans else None)
    by_kind = {kind: counted(kind, figures, positive) for kind in cases.task.group_mistakes}
    return {kind: mistakes for kind, mistakes in by_kind.items() if mistakes}


def _estimates(cases: Cases, table: Table | None, metrics: Sequence[Metric], by_class: bool) -> Estimates:
    of_scores = score_estimates(cases, metrics)
    if table is None:
        return of_scores
    return merged(uncertainty_of(cases).label_estimates(table, metrics, by_class, GROUP_EFFORT), of_scores)


def folds(by_fold: dict[str, Group], shown: Iterable[str]) -> Folds:
    """Each figure's mean and standard deviation, over the folds where it is defined."""
    spread = {}
    for metric in shown:
        estimates = (group.metrics.get(metric) for group in by_fold.values())
        values = [estimate.value for estimate in estimates if estimate and estimate.value is not None]
        if len(values) > 1:
            deviation = float(np.std(values, ddof=1))
            spread[metric] = Spread(len(values), float(np.mean(values)), deviation, min(values), max(values))
    return Folds(by_fold, spread)
