"""A met gate or a clear change must also hold with the commonest wrong class in place of each blank or stray answer."""

import pytest

from tests.core.review.studies import comparison, gate, review

STRAYS = "60 aa, 30 bb, 20 cc, 10 cx"
"""With `a` for each x, the precision of `a` is 60/70 = 0.857."""
SPARED = "50 yyy, 50 nnn, 40 n_y"
"""The baseline's 40 false alarms are blanks in this release."""
MET = (True, None, 0)


def judged(text, rule, **given):
    one = gate(text, rule, **given)
    return one.met, one.why, one.affected


def outcome(text, **given):
    found = comparison(text, **given)
    return found.outcome, found.doubt and found.doubt.why


def test_a_stray_answer_counts_as_the_commonest_class():
    assert judged(STRAYS, "precision[a]>=0.85") == MET
    assert judged(STRAYS, "precision[a]>=0.86") == (False, "withheld_answers", 10)
    assert judged(STRAYS, "precision[b]>=1") == MET


def test_a_stray_answer_to_the_commonest_class_counts_as_the_next():
    strays = "20 aa, 30 bb, 60 cc, 10 cx"
    assert judged(strays, "precision[b]>=0.75") == MET
    assert judged(strays, "precision[b]>=0.76") == (False, "withheld_answers", 10)


def test_a_blank_counts_as_the_other_of_two_classes():
    # F1 is 1 as it stands, and 100/110 with ten false alarms.
    blanks, given = "50 yy, 50 nn, 10 n_", {"no_answer": {"invalid": 10}}
    assert judged(blanks, "f1>=0.9", **given) == MET
    assert judged(blanks, "f1>=0.91", **given) == (False, "withheld_answers", 10)


def test_one_of_two_classes_is_no_stray_answer_even_if_it_is_never_true():
    assert judged("30 yy, 10 yn, 2 y_", "recall[y]<=0.72", no_answer={"invalid": 2}) == MET
    assert judged("30 yy, 10 yn, 2 y_", "f1[n]<=0", no_answer={"invalid": 2}) == MET


@pytest.mark.parametrize(("allowed", "is_met"), [(10, True), (9, False), (0.084, True), (0.083, False)])
def test_max_missing_allows_withheld_answers(allowed, is_met):
    assert gate(STRAYS, "precision[a]>=0.9", max_missing=allowed).met is is_met


def test_an_average_is_held_to_the_same_test():
    # Macro F1 is (1 + 1 + 0.8) / 3 = 0.933 as it stands, and (12/13 + 1 + 0.8) / 3 = 0.908 then.
    assert judged(STRAYS, "macro_f1>=0.9") == MET
    assert judged(STRAYS, "macro_f1>=0.91") == (False, "withheld_answers", 10)


def test_so_is_each_group_that_is_large_enough():
    groups = "60 aa @north, 30 bb @north, 20 aa @south, 10 bx @south"
    assert judged(groups, "precision[a]@region>=0.66") == MET
    assert judged(groups, "precision[a]@region>=0.67") == (False, "withheld_answers", 10)
    assert judged(groups, "precision[a]@region>=0.67", min_group=31) == MET


def test_so_is_f_beta_and_a_figure_at_another_prevalence():
    given = {"positive": "a", "beta": 2, "prevalence": 0.5}
    assert judged(STRAYS, "f_beta>=0.99", **given) == (False, "withheld_answers", 10)
    assert judged(STRAYS, "precision_at_prevalence>=0.99", **given) == (False, "withheld_answers", 10)


@pytest.mark.parametrize("rule", ["macro_f1.change>=0.01", "precision.change[a]>=0.01", "macro_f1.change@region>=0.01"])
def test_so_is_a_change(rule):
    spared = "60 aaa @north, 30 bbb @north, 20 ccc @north, 10 cxa @north"
    assert judged(spared, rule) == (False, "withheld_answers", 10)
    assert judged(spared, rule.replace("0.01", "0")) == MET


def test_figures_that_withholding_cannot_lift_are_taken_as_they_stand():
    text = "60 aa 0.9 @north, 30 bb 0.1 @north, 10 bx 0.1 @north"
    rules = ("roc_auc[a]>=0.9", "selection_rate[a]@region<=0.6", "accuracy>=0.9")
    assert review(text, *rules, positive="a").verdict == "pass"


def test_with_several_labels_a_case_no_answer_is_the_wrong_one():
    assert judged("30 a/a, 30 b/b, 10 b/x", "precision[a]>=1") == MET


def test_a_gain_that_comes_from_blanks_is_unclear():
    found = comparison(SPARED)
    assert (found.metrics["f1"].outcome, found.outcome, found.doubt.why) == ("better", "unclear", "withheld")


def test_a_fall_that_comes_from_the_baselines_blanks_is_unclear():
    assert outcome("50 yyy, 50 nnn, 40 ny_") == ("unclear", "withheld")


def test_a_change_that_holds_without_them_stands():
    assert outcome("50 yyy, 50 nnn, 2 n_y, 40 nny") == ("better", None)
    assert outcome("50 yyy, 50 nnn, 2 ny_, 40 nyn") == ("worse", None)


def test_an_outcome_that_is_unclear_anyway_is_not_blamed_on_them():
    assert outcome("50 yyy, 50 nnn, 30 n_n") == ("unclear", None)


@pytest.mark.parametrize("kept_as", [str, review], ids=["file", "stored"])
def test_an_unpaired_baseline_is_held_to_the_same_test(kept_as):
    alarms, blanks = "50 yy, 50 nn, 60 ny", "50 yy, 50 nn, 60 n_"
    assert outcome(blanks, old=kept_as(alarms)) == ("unclear", "withheld")
    assert outcome(alarms, old=kept_as(blanks)) == ("unclear", "withheld")


def test_a_stored_result_with_weights_is_taken_as_it_stands():
    assert outcome("50 yy, 50 nn, 60 n_", old=review("50 yy, 50 nn, 60 ny", weight=2)) == ("unclear", "withheld")


def test_an_outcome_by_roc_auc_does_not_rest_on_answers():
    result = review("50 yyy 0.9 0.5, 50 nnn 0.1 0.5, 10 n_y 0.1 0.5", "f1>=0", primary="roc_auc")
    assert result.comparison.outcome == "better"


@pytest.mark.parametrize(
    ("metric", "given"), [("f_beta", {"beta": 0.5}), ("precision_at_prevalence", {"prevalence": 0.5})]
)
def test_any_deciding_metric_of_answers_is_held_to_the_same_test(metric, given):
    assert outcome(SPARED, primary=metric, **given) == ("unclear", "withheld")


def test_a_class_of_one_case_is_no_stray_answer():
    assert judged("60 aa, 30 bb, 1 cc", "recall[c]>=1") == MET


def test_the_baselines_blanks_do_not_count_against_this_release():
    assert judged("50 yyy, 50 nnn, 40 ny_", "precision.change<=-0.1", old_blank=0) == MET
