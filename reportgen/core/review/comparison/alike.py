"""Like with like: an earlier release's figures as this report's settings would have made them, or not at all."""

from collections.abc import Collection, Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import NO_ANSWER, Cases
from reportgen.core.data.tally import Mass
from reportgen.core.measurement.measure import measure
from reportgen.core.metrics.averages import averages_classes_of_a_share
from reportgen.core.metrics.catalogue import catalogue, every_metric
from reportgen.core.metrics.definition import Choice, Metric
from reportgen.core.result import Evaluation, Measured, Metrics, Reading, Slices
from reportgen.core.review.question import Question
from reportgen.core.tasks.task import ORDERED, task_of


class Earlier(Struct, frozen=True):
    """An earlier release's comparable figures. `cases` is None where a stored result's counts cannot stand for them."""

    figures: Measured
    cases: Cases | None
    slices: Slices
    restated: bool = False


def as_asked_now(stored: Evaluation, question: Question) -> Earlier:
    """A figure that answered another question is worked out again from the matrix, or else left out."""
    differences = _differences(stored, question)
    unlike = _depending_on(differences)
    if _averaged_in_a_stray(stored):
        unlike |= _averages_over_classes()
    unlike_by_class = _depending_on(differences & {"beta", "blanks"})
    as_stored = stored.measured()
    per_class = {name: _without(estimates, unlike_by_class) for name, estimates in as_stored.per_class.items()}
    figures = replace(as_stored, metrics=_without(stored.metrics, unlike), per_class=per_class)
    slices = _alike_slices(stored, unlike)
    cases = None if "blanks" in differences else _cases_of(stored, question)
    if cases is None or not unlike:
        return Earlier(figures, cases, slices)
    return Earlier(_filled_in(figures, cases, question), cases, slices, restated=True)


def on_classes(figures: Measured, cases: Cases | None, shared: set[str], metrics: Iterable[Metric]) -> Measured:
    """The figures on the cases of the `shared` classes. Where those cannot be picked out, no mean over classes."""
    if shared == set(figures.true_classes):
        return figures
    if cases and not cases.task.has_label_sets and not cases.spans and len(shared) > 1:
        is_shared = np.array([name in shared for name in cases.classes])
        return measure(cases.take(np.flatnonzero(is_shared[cases.truth])), metrics).figures
    return replace(figures, metrics=_without(figures.metrics, _depending_on({"true_classes"})))


def _differences(stored: Evaluation, question: Question) -> set[Choice]:
    differs: dict[Choice, bool] = {
        "positive": stored.positive != question.positive,
        "background": stored.background != question.background,
        "beta": stored.beta != question.beta,
        "prevalence": stored.prevalence != question.prevalence,
        "min_confidence": stored.min_confidence != question.min_confidence,
        "grades": _is_on_another_scale(stored, question),
        "blanks": _counts_what_is_skipped(stored.reading, question.reading)
        or _counts_what_is_skipped(question.reading, stored.reading),
    }
    return {choice for choice in differs if differs[choice]}


def _is_on_another_scale(stored: Evaluation, question: Question) -> bool:
    if not question.grades:
        return False
    shifts = {question.grades[name] - place for name, place in stored.grades.items() if name in question.grades}
    return len(shifts) != 1


def _counts_what_is_skipped(counting: Reading, skipping: Reading) -> bool:
    return "blank" in counting.no_answer and "no_prediction" in skipping.left_out


def _depending_on(choices: Collection[Choice]) -> set[str]:
    return {metric.id for metric in every_metric().values() if not metric.choices.isdisjoint(choices)}


def _averages_over_classes() -> set[str]:
    return {metric.id for metric in every_metric().values() if averages_classes_of_a_share(metric)}


def _averaged_in_a_stray(stored: Evaluation) -> bool:
    has_stray = any(counts.fp and not counts.actual for counts in stored.counts.values())
    return has_stray and stored.averages_over != "truth"


def _without(estimates: Metrics, unlike: Collection[str]) -> Metrics:
    return {metric: estimate for metric, estimate in estimates.items() if metric not in unlike}


def _alike_slices(stored: Evaluation, unlike: set[str]) -> Slices:
    """A group keeps no counts, and may lack a class that the model answered there."""
    if stored.averages_over != "truth":
        unlike = unlike | _averages_over_classes()
    return {
        column: {value: replace(group, metrics=_without(group.metrics, unlike)) for value, group in groups.items()}
        for column, groups in stored.slices.items()
    }


def _cases_of(stored: Evaluation, question: Question) -> Cases | None:
    """The matrix as cases. Intervals on weights, clusters, entities or sets of labels need more than that."""
    is_clustered = stored.clusters and not stored.clusters.combined
    if not stored.matrix.cells or stored.reading.weighted or is_clustered or stored.entities:
        return None
    label_of: dict[str | None, int] = {name: label for label, name in enumerate(stored.classes)}
    truths, answers, counts = zip(*stored.matrix.cells, strict=True)
    cases = Cases(
        task=task_of(stored),
        classes=stored.classes,
        truth=np.array([label_of[name] for name in truths]),
        prediction=np.array([NO_ANSWER if name is None else label_of[name] for name in answers]),
        mass=Mass(len(counts), np.array(counts, float)),
        positive=label_of.get(question.positive),
        background=label_of.get(question.background),
        grades=stored.grades,
    )
    if not _is_on_another_scale(stored, question):
        return cases
    can_be_graded = question.grades.keys() >= set(stored.classes)
    return replace(cases, task=ORDERED, grades=question.grades) if can_be_graded else None


def _filled_in(kept: Measured, cases: Cases, question: Question) -> Measured:
    again = measure(cases, catalogue(question.beta, question.prevalence).values()).figures
    per_class = {name: estimates | kept.per_class.get(name, {}) for name, estimates in again.per_class.items()}
    return replace(kept, metrics=again.metrics | kept.metrics, per_class=per_class)
