"""How often an answer is wholly right, where some of the truth's labels are unknown and so cannot be got wrong."""

import numpy as np

from reportgen.core.data.cases import LabelSets
from reportgen.core.data.tally import CHUNK, Codes, Floats, chunks

MOST_ANSWERS = 500
"""Every answer is held against every truth, so only this many are tried."""


def _marks(sets: LabelSets, codes: Codes, classes: int) -> Floats:
    marks = np.zeros((len(codes), classes))
    marks[sets.members(codes)] = 1
    return marks


def _weight_matched(sets: LabelSets, classes: int, truth_weights: Floats, answers: Codes) -> Floats:
    """For each answer, the weight of the truths that it matches in all their known labels."""
    assert sets.unknown
    given = _marks(sets, answers, classes).T
    truths = np.flatnonzero(truth_weights)
    matched = np.zeros(len(answers))
    for rows in chunks(len(truths), max(1, CHUNK // (classes + len(answers)))):
        present = _marks(sets, truths[rows], classes)
        absent = 1 - present - _marks(sets.unknown, truths[rows], classes)
        mistakes = present.sum(1, keepdims=True) + (absent - present) @ given
        matched += ((mistakes == 0) * truth_weights[truths[rows], None]).sum(0)
    return matched


def right_with_best_fixed_answer(sets: LabelSets, classes: int, truth_weights: Floats) -> float:
    """Of the answers that give the known labels of one of the commonest truths. Weights are by the code of a set."""
    commonest = np.argsort(-truth_weights, kind="stable")[:MOST_ANSWERS]
    return float(_weight_matched(sets, classes, truth_weights, commonest[truth_weights[commonest] > 0]).max())


def matches_of_all_pairs(sets: LabelSets, classes: int, truth_weights: Floats, answer_weights: Floats) -> float:
    """Σ truth's weight * answer's weight, over the pairs that match. Many answers are sampled evenly by weight."""
    answers = np.flatnonzero(answer_weights)
    weights = answer_weights[answers]
    if len(answers) > MOST_ANSWERS:
        step = weights.sum() / MOST_ANSWERS
        answers = answers[np.searchsorted(np.cumsum(weights), (np.arange(MOST_ANSWERS) + 0.5) * step)]
        weights = np.full(MOST_ANSWERS, step)
    return float((_weight_matched(sets, classes, truth_weights, answers) * weights).sum())
