"""A few telling mistakes, with the cells that the user asked to see."""

import numpy as np

from reportgen.core.data.cases import NO_ANSWER, Cases
from reportgen.core.data.tally import Bools, Codes, Floats
from reportgen.core.measurement.wrong_cases import WrongCases
from reportgen.core.result import Example

LONGEST_CELL = 600
COMMONEST = 5
"""So many confusions take turns. The others fill what room is left."""


def examples(wrong: WrongCases | None, number: int) -> list[Example]:
    if not number or not wrong or not len(wrong.answers):
        return []
    cases, answers = wrong.cases, wrong.answers
    stated = np.where(answers == NO_ANSWER, np.nan, _stated_scores(cases, answers))
    is_broken = wrong.old_answers.was_right if wrong.old_answers else np.zeros(len(answers), bool)
    rows = _most_telling_first(wrong, stated, is_broken)[:number]
    origins = wrong.origins.take(rows)
    shown = {name: column.to_pylist() for name, column in origins.shown.items()}
    images = [None] * len(rows) if origins.images is None else origins.images.to_pylist()
    return [
        Example(
            truth=cases.names(cases.truth[row]),
            prediction=cases.names(answers[row]),
            confidence=None if np.isnan(stated[row]) else cases.turned(float(stated[row])),
            shown={name: _text(cells[index]) for name, cells in shown.items()},
            unanswered=bool(answers[row] == NO_ANSWER),
            row=None if origins.id_column else int(origins.row_numbers[index]) + 1,
            newly_broken=bool(is_broken[row]),
            image=images[index],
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


def _confusions(wrong: WrongCases) -> Codes:
    """A number for each kind of mistake. With several labels a case, those that are right play no part."""
    cases = wrong.cases
    room = int(wrong.answers.max()) + 2
    cells, cell_of_row = np.unique(cases.truth.astype(np.int64) * room + wrong.answers + 1, return_inverse=True)
    if not cases.sets:
        return cell_of_row
    kinds = []
    for truth, answer in zip(*np.divmod(cells, room), strict=True):
        true, given = frozenset(cases.names(truth)), frozenset(cases.names(answer - 1))
        unknown = [cases.classes[label] for label in cases.unknown.sets[truth]] if cases.unknown else []
        kinds.append(repr((sorted(true - given), sorted(given.difference(true, unknown)))))
    return np.unique(kinds, return_inverse=True)[1][cell_of_row]


def _turns(queues: Codes) -> Codes:
    """How many of the same queue come before each."""
    order = np.argsort(queues, kind="stable")
    turns = np.empty(len(queues), np.intp)
    turns[order] = np.arange(len(queues)) - np.searchsorted(queues[order], queues[order])
    return turns


def _commonest_in_turn(rows: Codes, confusions: Codes, weights: Floats) -> Codes:
    sizes = np.bincount(confusions[rows], weights[rows])
    rank = np.argsort(np.argsort(-sizes, kind="stable"))[confusions[rows]]
    return rows[np.lexsort((rank, _turns(rank), rank >= COMMONEST))]


def _most_telling_first(wrong: WrongCases, stated: Floats, is_broken: Bools) -> Codes:
    """Newly broken cases take turns with the rest. Each confusion gives its most confident mistake first."""
    cases = wrong.cases
    is_miss = cases.task.is_yes_or_no & (wrong.answers != cases.positive)
    surest_first = np.argsort(np.where(is_miss, stated, -stated), kind="stable")
    confusions = _confusions(wrong)
    sides = (surest_first[is_broken[surest_first]], surest_first[~is_broken[surest_first]])
    rows = np.concatenate([_commonest_in_turn(side, confusions, cases.mass.weights) for side in sides])
    return rows[np.argsort(_turns(is_broken[rows].astype(np.int8)), kind="stable")]
