"""A few of the mistakes, with the cells that the user asked to see."""

import numpy as np

from reportgen.core.data.cases import NO_ANSWER, Cases
from reportgen.core.data.table import wrong_rows
from reportgen.core.data.tally import Codes, Floats
from reportgen.core.result import Example

USUAL_NUMBER = 10
LONGEST_CELL = 200


def examples(cases: Cases, asked_for: int | None) -> list[Example]:
    number = USUAL_NUMBER if asked_for is None else asked_for
    if not number or cases.prediction is None or not cases.shown:
        return []
    wrong = cases.take(np.flatnonzero(wrong_rows(cases)))
    answers = wrong.prediction
    assert answers is not None
    stated = np.where(answers == NO_ANSWER, np.nan, _stated_scores(wrong, answers))
    rows = _most_confident_first(wrong, answers, stated)[:number]
    shown = {name: column.take(rows).to_pylist() for name, column in wrong.shown.items()}
    return [
        Example(
            truth=cases.names(wrong.truth[row]),
            prediction=cases.names(answers[row]),
            confidence=None if np.isnan(stated[row]) else float(stated[row]),
            shown={name: _text(cells[index]) for name, cells in shown.items()},
            unanswered=bool(answers[row] == NO_ANSWER),
        )
        for index, row in enumerate(rows)
    ]


def _text(cell: object) -> str:
    return str(cell or "")[:LONGEST_CELL]


def _stated_scores(wrong: Cases, answers: Codes) -> Floats:
    """The lone score; with several labels, how far off the worst one is; otherwise the score of the answer."""
    scores = wrong.scores
    if scores is None:
        return np.full(wrong.mass.size, np.nan)
    if wrong.task.is_yes_or_no:
        return np.asarray(scores.values[0])
    if wrong.sets:
        errors = np.abs(scores.values - [wrong.truly(label) for label in scores.of])
        if wrong.unknown:
            errors *= np.array([wrong.known(label) for label in scores.of])
        return np.asarray(errors.max(0))
    place_of_class = np.zeros(len(wrong.classes), np.intp)
    place_of_class[list(scores.of)] = range(len(scores.of))
    return scores.values[place_of_class[answers], np.arange(wrong.mass.size)]


def _most_confident_first(wrong: Cases, answers: Codes, stated: Floats) -> Codes:
    """Misses and false alarms take turns, as one kind would fill the list."""
    if not wrong.task.is_yes_or_no:
        return np.argsort(-stated, kind="stable")
    confidence = np.where(answers == wrong.positive, stated, -stated)
    order = np.argsort(-confidence, kind="stable")
    is_alarm = answers[order] == wrong.positive
    place_in_its_kind = np.where(is_alarm, np.cumsum(is_alarm), np.cumsum(~is_alarm))
    return order[np.argsort(place_in_its_kind, kind="stable")]
