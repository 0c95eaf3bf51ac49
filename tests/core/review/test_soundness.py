"""A gate is met only by a test that could have failed it. Every figure here is within its bound."""

import pytest

from tests.core.review.studies import gate

GOOD = "40 yy, 10 yn, 5 ny, 45 nn"
SAME = "40 yyy, 10 ynn, 5 nyy, 45 nnn"
CHANGE = "recall.change>=-1"
MET = (True, None, 0)


def judged(text, rule="recall>=0", **given):
    one = gate(text, rule, **given)
    return one.met, one.why, one.affected


def test_a_flawed_test_is_no_matter_of_noise_or_of_one_class():
    one = gate(GOOD, "recall[*]>=0.75", duplicate_ids=2)
    assert (one.met, one.within_noise, one.worst, one.measured) == (False, False, [], 0.8)


def test_a_gate_that_fails_by_its_figure_is_not_blamed_on_the_test():
    assert judged(GOOD, "recall>=0.9", duplicate_ids=2) == (False, None, 0)


def test_up_to_5_percent_of_cases_may_lack_a_truth():
    assert judged("50 yy, 45 nn", left_out={"no_truth": 5}) == MET
    assert judged("50 yy, 44 nn", left_out={"no_truth": 5}) == (False, "missing_truths", 5)


def test_max_unlabelled_allows_more_cases_without_a_truth():
    assert judged(GOOD, left_out={"no_truth": 25}, max_unlabelled=0.2) == MET
    assert judged(GOOD, left_out={"no_truth": 26}, max_unlabelled=0.2) == (False, "missing_truths", 26)


def test_cases_without_a_prediction_count_among_those_that_have_a_truth():
    assert judged("50 yy, 35 nn", left_out={"no_truth": 5, "no_prediction": 10}, max_missing=10) == MET


def test_a_row_with_neither_label_lacks_both_a_truth_and_a_prediction():
    assert judged(GOOD, left_out={"no_labels": 6}) == (False, "missing_truths", 6)
    assert judged(GOOD, left_out={"no_labels": 1}) == (False, "missing_predictions", 1)


def test_one_blank_or_absent_prediction_is_too_many():
    assert judged(f"{GOOD}, 1 y_") == (False, "missing_predictions", 1)
    assert judged(GOOD, left_out={"no_prediction": 1}) == (False, "missing_predictions", 1)


@pytest.mark.parametrize(("allowed", "expected"), [(10, MET), (0.1, MET), (9, None), (0.099, None), (1, None)])
def test_max_missing_is_a_number_from_1_and_a_share_under_it(allowed, expected):
    found = judged("40 yy, 4 y_, 50 nn", left_out={"no_prediction": 6}, max_missing=allowed)
    assert found == (expected or (False, "missing_predictions", 10))


def test_a_gate_on_the_rate_of_no_answers_says_itself_how_many_it_allows():
    assert judged(f"{GOOD}, 5 y_", "no_answer_rate<=0.1") == MET
    assert judged(f"{SAME}, 5 yy_", "no_answer_rate.change<=0") == MET


def test_unscored_cases_count_against_a_metric_of_scores_alone():
    unscored = "20 yy 0.9, 20 nn 0.1, 3 yy nan"
    assert judged(unscored, "roc_auc>=0.5") == (False, "missing_predictions", 3)
    assert judged(unscored, "roc_auc>=0.5", max_missing=3) == MET
    assert judged(unscored, "recall>=0.5") == MET


def test_a_blank_prediction_also_counts_against_a_metric_of_scores():
    assert judged("20 yy 0.9, 20 nn 0.1, 2 y_ 0.9", "roc_auc>=0.5") == (False, "missing_predictions", 2)


@pytest.mark.parametrize("rule", ["precision>=0", "npv>=0", "false_positive_rate<=1"])
def test_invalid_answers_count_against_a_metric_that_withholding_cannot_harm(rule):
    assert judged(f"{GOOD}, 2 y_", rule, no_answer={"invalid": 2}) == (False, "invalid_answers", 2)


def test_invalid_answers_do_not_count_against_a_metric_that_they_harm():
    assert judged(f"{GOOD}, 2 y_", "recall>=0", no_answer={"invalid": 2}) == MET


def test_invalid_answers_and_absent_predictions_share_one_allowance():
    given = {"no_answer": {"invalid": 4}, "left_out": {"no_prediction": 6}}
    assert judged("40 yy, 4 y_, 50 nn", "precision>=0", max_missing=0.1, **given) == MET
    assert judged("40 yy, 4 y_, 50 nn", "precision>=0", max_missing=0.099, **given) == (False, "invalid_answers", 10)


def test_a_test_needs_30_cases():
    assert judged("15 yy, 15 nn") == MET
    assert judged("15 yy, 14 nn") == (False, "few_cases", 29)
    assert judged("15 yy, 14 nn", min_group=29) == MET


def test_a_change_needs_30_cases_in_the_baseline_too():
    assert judged(GOOD, CHANGE, old="15 yy, 15 nn") == MET
    assert judged(GOOD, CHANGE, old="15 yy, 14 nn") == (False, "few_cases", 29)
    assert judged(GOOD, old="15 yy, 14 nn") == MET


def test_a_change_needs_30_cases_of_the_classes_that_both_tests_hold():
    found = judged("15 aa, 14 bb, 40 cc", "accuracy.change>=0", old="40 aa, 40 bb")
    assert found == (False, "few_cases", 29)


def test_precision_cannot_be_shown_on_one_true_class():
    assert judged("35 yy, 5 yn", "precision>=0.9") == (False, "one_true_class", 40)
    assert judged("35 yy, 5 yn, 1 nn", "precision>=0.9") == MET


def test_a_figure_that_can_be_wrong_on_one_true_class_is_judged():
    assert judged("35 yy, 5 yn", "recall>=0.8") == MET
    assert judged("35 nn, 5 ny", "false_positive_rate<=0.2") == MET
    assert judged("35 a/a, 5 /a", "precision[a]>=0.8") == MET


def test_at_most_half_of_the_cases_may_be_in_groups_too_small_to_judge():
    small = "20 yy @east, 20 nn @west"
    assert judged(f"40 yy @north, {small}", "recall@region>=0") == MET
    assert judged(f"39 yy @north, {small}", "recall@region>=0") == (False, "small_groups", 40)
    assert judged(f"39 yy @north, {small}", "recall>=0") == MET


def test_repeated_ids_meet_no_gate():
    assert judged(GOOD, duplicate_ids=1) == (False, "repeated_ids", 1)


@pytest.mark.parametrize(
    ("flaw", "why", "affected"),
    [
        ({"basis": "repeated_ids"}, "baseline_repeats_ids", 100),
        ({"same_input": True}, "same_input", 100),
        ({"missing": 1}, "baseline_cases_missing", 1),
        ({"old_blank": 1}, "baseline_blanks", 1),
    ],
)
def test_a_flaw_in_the_baseline_fails_only_gates_on_a_change(flaw, why, affected):
    assert judged(GOOD, CHANGE, old=GOOD, **flaw) == (False, why, affected)
    assert judged(GOOD, old=GOOD, **flaw) == MET


@pytest.mark.parametrize(("flaw", "why"), [("missing", "baseline_cases_missing"), ("old_blank", "baseline_blanks")])
def test_max_missing_allows_a_share_of_the_baseline(flaw, why):
    assert judged("20 yy, 20 nn", CHANGE, old=GOOD, max_missing=0.1, **{flaw: 10}) == MET
    assert judged("20 yy, 20 nn", CHANGE, old=GOOD, max_missing=0.099, **{flaw: 10}) == (False, why, 10)


def test_that_share_is_of_the_whole_baseline_and_not_of_its_paired_cases():
    given = {"old": "50 yy, 50 nn", "missing": 10}
    assert judged("45 yyy, 45 nnn", CHANGE, max_missing=0.1, **given) == MET
    assert judged("45 yyy, 45 nnn", CHANGE, max_missing=0.099, **given) == (False, "baseline_cases_missing", 10)


def test_max_missing_as_a_share_of_an_unpaired_baseline_is_exact():
    assert judged(GOOD, CHANGE, old="20 yy, 20 nn", missing=4, max_missing=0.099) == (
        False,
        "baseline_cases_missing",
        4,
    )


@pytest.mark.parametrize(("unknown", "unlabelled", "too_many"), [(10, 0, 0), (11, 0, 11), (2, 4, 0), (3, 4, 11)])
def test_unknown_labels_count_among_all_pairs_of_a_case_and_a_label(unknown, unlabelled, too_many):
    one = gate("50 a/a, 50 ab/ab", "micro_f1>=0", unknown_cells=unknown, left_out={"no_truth": unlabelled})
    assert (one.met, one.affected) == (not too_many, too_many)


@pytest.mark.parametrize(("sure", "met", "affected"), [(30, True, 0), (29, False, 29)])
def test_being_right_about_a_few_sure_cases_is_not_enough(sure, met, affected):
    text = f"{sure} yy 0.95, 50 nn 0.4"
    accuracy, rate = (gate(text, f"automated_{name}>=0.1", min_confidence=0.9) for name in ("accuracy", "rate"))
    assert (accuracy.met, accuracy.affected, rate.met) == (met, affected, True)
