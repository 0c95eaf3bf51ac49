"""A truth under a vague name is no truth if it follows from the model's output, or the model is about another."""

import numpy as np

from reportgen.core.data.cases import Cases
from reportgen.errors import ColumnError, flag, listed, quoted
from reportgen.load.meaning.scores.agreement import separated_class
from reportgen.load.meaning.scores.scales import extremes
from reportgen.load.meaning.units.clusters import clustered
from reportgen.load.plan.read_plan import Evidence, ReadPlan, Role, column_of, columns_of
from reportgen.load.plan.samples import first_labels
from reportgen.load.plan.vocabulary import phrase, role_of
from reportgen.load.scan.rows import Rows
from reportgen.load.sources.source import Source
from reportgen.load.texts import clean

ENOUGH_CASES = 20
"""A real model is often right about all of fewer."""
ENOUGH_CLUSTERS = 30
"""Likewise, since the rows of one cluster tend to be right together."""
FAR_BETTER = 0.3


def _is_vague(truth: Role) -> bool:
    return truth.evidence is Evidence.VALUES or (truth.evidence is Evidence.NAME and role_of(truth.column) == "label")


def _free_columns(source: Source, plan: ReadPlan) -> list[str]:
    taken = {column for columns in plan.roles.by_role().values() for column in columns}
    if baseline := plan.roles.baseline:
        taken |= {*columns_of(baseline.prediction), *baseline.numbers}
    return [column for column in source.sample if column not in taken]


def _agreement(source: Source, column: str, predicted: list[str]) -> float:
    return float(np.mean([clean(cell) == label for cell, label in zip(source.sample[column], predicted, strict=True)]))


def check_for_a_likelier_truth(source: Source, plan: ReadPlan) -> None:
    """The guess has another number of classes than the predictions, and a free column has theirs and fits them."""
    truth = plan.roles.truth
    prediction = column_of(plan.roles.answers.prediction) or ""
    is_a_weak_guess = _is_vague(truth) or (truth.evidence is Evidence.NAME and phrase(truth.column) == "y")
    if not is_a_weak_guess or plan.is_multi_label or plan.labels.classes or not plan.question.is_for_the_input:
        return
    labels = first_labels(source, prediction)
    if len(labels) < 2 or len(labels) == len(first_labels(source, truth.column)):
        return
    predicted = list(map(clean, source.sample[prediction]))
    least = _agreement(source, truth.column, predicted) + FAR_BETTER
    alike = [column for column in _free_columns(source, plan) if first_labels(source, column) == labels]
    agreements = {column: _agreement(source, column, predicted) for column in alike}
    likelier = [column for column in alike if least <= agreements[column] < 1]
    if likelier and len(predicted) >= ENOUGH_CASES:
        best = max(likelier, key=agreements.__getitem__)
        raise ColumnError(
            f"The predictions in {quoted(prediction)} fit {quoted(best)} far better than {quoted(truth.column)}. "
            f"If the truth is {quoted(best)}, add {flag('truth', best)}. "
            f"If it is {quoted(truth.column)}, add {flag('truth', truth.column)}."
        )


def _other_truths(source: Source, plan: ReadPlan) -> list[str]:
    """Columns without a role whose first rows share labels with the supposed truth, and hold few others."""
    labels = first_labels(source, plan.roles.truth.column)
    values = {column: first_labels(source, column) for column in _free_columns(source, plan)}
    return [column for column, own in values.items() if own & labels and len(own | labels) <= max(len(labels), 2)]


def _refusal(source: Source, plan: ReadPlan, reason: str, also: str = "") -> ColumnError:
    """`also` are further flags that hold if the column is the model's answer."""
    column = plan.roles.truth.column
    cause = f"{reason}, so {quoted(column)} may be the model's own answer and not the truth."
    if not plan.question.is_for_the_input:
        hint = flag("baseline-prediction", column)
        return ColumnError(f"{cause} If it is the answer, add {hint}; if it is the truth, name the column y_true.")
    answer = "" if plan.roles.answers.prediction else f" {flag('prediction', column)}{also}"
    others = _other_truths(source, plan)
    if len(others) == 1:
        advice = f"If the truth is {quoted(others[0])}, add {flag('truth', others[0])}{answer}."
    else:
        candidates = f" (it may be {listed(others)})" if others else ""
        advice = f"Name the truth with --truth{candidates} or --truth-file{' and add' if answer else ''}{answer}."
    return ColumnError(f"{cause} {advice} If {quoted(column)} is the truth, add {flag('truth', column)}.")


def check_truth_beside_confidence(source: Source, rows: Rows, plan: ReadPlan) -> None:
    """A label with a number that is never under one half is a model's answer with its confidence."""
    answers = plan.roles.answers
    is_one_bare_number = len(answers.numbers) == 1 and not answers.scores.vector_length
    if not _is_vague(plan.roles.truth) or answers.prediction or not is_one_bare_number:
        return
    if any(answers.scores.labels.values()):
        return
    column = answers.numbers[0]
    least, most = extremes(rows.numbers[column])
    if 0.5 <= least <= most <= 1:
        is_named = answers.confidence or answers.scores.is_told
        also = "" if is_named else f" {flag('confidence', column)}"
        raise _refusal(source, plan, f"{quoted(column)} never falls under 0.5", also)
    if 50 <= least <= most <= 100 and not answers.scores.is_told:
        raise _refusal(source, plan, f"{quoted(column)} never falls under 50%", " --score none")


def _follows_from_the_model(cases: Cases, has_predictions: bool) -> bool:
    if cases.prediction is not None and np.array_equal(cases.truth, cases.prediction):
        return True
    if has_predictions or cases.scores is None or not cases.task.is_yes_or_no:
        return False
    return separated_class(cases.scores.values[0], cases.truth) is not None


def _has_few_clusters(rows: Rows, plan: ReadPlan) -> bool:
    clusters = clustered(rows, plan)
    return clusters is not None and clusters.codes.max() + 1 < ENOUGH_CLUSTERS


def check_truth(source: Source, rows: Rows, cases: Cases, plan: ReadPlan) -> None:
    answers = plan.roles.answers
    if not _is_vague(plan.roles.truth) or cases.mass.cases < ENOUGH_CASES or cases.truth.min() == cases.truth.max():
        return
    if _follows_from_the_model(cases, answers.prediction is not None) and not _has_few_clusters(rows, plan):
        origin = [answers.prediction.column] if answers.prediction else answers.numbers
        raise _refusal(source, plan, f"Every label follows from {listed(origin, 3)}")
