"""A score agrees with the predictions beside it, or it is a confidence, another model's, or a feature."""

import numpy as np

from reportgen.core.data.cases import Cases
from reportgen.core.data.tally import Codes, Floats
from reportgen.errors import ColumnError, flag, listed, quoted
from reportgen.load.meaning.scores.agreement import ENOUGH_ROWS, concordance, is_never_under_half
from reportgen.load.meaning.scores.reading import is_named_as_confidence
from reportgen.load.plan.read_plan import Answers, ReadPlan
from reportgen.load.scan.rows import Rows, sample_places

ENOUGH_CONCORDANCE = 0.9
"""A model's own score reaches 1, or nearly so where rules or thresholds by group override it."""


def _disagree(values: Floats, scored_classes: tuple[int, ...], prediction: Codes) -> bool:
    is_predicted = prediction == np.array(scored_classes)[:, None]
    is_highest = (is_predicted & (values == values.max(0))).any(0)
    if len(values) > 1 and is_highest.mean() >= ENOUGH_CONCORDANCE:
        return False  # Some scores are comparable only within a row.
    sizes = is_predicted.sum(1)
    telling = np.flatnonzero((sizes > 0) & (sizes < len(prediction)))
    concordances = [concordance(values[place], is_predicted[place]) for place in telling]
    return bool(concordances) and bool(np.average(concordances, weights=sizes[telling]) < ENOUGH_CONCORDANCE)


def _are_sorted_by_rank(numbers: Floats) -> bool:
    """`numbers` is (rows, scores). A model that gives every case the same scores is merely useless."""
    return bool(np.all(numbers[:, :-1] >= numbers[:, 1:]) and np.any(numbers != numbers[0]))


def _is_top_probability(numbers: Floats, prediction: Codes) -> bool:
    """Never under one half, and as high for either answer."""
    is_first = prediction == prediction[0]
    if not is_never_under_half(numbers) or is_first.all():
        return False
    return max(concordance(numbers, is_first), concordance(numbers, ~is_first)) < 1


def _instead(answers: Answers) -> str:
    return " in place of --score" if answers.scores.is_told else ""


def _check_order(numbers: Floats, prediction: Codes | None, answers: Answers) -> None:
    if not _are_sorted_by_rank(numbers):
        return
    cause = f"The scores in {listed(answers.numbers, 3)} fall from first to last in every row"
    if prediction is not None and _is_top_for_any(numbers, prediction):
        raise ColumnError(
            f"{cause}, whatever is predicted, so they are sorted by rank and not by class. "
            f"To judge the predictions alone, add --score none{_instead(answers)}."
        )
    if prediction is None and numbers.shape[1] > 2 and not answers.scores.is_told:
        hint = " ".join(flag("score", column) for column in answers.numbers)
        raise ColumnError(
            f"{cause}, so they may be sorted by rank. Name the predicted labels with --prediction. "
            f"If they are in the order of the classes, add {hint}."
        )


def _is_top_for_any(numbers: Floats, prediction: Codes) -> bool:
    """With a rare class and a low threshold, the first of two scores is always the higher, yet gives the answer."""
    if numbers.shape[1] == 2:
        return _is_top_probability(numbers[:, 0], prediction)
    return bool(prediction.min() < prediction.max())


def _check_agreement(numbers: Floats, values: Floats, of: tuple[int, ...], prediction: Codes, plan: ReadPlan) -> None:
    answers = plan.roles.answers
    columns = listed(answers.numbers, 3)
    is_lone = numbers.shape[1] == 1
    if (is_lone and is_named_as_confidence(answers)) or not _disagree(values, of, prediction):
        return
    if is_lone and _is_top_probability(numbers[:, 0], prediction):
        hint = flag("confidence", answers.numbers[0]) + _instead(answers)
        to_use = f" If it is the probability of the predicted class, add {hint}." if numbers.max() <= 1 else ""
        raise ColumnError(
            f"{columns} never falls under one half, whatever is predicted, so it is not one class's score.{to_use} "
            f"To leave it out, add --score none{_instead(answers)}."
        )
    if not answers.scores.is_told:
        hint = " ".join(flag("score", column) for column in answers.numbers)
        raise ColumnError(
            f"The predictions do not follow from {columns}, which may be another model's, a feature, or for other "
            f"classes. To judge the predictions alone, add --score none. To judge both as they are, add {hint}."
        )


def _check_lone_probability(values: Floats, truth: Codes, answers: Answers) -> None:
    """Without predictions. If most cases truly have one class, a model may well give it to all."""
    is_guess = not answers.scores.is_told and not any(answers.scores.labels.values())
    has_both_classes = 0.1 < np.mean(truth == truth[0]) < 0.9
    if is_guess and has_both_classes and values.max() <= 1 and _is_top_probability(values, truth):
        column = answers.numbers[0]
        raise ColumnError(
            f"{quoted(column)} never falls under one half, so it may be the confidence in an answer: then name "
            f"the answers with --prediction. If it is the score of the class looked for, add {flag('score', column)}."
        )


def _answered_sample(values: Floats, prediction: Codes | None) -> Codes:
    chosen = sample_places(values.shape[1])
    chosen = chosen[~np.isnan(values[:, chosen]).any(0)]
    return chosen if prediction is None else chosen[prediction[chosen] >= 0]


def check_scores(cases: Cases, rows: Rows, places: Codes | None, plan: ReadPlan) -> None:
    """`places` are those of the cases among the rows, or None where they are the same."""
    answers = plan.roles.answers
    scores = cases.scores
    if scores is None or not scores.of or answers.confidence:
        return
    given = cases.prediction if answers.prediction else None
    chosen = _answered_sample(scores.values, given)
    prediction = None if given is None else given[chosen]
    if cases.mass.take(chosen).cases < ENOUGH_ROWS:
        return
    row_places = chosen if places is None else places[chosen]
    numbers = np.column_stack([rows.numbers[column][row_places] for column in answers.numbers])
    if numbers.shape[1] > 1:
        _check_order(numbers, prediction, answers)
    elif prediction is None:
        _check_lone_probability(numbers[:, 0], cases.truth[chosen], answers)
    if prediction is not None:
        _check_agreement(numbers, scores.values[:, chosen], scores.of, prediction, plan)
