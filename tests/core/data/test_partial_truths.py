"""Whole answers against truths with unknown labels, by trying every pair."""

from itertools import product

import numpy as np
from pytest import approx

from reportgen.core.data import partial_truths
from reportgen.core.data.cases import LabelSets

KEYS = [((), ()), ((), (0, 1)), ((0,), ()), ((0,), (2,)), ((0, 2), ()), ((1,), (0,)), ((1, 2), ()), ((2,), (1,))]
SETS = LabelSets.of(KEYS)
TRUTHS = np.array([2, 3, 0, 5, 4, 1.5, 0.5, 6])
ANSWERS = np.array([3.0, 0, 4, 0, 2, 0, 1, 0])


def matches(truth, answer):
    present, unknown = KEYS[truth]
    return set(KEYS[answer][0]) - set(unknown) == set(present)


def weight_matched(answer):
    return sum(weight for truth, weight in enumerate(TRUTHS) if matches(truth, answer))


def test_the_best_fixed_answer_is_among_the_commonest_truths(monkeypatch):
    monkeypatch.setattr(partial_truths, "CHUNK", 30)
    best = max(map(weight_matched, np.flatnonzero(TRUTHS)))
    assert partial_truths.right_with_best_fixed_answer(SETS, 3, TRUTHS) == best
    monkeypatch.setattr(partial_truths, "MOST_ANSWERS", 1)
    assert partial_truths.right_with_best_fixed_answer(SETS, 3, TRUTHS) == weight_matched(TRUTHS.argmax()) < best


def test_every_truth_is_held_against_every_answer():
    pairs = product(range(len(KEYS)), repeat=2)
    expected = sum(TRUTHS[truth] * ANSWERS[answer] for truth, answer in pairs if matches(truth, answer))
    assert partial_truths.matches_of_all_pairs(SETS, 3, TRUTHS, ANSWERS) == approx(expected)


def test_of_too_many_answers_those_at_even_steps_of_weight_stand_for_all(monkeypatch):
    monkeypatch.setattr(partial_truths, "MOST_ANSWERS", 2)
    # Of a weight of 10, the answers at 2.5 and 7.5.
    assert partial_truths.matches_of_all_pairs(SETS, 3, TRUTHS, ANSWERS) == 5 * (weight_matched(0) + weight_matched(4))
