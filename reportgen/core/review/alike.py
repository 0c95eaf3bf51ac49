"""Like with like: an earlier release's figures as this report's settings would have made them, or not at all."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import msgspec
import numpy as np

from reportgen.core.data.cases import NO_ANSWER, Cases
from reportgen.core.data.tally import Mass
from reportgen.core.metrics.catalogue import EVERY_METRIC, Choice, Metric, OfTotals, catalogue, needs_scores
from reportgen.core.metrics.measure import measure
from reportgen.core.result import Evaluation, Measured, Metrics, Reading, Slices
from reportgen.core.tasks.task import task_of


@dataclass(frozen=True)
class Question:
    """The settings that give this report's figures their meaning."""

    positive: str | None
    background: str | None
    beta: float | None
    prevalence: float | None
    has_declared_classes: bool
    reading: Reading


@dataclass(frozen=True)
class Earlier:
    """An earlier release's comparable figures. `cases` is None where a stored result's counts cannot stand for them."""

    figures: Measured
    cases: Cases | None
    slices: Slices
    restated: bool = False


def _treats_blanks_otherwise(one: Reading, other: Reading) -> bool:
    pairs = ((one, other), (other, one))
    return any("blank" in counting.no_answer and "no_prediction" in skipping.left_out for counting, skipping in pairs)


def _differences(stored: Evaluation, question: Question) -> set[Choice]:
    settings: tuple[Choice, ...] = ("positive", "background", "beta", "prevalence")
    differences = {choice for choice in settings if getattr(stored, choice) != getattr(question, choice)}
    if _treats_blanks_otherwise(stored.reading, question.reading):
        differences.add("blanks")
    return differences


def _depends(metric: Metric, differences: Collection[Choice]) -> bool:
    choices = set(metric.depends_on)
    if metric.of_class:
        choices.add("positive")
    if not needs_scores(metric):
        choices.add("blanks")
    return not choices.isdisjoint(differences)


def _without(estimates: Metrics, unlike: Collection[str]) -> Metrics:
    return {metric: estimate for metric, estimate in estimates.items() if metric not in unlike}


def _unlike_metrics(differences: Collection[Choice]) -> set[str]:
    return {metric.id for metric in EVERY_METRIC.values() if _depends(metric, differences)}


def _label_averages() -> set[str]:
    averages = (metric for metric in EVERY_METRIC.values() if isinstance(metric, OfTotals) and metric.average)
    return {metric.id for metric in averages if metric.id != "balanced_accuracy"}


def _cases_of(stored: Evaluation, question: Question) -> Cases | None:
    """The matrix as cases. Intervals on weights, or on sets of labels, need more than a result keeps."""
    if not stored.matrix.cells or stored.reading.weighted:
        return None
    place: dict[str | None, int] = {name: label for label, name in enumerate(stored.classes)}
    positive, background = place.get(question.positive), place.get(question.background)
    place[None] = NO_ANSWER
    truths, answers, counts = zip(*stored.matrix.cells, strict=True)
    truth, prediction = (np.array([place[name] for name in names]) for names in (truths, answers))
    mass = Mass(len(counts), np.array(counts, float))
    return Cases(task_of(stored), stored.classes, truth, prediction, mass, positive, background)


def _averaged_in_a_stray(stored: Evaluation) -> bool:
    has_stray = any(counts.fp and not counts.actual for counts in stored.counts.values())
    return has_stray and stored.averages_over != "truth"


def _alike_slices(stored: Evaluation, unlike: set[str]) -> Slices:
    """A group keeps no counts, and may lack a class that the model answered there."""
    unlike = unlike if stored.averages_over == "truth" else unlike | _label_averages()
    return {
        column: {
            value: msgspec.structs.replace(group, metrics=_without(group.metrics, unlike))
            for value, group in groups.items()
        }
        for column, groups in stored.slices.items()
    }


def as_asked_now(stored: Evaluation, question: Question) -> Earlier:
    differences = _differences(stored, question)
    unlike = _unlike_metrics(differences) | (_label_averages() if _averaged_in_a_stray(stored) else set())
    unlike_by_class = _unlike_metrics(differences & {"beta", "blanks"})
    metrics = _without(stored.metrics, unlike)
    per_class = {name: _without(own, unlike_by_class) for name, own in stored.per_class.items()}
    cases = None if "blanks" in differences else _cases_of(stored, question)
    is_restated = bool(cases and unlike)
    if cases and is_restated:
        again = measure(cases, catalogue(question.beta, question.prevalence).values()).figures
        metrics = again.metrics | metrics
        per_class = {name: own | per_class.get(name, {}) for name, own in again.per_class.items()}
    figures = Measured(stored.cases, metrics, per_class, stored.counts, stored.overall)
    return Earlier(figures, cases, _alike_slices(stored, unlike), is_restated)


def on_classes(figures: Measured, cases: Cases | None, shared: set[str], metrics: Iterable[Metric]) -> Measured:
    """The figures on the cases of the `shared` classes. Where those cannot be picked out, no mean over classes."""
    if shared == set(figures.true_classes):
        return figures
    if cases and not cases.sets and len(shared) > 1:
        is_shared = np.array([name in shared for name in cases.classes])
        return measure(cases.take(np.flatnonzero(is_shared[cases.truth])), metrics).figures
    return msgspec.structs.replace(figures, metrics=_without(figures.metrics, _unlike_metrics({"true_classes"})))
