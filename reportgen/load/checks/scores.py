"""A score agrees with the predictions beside it, or it is a confidence, another model's, or a feature."""

import numpy as np

from reportgen.core.data.cases import Cases
from reportgen.core.data.tally import Bools, Codes, Floats
from reportgen.errors import ColumnError, flag, listed
from reportgen.load.meaning.scores.reading import is_named_as_confidence
from reportgen.load.plan.read_plan import Answers, ReadPlan
from reportgen.load.scan.rows import Rows, sample_places

ENOUGH_ROWS = 20
ENOUGH_CONCORDANCE = 0.9
"""A model's own score reaches 1, or nearly so where rules or thresholds by group override it."""


def _concordance(values: Floats, is_predicted: Bools) -> float:
    """How often a row where the class is predicted outscores one where it is not. Ties contradict nothing."""
    others = np.sort(values[~is_predicted])
    return float(np.searchsorted(others, values[is_predicted], side="right").mean() / len(others))


def _disagree(values: Floats, scored_classes: tuple[int, ...], prediction: Codes) -> bool:
    is_predicted = prediction == np.array(scored_classes)[:, None]
    is_highest = (is_predicted & (values == values.max(0))).any(0)
    if len(values) > 1 and is_highest.mean() >= ENOUGH_CONCORDANCE:
        return False  # Some scores are comparable only within a row.
    sizes = is_predicted.sum(1)
    telling = np.flatnonzero((sizes > 0) & (sizes < len(prediction)))
    concordances = [_concordance(values[place], is_predicted[place]) for place in telling]
    return bool(concordances) and bool(np.average(concordances, weights=sizes[telling]) < ENOUGH_CONCORDANCE)


def _are_sorted_by_rank(numbers: Floats) -> bool:
    """`numbers` is (rows, scores). A model that gives every case the same scores is merely useless."""
    return bool(np.all(numbers[:, :-1] >= numbers[:, 1:]) and np.any(numbers != numbers[0]))


def _is_top_probability(numbers: Floats, prediction: Codes) -> bool:
    """Never under one half, and as high for either answer."""
    is_first = prediction == prediction[0]
    if numbers.min() < 0.5 or numbers.max() > 1 or is_first.all():
        return False
    return max(_concordance(numbers, is_first), _concordance(numbers, ~is_first)) < 1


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
    if numbers.shape[1] == 1 and _is_top_probability(numbers[:, 0], prediction) and _disagree(values, of, prediction):
        raise ColumnError(
            f"{columns} never falls under 0.5, whatever is predicted, so it is not one class's score. If it is the "
            f"probability of the predicted class, add {flag('confidence', answers.numbers[0])}{_instead(answers)}. "
            f"To leave it out, add --score none{_instead(answers)}."
        )
    if not answers.scores.is_told and _disagree(values, of, prediction):
        hint = " ".join(flag("score", column) for column in answers.numbers)
        raise ColumnError(
            f"The predictions do not follow from {columns}, which may be another model's, a feature, or for other "
            f"classes. To judge the predictions alone, add --score none. To judge both as they are, add {hint}."
        )


def check_scores(cases: Cases, rows: Rows, places: Codes | None, plan: ReadPlan) -> None:
    """`places` are those of the cases among the rows, or None where they are the same."""
    answers = plan.roles.answers
    scores = cases.scores
    if scores is None or not scores.of or answers.confidence:
        return
    chosen = sample_places(cases.mass.size)
    chosen = chosen[~np.isnan(scores.values[:, chosen]).any(0)]
    prediction = None
    if answers.prediction and cases.prediction is not None:
        chosen = chosen[cases.prediction[chosen] >= 0]
        prediction = cases.prediction[chosen]
    if cases.mass.take(chosen).cases < ENOUGH_ROWS:
        return
    row_places = chosen if places is None else places[chosen]
    numbers = np.column_stack([rows.numbers[column][row_places] for column in answers.numbers])
    if numbers.shape[1] > 1:
        _check_order(numbers, prediction, answers)
    if prediction is not None and not (numbers.shape[1] == 1 and is_named_as_confidence(answers)):
        _check_agreement(numbers, scores.values[:, chosen], scores.of, prediction, plan)
