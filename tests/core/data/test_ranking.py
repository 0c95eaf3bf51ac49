"""Reading sorted scores."""

import numpy as np
import pytest

from reportgen.core.data.ranking import Ranking
from reportgen.core.data.tally import Mass
from tests.core.build import work_in_small_pieces


@pytest.mark.parametrize(("flags", "found"), [(0, 0), (0.5, 0), (2, 1), (3, 1.5), (4, 2), (5, 3), (6, 3)])
def test_ties_at_a_number_of_flags_share_what_is_left(flags, found):
    ranking = Ranking(np.array([9, 8, 5, 5, 2, 1.0]), np.array([0, 1, 1, 0, 1, 0], bool).__getitem__, Mass(6))
    assert ranking.found_among_top(flags) == found


def f1(totals):
    return 2 * totals.tp / (2 * totals.tp + totals.fn + totals.fp)


def hits_less_alarms(totals):
    return totals.tp - totals.fp


@pytest.mark.parametrize("merit", [f1, hits_less_alarms])
@pytest.mark.parametrize("seed", range(12))
def test_the_search_for_the_best_step_finds_what_trying_every_one_does(seed, merit, monkeypatch):
    work_in_small_pieces(monkeypatch)
    random = np.random.default_rng(seed)
    truly = random.random(200) < 0.5
    scores = (random.normal(size=200) + truly * (seed % 3 - 1)).round(1 + seed % 2)
    ranking = Ranking(scores, truly.__getitem__, Mass(200))
    steps = np.unique(scores[truly])
    merits = merit(ranking.at(steps))
    best = ranking.best(merit)
    assert (best.merit, best.score) == (merits.max(), steps[merits.argmax()])


def test_of_equally_good_steps_the_lowest_is_best(monkeypatch):
    work_in_small_pieces(monkeypatch)
    # The run of the two highest positives promises more, so it is searched first.
    truly = np.array([1, 1, 0, 1, 0, 0, 1], bool)
    assert Ranking(np.arange(7.0), truly.__getitem__, Mass(7)).best(hits_less_alarms).score == 0


def test_the_search_leaves_most_steps_untried(monkeypatch):
    work_in_small_pieces(monkeypatch)
    truly = np.arange(1000) >= 500
    tried = []

    def counted(totals):
        tried.append(len(totals.tp))
        return f1(totals)

    assert Ranking(np.arange(1000.0), truly.__getitem__, Mass(1000)).best(counted).score == 500
    assert tried == [250, 2]
