"""This release against the last: by class, by group, what was traded, and how the two tests differ."""

import pytest
from pytest import approx

from tests.core.review.studies import comparison, review

GOOD = "40 yy, 10 yn, 5 ny, 45 nn"
TRADED = "30 yyy, 12 yyn, 2 yny, 6 ynn, 25 nyn, 5 nyy, 70 nnn"
"""This release finds 42 of 50 with 30 false alarms. The baseline found 32 with 5."""
PETS = "30 aaa, 20 bbb, 10 bab, 30 ccc"
SCORED = "30 yyy 0.9 0.8 @north, 30 nnn 0.1 0.2 @north, 30 yyn 0.9 0.4 @south, 30 nnn 0.1 0.4 @south"


def test_a_paired_comparison_counts_the_cases_fixed_and_broken():
    found = comparison(TRADED)
    assert (found.paired, found.fixed, found.broken, found.cases, found.old_cases) == (True, 12, 27, 150, 150)
    assert (found.name, found.basis, found.metrics["accuracy"].method) == ("old.csv", "id", "mcnemar")
    assert (found.class_shares, found.added, found.removed, found.vanished) == ({}, [], [], [])
    assert (found.only_in_old, found.shared_classes) == (0, None)
    assert (found.restated, found.same_input, found.default_cut) == (False, False, False)


def test_an_unpaired_comparison_sets_two_tests_side_by_side():
    found = comparison(GOOD, old="10 yy, 10 yn, 60 nn")
    assert (found.paired, found.fixed, found.broken, found.cases, found.old_cases) == (False, None, None, 100, 80)
    assert (found.metrics["recall"].new, found.metrics["recall"].old) == (0.8, 0.5)
    assert found.class_shares == {"y": (0.5, 0.25), "n": (0.5, 0.75)}
    assert (found.only_in_old, found.shared_classes) == (0, None)


def test_a_paired_comparison_says_what_it_left_out_of_the_baseline():
    found = comparison("45 yyy, 45 nnn", old="50 yy, 50 nn", missing=7, old_blank=2)
    assert (found.only_in_old, found.missing, found.old_blank) == (10, 7, 2)


def test_a_test_that_has_grown_is_compared_on_the_old_cases():
    result = review("20 yyn, 20 yny, 20 nnn", grown_by="60 yy")
    assert (result.metrics["recall"].value, result.comparison.metrics["recall"].new) == (0.8, 0.5)
    assert (result.cases, result.comparison.cases) == (120, 60)


def test_paired_scores_are_compared_case_by_case():
    changes = comparison(SCORED).metrics
    assert (changes["roc_auc"].method, changes["roc_auc"].value) == ("delong", approx(1 / 8))


@pytest.mark.parametrize(
    ("primary", "of_a_class"),
    [("f1", "f1"), ("mcc", "f1"), ("macro_recall", "recall"), ("accuracy", "recall"), ("roc_auc", "roc_auc")],
)
def test_classes_are_compared_by_the_deciding_metrics_nearest_form(primary, of_a_class):
    found = comparison("20 yyy 0.9 0.8, 20 nnn 0.1 0.2", primary=primary)
    assert (found.class_metric, list(found.per_class["y"])) == (of_a_class, [of_a_class])


def test_without_both_releases_answers_classes_are_compared_by_roc_auc():
    assert comparison("20 yy? 0.9 0.8, 20 nn? 0.1 0.2", primary="log_loss").class_metric == "roc_auc"


def test_each_class_has_its_own_paired_change():
    changes = comparison(PETS).per_class
    assert {name: own["f1"].value for name, own in changes.items()} == approx({"a": -1 / 7, "b": -0.2, "c": 0})
    assert changes["a"]["f1"].method == "draws"


def test_each_group_has_its_own_paired_change_in_the_deciding_and_gated_metrics():
    south = comparison(SCORED, "roc_auc.change@region>=0", "average_precision.change@region>=0").slices["region"][
        "south"
    ]
    assert {metric: one.value for metric, one in south.items()} == {
        "f1": 1,
        "roc_auc": 0.5,
        "average_precision": 0.5,
        "recall": 1,
        "specificity": 0,
    }
    assert (south["f1"].method, south["roc_auc"].method) == ("draws", "delong")


@pytest.mark.parametrize("kept_as", [str, review], ids=["file", "stored"])
def test_unpaired_groups_are_compared_where_both_tests_have_them(kept_as):
    new, old = "20 yy @north, 20 nn @north, 20 yy @east", "10 yy @north, 10 yn @north, 20 nn @west"
    groups = comparison(new, old=kept_as(old), primary="recall").slices["region"]
    assert {value: {m: one.value for m, one in own.items()} for value, own in groups.items()} == {
        "north": {"recall": 0.5, "specificity": None}
    }
    assert comparison(new, old=kept_as(GOOD)).slices == {}


@pytest.mark.parametrize(
    ("text", "tests"),
    [(TRADED, 1), (PETS, 3), (SCORED, 2), ("20 aaa @north, 20 bbb @north, 20 ccc @south", 5)],
    ids=["two classes are one question", "three classes", "two groups", "three classes and two groups"],
)
def test_classes_and_groups_share_a_level_of_2_percent(text, tests):
    assert comparison(text).clear_under == approx(0.02 / tests)


@pytest.mark.parametrize(("broken", "outcome"), [(7, "unclear"), (8, "worse")])
def test_a_groups_change_is_clear_only_at_its_share_of_that_level(broken, outcome):
    # McNemar's p is 2 / 2**7 = 0.016 or 2 / 2**8 = 0.008, against 0.02 / 2.
    found = comparison(f"40 yyy @north, {broken} yny @north, 40 nnn @south", primary="accuracy")
    assert found.slices["region"]["north"]["accuracy"].outcome == outcome


@pytest.mark.parametrize(("found", "outcome"), [(40, "unclear"), (37, "worse")])
def test_a_class_change_is_clear_only_at_its_share_of_that_level(found, outcome):
    # From 50/50, Newcombe's z is 1.96 * 0.2 / hypot(0.0997, 0.0711) = 3.2 or 1.96 * 0.26 / hypot(0.1137, 0.0711) = 3.8.
    # Twenty classes need p < 0.001, which is z > 3.29.
    others = ", ".join(f"10 {name}{name}" for name in "bcdefghijklmnopqrst")
    changes = comparison(f"{found} aa, {50 - found} ab, {others}", old=f"50 aa, {others}", primary="accuracy").per_class
    assert changes["a"]["recall"].outcome == outcome


def test_switching_pays_where_a_miss_costs_the_extra_false_alarms_for_each_extra_find():
    trade = comparison(TRADED).trade
    assert (trade.found, trade.false_alarms, trade.old_found, trade.old_false_alarms) == (42, 30, 32, 5)
    assert (trade.positives, trade.break_even, trade.old_found_with_as_many_flags) == (50, 25 / 10, None)


@pytest.mark.parametrize(
    ("differences", "break_even"),
    [("1 yyn, 1 nyn", 1), ("2 yny, 6 nny", 3), ("5 yyn, 5 nny", None), ("5 yyn", None), ("5 nyn", None)],
)
def test_there_is_a_break_even_only_where_one_mistake_is_traded_for_the_other(differences, break_even):
    assert comparison(f"20 yyy, 20 nnn, {differences}").trade.break_even == break_even


def test_an_unpaired_trade_applies_the_old_rates_to_this_tests_cases():
    trade = comparison(GOOD, old="10 yy, 10 yn, 4 ny, 96 nn").trade
    assert (trade.old_found, trade.old_false_alarms, trade.break_even) == approx((25, 2, 3 / 15))


def test_the_old_scores_say_what_as_many_flags_would_have_found():
    ranked = "20 yyy 0.9 0.9, 10 nyn 0.9 0.4, 10 yyn 0.9 0.3, 5 ynn 0.1 0.35, 5 nnn 0.1 0.32, 50 nnn 0.1 0.1"
    assert comparison(ranked).trade.old_found_with_as_many_flags == 25


@pytest.mark.parametrize(
    "text",
    [
        "20 yyy 0.9 0.9, 20 nnn 0.1 0.1",
        "20 yny 0.1 0.9, 20 nnn 0.1 0.1",
        "20 yyy 0.9 0.9, 20 nnn 0.1 0.1, 2 yyn 0.9 nan",
    ],
    ids=["as many flags already", "no flags", "an old score is missing"],
)
def test_they_say_nothing_where_there_is_nothing_to_match(text):
    assert comparison(text).trade.old_found_with_as_many_flags is None


@pytest.mark.parametrize(
    ("text", "given"),
    [
        (PETS, {"positive": "a"}),
        (f"{TRADED}, 1 n_n", {}),
        (f"{TRADED}, 1 nn_", {}),
        ("20 yyy 0.9 0.8, 20 nnn 0.1 0.2", {"cut": "default"}),
        ("20 yyy 0.9, 20 nnn 0.1", {"cut": "default"}),
        ("20 yy? 0.9 0.8, 20 nn? 0.1 0.2", {}),
        ("20 y?y 0.9 0.8, 20 n?n 0.1 0.2", {}),
        (GOOD, {"old": "20 yy, 5 yn"}),
        (GOOD, {"old": "20 nn, 5 ny"}),
        ("20 yy, 5 yn", {"old": GOOD}),
        ("20 nn, 5 ny", {"old": GOOD}),
    ],
)
def test_a_trade_needs_two_classes_that_both_releases_answered_at_a_chosen_cut(text, given):
    assert comparison(text, **given).trade is None


def test_the_positive_class_may_come_first():
    assert comparison(TRADED, classes="yn").trade.found == 42


def test_tests_with_other_classes_are_compared_on_those_that_they_share():
    found = comparison("20 aa, 15 bb, 5 ba, 60 ca", old="20 aa, 10 bb, 10 ba, 10 da")
    assert (found.metrics["accuracy"].new, found.metrics["accuracy"].old) == (35 / 40, 30 / 40)
    assert (found.cases, found.old_cases, found.shared_classes, found.only_in_old) == (40, 40, 2, 0)
    assert (found.added, found.removed, found.vanished) == (["c"], ["d"], ["d"])


@pytest.mark.parametrize(("new", "old"), [(", 20 cc", ""), ("", ", 20 cc")])
def test_a_class_in_either_test_alone_narrows_the_comparison(new, old):
    assert comparison(f"20 aa, 20 bb{new}", old=f"20 aa, 20 bb{old}", primary="accuracy").shared_classes == 2


def test_with_one_shared_class_no_mean_over_classes_is_compared():
    found = comparison("20 aa, 20 bb, 40 cc", old="20 aa, 30 dd, 50 ee")
    assert ("macro_f1" in found.metrics, found.shared_classes, found.cases) == (False, None, 80)
    assert found.class_shares == {"a": (0.25, 0.2), "b": (0.25, 0), "c": (0.5, 0), "d": (0, 0.3), "e": (0, 0.5)}


def test_the_six_classes_whose_share_moved_most_are_listed():
    def sized(*sizes):
        return ", ".join(f"{size} {name}{name}" for name, size in zip("abcdefg", sizes, strict=True))

    shares = comparison(sized(20, 20, 20, 20, 20, 20, 20), old=sized(20, 21, 18, 23, 16, 27, 15)).class_shares
    assert list(shares) == list("fgedcb")


def test_a_class_can_vanish_from_a_paired_test():
    found = comparison("20 aaa, 20 bbb, 20 ccc", old="20 aa, 20 bb, 20 cc, 2 dd, 1 ax")
    assert (found.vanished, found.removed, found.shared_classes) == (["d"], ["d"], None)


def test_answers_that_only_one_release_gives_are_named_unless_classes_are_declared():
    strays = "20 aaa, 20 bbb, 1 axz"
    found = comparison(strays)
    assert (found.added, found.removed, found.vanished) == (["x"], ["z"], [])
    assert comparison(strays, declared="abx").removed == []


def test_one_file_is_the_same_input_only_if_its_figures_are_the_same():
    assert comparison(GOOD, old=GOOD, same_input=True).same_input
    assert not comparison(GOOD, old=GOOD).same_input
    assert not comparison(GOOD, old="39 yy, 11 yn, 5 ny, 45 nn", same_input=True).same_input


def test_an_undefined_change_makes_no_second_release():
    assert comparison("20 yn, 20 nn", old="20 yn, 20 nn", same_input=True).same_input


def test_weights_make_no_second_release():
    found = comparison("50 yy, 50 nn", old=review("10 yy, 40 yn, 50 nn", weight=2), same_input=True)
    assert (found.same_input, found.outcome) == (True, "unclear")
