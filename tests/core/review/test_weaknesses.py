"""Weak groups against exact tests, and segments against planted ones."""

from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx
from scipy.special import betainc, gammainc
from scipy.stats import fisher_exact

from tests.core.build import cases_of, column, weaknesses


def of_cells(cells, classes=2, weights=None, **columns):
    """Each cell is (a value in each column..., truth, mistakes, cases). `weights` are those of a mistake and of the rest."""
    *codes, truth, mistakes, size = np.repeat(np.array(cells).T, 2, axis=1)
    truth, is_wrong = truth.astype(int), np.arange(len(truth)) % 2 == 0
    names = columns or {name: {} for name in "abcdefg"[: len(codes)]}
    slices = {name: column(own, **more) for (name, more), own in zip(names.items(), codes, strict=True)}
    count, weight = np.where(is_wrong, mistakes, size - mistakes), None if weights is None else np.ravel(weights)
    return cases_of(truth, (truth + is_wrong) % classes, classes=classes, count=count, weight=weight, slices=slices)


def weak_groups(cells, **more):
    return weaknesses(of_cells(cells, **more))[0]


def binomial_tail(seen, mean, variance):
    """Poisson where the variance is too large for a binomial. There are at least as many trials as were seen."""
    if variance >= mean:
        return gammainc(seen, mean)
    chance = 1 - variance / mean
    return betainc(seen, max(mean / chance, seen) - seen + 1, chance)


def matched_p(*strata):
    """Each stratum is the mistakes and cases in the group, and then outside it. The moments are the hypergeometric's."""
    seen, size, others, rest = np.array(strata, float).T
    total, rate = size + rest, (seen + others) / (size + rest)
    return binomial_tail(seen.sum(), size @ rate, np.sum(size * rate * (1 - rate) * rest / (total - 1)))


@pytest.mark.parametrize("table", [(14, 60, 30, 400), (9, 20, 3, 40), (3, 30, 2, 900), (160, 1000, 600, 5000)])
def test_one_class_is_close_to_fishers_exact_test(table):
    seen, size, others, rest = table
    (found,) = weak_groups([(0, 1, others, rest), (1, 1, seen, size)])
    exact = fisher_exact([[seen, size - seen], [others, rest - others]], alternative="greater").pvalue
    assert exact / 1.5 < found.p < exact * 2
    assert found.p == approx(matched_p(table))


def test_misses_and_false_alarms_are_judged_apart_with_the_most_extra_mistakes_first():
    cells = [(0, 1, 10, 200), (0, 0, 90, 600), (1, 1, 20, 50), (1, 0, 2, 100), (2, 1, 5, 150), (2, 0, 8, 300)]
    alarms, misses = weak_groups(cells)
    assert (alarms.conditions, alarms.kind, misses.conditions, misses.kind) == (
        {"a": "0"},
        "false_alarm",
        {"a": "1"},
        "miss",
    )
    assert (misses.mistakes, misses.among, misses.rate, misses.rest_rate) == approx((20, 50, 0.4, 15 / 350))
    assert (misses.base_rate, misses.rest_base_rate) == approx((50 / 150, 350 / 1250))
    assert (misses.p, alarms.p) == approx(
        (matched_p((20, 50, 15, 350)), matched_p((90, 600, 10, 400))), rel=1e-6, abs=0
    )


def test_several_classes_add_up_their_evidence():
    cells = [(0, 0, 10, 200), (0, 1, 60, 300), (1, 0, 9, 50), (1, 1, 14, 30), (1, 2, 3, 10), (0, 3, 0, 5), (1, 4, 1, 1)]
    (found,) = weak_groups(cells, classes=5)
    assert (found.kind, found.mistakes, found.among, found.base_rate, found.rest_base_rate) == (
        "mistake",
        27,
        91,
        None,
        None,
    )
    # A class that occurs nowhere else is compared with itself.
    assert found.rest_rate == approx((50 * 0.05 + 30 * 0.2 + 3 + 1) / 91)
    variance = 50 * 0.076 * 0.924 * 200 / 249 + 30 * (74 / 330) * (256 / 330) * 300 / 329
    assert found.p == approx(binomial_tail(27, 50 * 0.076 + 30 * 74 / 330 + 4, variance))


def test_another_mix_of_classes_is_no_weakness():
    cells = [(0, 0, 10, 1000), (0, 1, 30, 100), (1, 0, 1, 100), (1, 1, 300, 1000)]
    assert weaknesses(of_cells(cells, classes=3)) == ([], [])


def test_the_level_is_shared_by_every_group_of_every_column():
    for seen in range(14, 22):
        p = matched_p((seen, 100, 80, 1000))
        cells = [(0, 0, 1, 40, 500), (1, 0, 1, 40, 500), (2, 0, 1, seen, 100)]
        assert len(weak_groups(cells)) == (p < 0.025 / 4), seen


@pytest.mark.parametrize(
    ("rate", "rest_rate", "is_weak"),
    [(0.121, 0.1, True), (0.119, 0.1, False), (0.0061, 0.001, True), (0.0059, 0.001, False)],
)
def test_a_weakness_is_a_fifth_more_mistakes_and_half_a_point(rate, rest_rate, is_weak):
    cells = [(0, 1, round(rest_rate * 10**6), 10**6), (1, 1, round(rate * 10**6), 10**6)]
    assert len(weak_groups(cells)) == is_weak


@pytest.mark.parametrize("weight", [0.001, 50])
def test_equal_weights_change_no_p_value(weight):
    (found,) = weak_groups([(0, 1, 30, 400), (1, 1, 14, 60)], weights=[weight] * 4)
    assert (found.p, found.mistakes, found.rate) == approx((matched_p((14, 60, 30, 400)), 14 * weight, 14 / 60))


@pytest.mark.parametrize("each", [(1, 2, 3, 1.5), (3, 2, 1, 0.5)])
def test_weighted_mistakes_count_in_units_of_the_heavier_of_the_groups_and_everyones(each):
    counts = [30, 370, 40, 60]
    weights, is_wrong, inside = (np.repeat(own, counts) for own in (each, [1, 0, 1, 0], [0, 0, 1, 1]))
    rate, share = (np.average(marks, weights=weights) for marks in (is_wrong, inside))
    size = weights.sum() ** 2 / (weights**2).sum()
    variance = (
        np.average((is_wrong - rate) ** 2, weights=weights**2)
        * (weights**2 @ (inside - share) ** 2)
        * size
        / (size - 1)
    )
    usual = np.average(weights, weights=weights * is_wrong)
    unit = max(usual, each[2])
    (found,) = weak_groups([(0, 1, 30, 400), (1, 1, 40, 100)], weights=each)
    assert found.p == approx(
        binomial_tail(40 * each[2] / unit, rate * (weights @ inside) / unit, variance / unit / usual), abs=0, rel=1e-4
    )


def test_without_predictions_or_slices_there_is_nothing_to_find():
    cases = of_cells([(0, 1, 3, 400), (1, 1, 40, 60)])
    assert weaknesses(replace(cases, prediction=None)) == weaknesses(replace(cases, slices={})) == ([], [])


def planted(shape, rate_of, size=2000, **more):
    return of_cells([(*cell, 1, round(size * rate_of(*cell)), size) for cell in product(*map(range, shape))], **more)


def conditions(cases):
    return [one.conditions for one in weaknesses(cases)[1]]


@pytest.mark.parametrize("weight", [None, 3.0])
def test_a_segment_is_reported_on_the_half_that_did_not_find_it(weight):
    cases = planted((3, 3), lambda a, b: 0.2 if (a, b) == (1, 2) else 0.05, weights=weight and [weight] * 18)
    (found,) = weaknesses(cases)[1]
    assert (found.conditions, found.kind) == ({"a": "1", "b": "2"}, "miss")
    assert (found.among / (weight or 1), found.rate, found.rest_rate) == approx((1000, 0.2, 0.05), rel=0.12)


def test_the_two_halves_share_no_case():
    """One group has all the mistakes. Split by chance, too few are left in one half or the other."""
    for mistakes in (4, 5):
        cells = [(a, b, 1, mistakes * (a == b == 0), 30) for a, b in product(range(2), repeat=2)]
        assert conditions(of_cells(cells)) == []


def test_row_order_changes_no_segment():
    cases = planted((3, 3), lambda a, b: 0.2 if (a, b) == (1, 2) else 0.05)
    assert weaknesses(cases.take(np.arange(18)[::-1])) == weaknesses(cases)


def test_a_weak_group_is_not_repeated_as_a_segment():
    weak, segments = weaknesses(planted((3, 3), lambda a, b: 0.2 if a == 1 else 0.05))
    assert ([one.conditions for one in weak], segments) == ([{"a": "1"}], [])


def test_the_five_strongest_segments_are_kept_in_order():
    cases = planted((7, 7), lambda a, b: 0.2 + 0.1 * a if a == b else 0.05)
    assert conditions(cases) == [{"a": value, "b": value} for value in "65432"]


def test_five_are_kept_of_all_pairs_of_columns_together():
    cases = planted((6, 6, 6), lambda a, b, c: 0.02 + 0.3 * (a == b < 3) + 0.3 * (a == c >= 3), size=300)
    assert len(conditions(cases)) == 5


def test_of_segments_that_share_a_condition_the_stronger_is_kept():
    rates = {(0, 0): 0.4, (0, 1): 0.25, (3, 3): 0.2}
    assert conditions(planted((6, 6), lambda *cell: rates.get(cell, 0.02))) == [
        {"a": "0", "b": "0"},
        {"a": "3", "b": "3"},
    ]


def test_one_segment_can_have_both_kinds_of_mistake():
    cells = [(a, b, truth, 400 if a == b == 1 else 100, 2000) for a, b, truth in product(range(3), range(3), range(2))]
    assert sorted(one.kind for one in weaknesses(of_cells(cells))[1]) == ["false_alarm", "miss"]


AGES = {
    "values": ["0s", "10s", "20s", "30s", "unknown"],
    "sides": [("under 10", "10 or more"), ("under 20", "20 or more"), ("under 30", "30 or more")],
}


@pytest.mark.parametrize(
    ("weak", "name"), [((0, 1), "under 20"), ((2, 3), "20 or more"), ((1, 2, 3), "10 or more"), ((4,), "unknown")]
)
def test_ranges_are_cut_in_two_at_any_edge(weak, name):
    cases = planted((5, 3), lambda age, b: 0.3 if age in weak and b == 1 else 0.05, age=AGES, b={})
    assert conditions(cases) == [{"age": name, "b": "1"}]


def test_one_column_of_three_ranges_can_be_a_segment():
    ages = {"values": AGES["values"][:3], "sides": AGES["sides"][:2]}
    assert conditions(planted((3,), lambda age: 0.3 if age else 0.05, age=ages)) == [{"age": "10 or more"}]


def test_a_range_leaves_out_the_cases_without_a_value():
    cases = planted((5, 3), lambda age, b: 0.3 if age in (2, 3) and b == 1 else 0.05, age=AGES, b={})
    assert weaknesses(cases)[1][0].among == approx(2000, rel=0.1)


def test_a_class_without_mistakes_adds_no_evidence():
    (found,) = weak_groups([(0, 0, 30, 400), (1, 0, 14, 60), (0, 1, 0, 50), (1, 1, 0, 20)], classes=3)
    assert found.p == approx(matched_p((14, 60, 30, 400)))


def test_a_class_found_in_one_group_alone_is_compared_with_itself_despite_rounding():
    cells = [(0, 0, 30, 400), (1, 0, 24, 60), (1, 1, 3, 10)]
    (found,) = weak_groups(cells, classes=3, weights=[0.1] * 6)
    assert found.rest_rate == approx((60 * 30 / 400 + 3) / 70)


def test_groups_are_ordered_by_extra_mistakes_and_not_by_all_their_mistakes():
    cells = [(0, 1, 1000, 10_000), (1, 1, 260, 2000), (2, 1, 100, 200), (3, 1, 9000, 100_000)]
    assert [one.conditions["a"] for one in weak_groups(cells)] == ["2", "1"]


def test_a_column_with_one_value_has_no_weak_group():
    assert weaknesses(of_cells([(0, 1, 30, 100), (0, 0, 0, 100)])) == ([], [])


def test_segments_share_their_level_among_the_candidates():
    """Twelve segments are planted near the edge of notice, so there are always five candidates."""
    found = [
        one.p
        for size in range(300, 400, 20)
        for one in weaknesses(planted((12, 12), lambda a, b: 0.125 if a == b else 0.05, size))[1]
    ]
    assert 0.015 / 25 < max(found) < 0.015 / 5


def test_a_segment_must_be_material_however_sure():
    assert conditions(planted((3, 3), lambda *cell: 0.11 if cell == (1, 2) else 0.1, size=10**6)) == []
