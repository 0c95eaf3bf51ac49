"""What a gate holds to its bound. Intervals of shares are Clopper-Pearson's, from tables."""

from math import exp, hypot, log

import pytest
from pytest import approx

from tests.core.review.studies import gate, review

GOOD = "40 yy, 10 yn, 5 ny, 45 nn"
"""Recall is 40/50 (0.6628 to 0.8997), and the false alarm rate 5/50 (0.0333 to 0.2181)."""
PETS = "45 cc, 5 cd, 40 dd, 10 de, 25 ee, 25 ec"
REGIONS = "40 yy @north, 10 yn @north, 25 yy @south, 25 yn @south, 50 yy @west, 30 nn @west"
GAINED = "25 yyy, 15 yyn, 10 ynn, 50 nnn"


def met(text, *rules, **given):
    return [one.met for one in review(text, *rules, **given).gates]


def test_a_figure_on_the_bound_meets_only_a_rule_that_allows_equality():
    assert met(GOOD, "recall>=0.8", "recall<=0.8", "recall>0.8", "recall<0.8") == [True, True, False, False]


def test_a_figure_beside_the_bound_meets_the_rules_on_its_side():
    assert met(GOOD, "recall>=0.799999", "recall>0.799999", "recall<=0.800001", "recall<0.800001") == [True] * 4
    assert met(GOOD, "recall>=0.800001", "recall>0.800001", "recall<=0.799999", "recall<0.799999") == [False] * 4


def test_rounding_in_floats_decides_nothing():
    # In floats, 0.8 - 0.5 is a hair over 0.3.
    assert met(GAINED, "recall.change<=0.3", "recall.change>0.3") == [True, False]


def test_the_verdict_is_a_pass_only_if_every_gate_is_met():
    assert review(GOOD).verdict is None
    assert review(GOOD, "recall>=0.7", "accuracy>=0.7").verdict == "pass"
    assert review(GOOD, "recall>=0.7", "accuracy>=0.9").verdict == "fail"


def test_a_gate_records_its_rule_and_figure():
    one = gate(REGIONS, "recall.low[y]@region>=30%")
    assert (one.rule, one.metric, one.part) == ("recall.low[y]@region>=30%", "recall", "low")
    assert (one.operator, one.bound, one.label, one.column) == (">=", 0.3, "y", "region")
    assert (one.measured, one.low, one.high) == approx((0.3553, 0.3553, 0.6447), abs=1e-4)
    assert (one.met, one.worst, one.failing, one.why) == (True, ["south"], [], None)


def test_low_holds_the_low_end_to_the_bound():
    assert met(GOOD, "recall.low>=0.66", "recall.low>=0.67") == [True, False]


def test_high_holds_the_high_end_to_the_bound():
    assert met(GOOD, "fpr.high<=0.22", "fpr.high<=0.21") == [True, False]


def test_a_change_and_its_ends_are_new_minus_old():
    # 40/50 against 25/50 (0.3553 to 0.6447): 0.3 - hypot(0.1372, 0.1447) and 0.3 + hypot(0.0997, 0.1447).
    rules = ("recall.change>=0", "recall.change_low>=0", "recall.change_high>=0")
    gates = review(GOOD, *rules, old="25 yy, 25 yn, 50 nn").gates
    assert [one.measured for one in gates] == approx([0.3, 0.1006, 0.4757], abs=2e-4)


def test_a_plain_gate_ignores_the_baseline():
    assert gate(GAINED, "recall>=0.5").measured == 0.8


@pytest.mark.parametrize(("bound", "noisy"), [(0.66, False), (0.67, True), (0.89, True), (0.9, False)])
def test_a_result_is_within_the_noise_when_its_interval_reaches_both_sides(bound, noisy):
    assert gate(GOOD, f"recall>={bound}").within_noise is noisy


def test_one_class_in_doubt_puts_a_pass_within_the_noise():
    assert gate(PETS, "recall[*]>=0.4").within_noise


def test_one_class_that_clearly_fails_takes_a_failure_out_of_the_noise():
    assert gate(PETS, "recall[*]>=0.6").within_noise
    assert not gate(PETS, "recall[*]>=0.85").within_noise


def test_a_named_class_is_judged_alone():
    one = gate(PETS, "recall[d]>=0.81")
    assert (one.met, one.measured, one.worst, one.failing) == (False, 0.8, [], [])


def test_every_class_must_hold_and_the_worst_comes_first():
    floor, ceiling = review(PETS, "recall[*]>=0.85", "recall[*]<=0.6").gates
    assert (floor.met, floor.measured, floor.worst, floor.failing) == (False, 0.5, ["e"], ["e", "d"])
    assert (ceiling.met, ceiling.measured, ceiling.worst, ceiling.failing) == (False, 0.9, ["c"], ["c", "d"])


def test_every_class_leaves_out_the_background():
    assert gate(PETS, "recall[*]>=0.8", background="e").met


def test_every_class_covers_an_answer_that_is_never_true_only_if_it_is_declared():
    stray = "20 aa, 20 bb, 1 bx"
    assert gate(stray, "recall[*]>=0.5").met
    one = gate(stray, "recall[*]>=0.5", declared="abx")
    assert (one.met, one.worst, one.why) == (False, ["x"], "no_true_cases")


def test_every_class_covers_both_of_two_classes():
    assert gate("30 yy, 5 yn", "recall[*]>=0.5").failing == ["n"]


def test_a_label_that_is_never_true_answers_for_its_precision_alone():
    labels = "20 a/a, 20 b/b, 5 b/bx"
    recall, precision = review(labels, "recall[*]>=0.5", "precision[*]>=0.5").gates
    assert (recall.met, precision.failing) == (True, ["x"])
    assert gate(labels, "precision.change[*]>=0", old="20 a/a, 25 b/b").met


def test_a_label_that_is_neither_true_nor_given_cannot_be_shown_to_hold():
    assert gate("20 a/a, 20 b/b", "recall[*]>=0.5", classes="abx").failing == ["x"]


@pytest.mark.parametrize(
    ("text", "rule", "why"),
    [
        ("20 yn, 20 nn", "precision>=0", "never_predicted"),
        ("20 yn, 20 nn", "precision<=1", "never_predicted"),
        (GOOD, "recall[z]>=0", "class_absent"),
        (GOOD, "roc_auc>=0", "not_measured"),
        (GOOD, "roc_auc[y]>=0", "not_measured"),
        ("30 aa, 30 bb, 5 cc", "macro_f1.low>=0", "small_classes"),
    ],
)
def test_an_undefined_figure_meets_no_gate(text, rule, why):
    one = gate(text, rule)
    assert (one.met, one.measured, one.why, one.within_noise) == (False, None, why, False)


def test_a_figure_without_an_interval_can_meet_a_plain_gate():
    one = gate("30 aa, 30 bb, 5 cc", "macro_f1>=0.9")
    assert (one.met, one.why) == (True, None)


def test_a_change_in_a_class_that_has_vanished_is_not_met():
    rules = ("recall.change[e]>=-1", "recall.change[*]>=-1", "recall[*]>=0", "recall[e]>=0", "recall.change[c]>=-1")
    gates = review("30 cc, 30 dd, 30 ff", *rules, old=PETS).gates
    assert [one.why for one in gates] == ["class_vanished", "not_measured", None, "class_absent", None]
    assert gates[1].failing == ["f", "e"]


def test_a_change_is_gated_by_class():
    one = gate("30 aaa, 20 bbb, 10 bab, 30 ccc", "recall.change[*]>=0")
    assert (one.measured, one.failing) == (approx(-1 / 3), ["b"])


def test_every_group_must_hold():
    one = gate(REGIONS, "recall@region>=0.9")
    assert (one.met, one.measured, one.worst, one.failing) == (False, 0.5, ["south"], ["south", "north"])


def test_a_failure_names_its_group_and_class():
    one = gate("20 yy @north, 20 nn @north, 20 yy @south, 20 ny @south", "recall[*]@region>=0.5")
    assert (one.worst, one.failing) == (["south", "n"], ["south / n"])


@pytest.mark.parametrize(("size", "is_met", "not_judged"), [(29, True, ["east"]), (30, False, [])])
def test_a_group_is_judged_from_30_cases(size, is_met, not_judged):
    one = gate(f"{size} yn @east, {REGIONS}", "recall@region>=0.5")
    assert (one.met, one.not_judged) == (is_met, not_judged)


def test_a_gate_with_no_group_to_judge_is_not_met():
    one = gate("20 yy @north, 20 nn @south", "recall@region>=0")
    assert (one.met, one.why) == (False, "no_group_judged")


def test_an_undefined_group_is_the_worst():
    one = gate(f"{REGIONS}, 30 nn @east", "recall@region>=0.6")
    assert (one.failing, one.why) == (["east", "south"], "no_true_cases")


def test_a_change_is_gated_in_every_group():
    one = gate("30 yyy @north, 15 yyy @south, 15 yny @south, 30 nnn @south", "recall.change@region>=0")
    assert (one.measured, one.failing) == (-0.5, ["south"])


@pytest.mark.parametrize("old", [GOOD, "30 yy @north, 30 nn @north"])
def test_a_change_in_a_group_that_the_baseline_lacks_is_not_met(old):
    one = gate(REGIONS, "recall.change@region>=-1", old=old)
    assert (one.met, one.why) == (False, "not_measured")


def test_a_gap_is_between_the_best_and_the_worst_group():
    # 50/50 (from 0.9289) less 25/50 (0.3553 to 0.6447).
    wide, narrow = review(REGIONS, "recall.gap@region<=0.5", "recall.gap@region<=0.49").gates
    assert (wide.met, narrow.met, wide.worst) == (True, False, ["west", "south"])
    assert (wide.measured, wide.low, wide.high) == approx((0.5, 0.3388, 0.6447), abs=2e-4)


def test_a_ratio_is_of_the_lowest_group_to_the_highest_with_reaches_added_as_logarithms():
    # 25/50 (0.3553 to 0.6447) over 40/50 (0.6628 to 0.8997).
    one = gate("40 yy @north, 10 yn @north, 25 yy @south, 25 yn @south, 1 nn @south", "recall.ratio@region>=0.6")
    down, up = hypot(log(0.5 / 0.3553), log(0.8997 / 0.8)), hypot(log(0.6447 / 0.5), log(0.8 / 0.6628))
    assert (one.met, one.worst) == (True, ["south", "north"])
    assert (one.measured, one.low, one.high) == approx((0.625, 0.625 / exp(down), 0.625 * exp(up)), abs=2e-4)


@pytest.mark.parametrize(
    ("groups", "figures"),
    [
        ("50 yn @south, 40 yy @north, 10 yn @north", (0, 0, 0.0711 / 0.6628)),
        ("50 yn @south, 1 yy @north, 49 yn @north", (0, 0, 1)),
        ("50 yy @south, 50 yy @north", (1, 0.9289, 1)),
    ],
)
def test_a_ratio_stays_between_0_and_1(groups, figures):
    one = gate(f"{groups}, 1 nn @south", "recall.ratio@region>=0")
    assert (one.measured, one.low, one.high) == approx(figures, abs=2e-4)


def test_groups_that_are_all_at_zero_have_no_ratio():
    one = gate("50 yn @south, 50 yn @north, 1 nn @south", "recall.ratio@region>=0")
    assert (one.met, one.why) == (False, "all_groups_zero")


def test_a_gap_is_never_under_zero():
    one = gate("30 yy @north, 30 yy @south, 5 nn @south", "recall.gap@region<=0.5")
    assert (one.met, one.measured, one.low) == (True, 0, 0)


def test_a_group_with_a_figure_of_zero_is_the_bottom_of_a_gap():
    assert gate(f"{REGIONS}, 30 yn @east", "recall.gap@region<=0.5").measured == 1


def test_a_gap_needs_two_groups_and_a_figure_in_each():
    assert gate("20 yy @north, 20 nn @north", "recall.gap@region<=1").why == "no_group_judged"
    assert gate(f"{REGIONS}, 30 nn @east", "recall.gap@region<=1").failing == ["east"]
