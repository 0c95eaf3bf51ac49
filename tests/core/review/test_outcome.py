"""Better, worse, mixed or unclear: which figure decides, and what can stand against it."""

import pytest

from tests.core.review.studies import InputError, comparison, review

BETTER = "40 yyy, 30 yyn, 5 ynn, 5 nyy, 60 nnn"
WORSE = "40 yyy, 30 yny, 5 ynn, 5 nyy, 60 nnn"
PERFECT, HALF = "50 yy, 50 nn", "25 yy, 25 yn, 25 ny, 25 nn"
"""Accuracy gains at least 0.5 - hypot(0.0362, 0.1017) = 0.392, which 39 of 100 cases cannot explain and 40 can."""
ANSWERS_UP_RANKING_DOWN = "40 yyy 0.9 0.9, 30 yyn 0.2 0.8, 70 nnn 0.3 0.1"
ANSWERS_DOWN_RANKING_UP = "40 yyy 0.9 0.9, 30 yny 0.8 0.2, 70 nnn 0.1 0.3"


def outcome(text, **given):
    found = comparison(text, **given)
    return found.outcome, found.doubt and found.doubt.why


def deciding(text, **given):
    result = review(text, **given)
    return result.primary, result.comparison.replaced


def doubt_of_a_gain(**given):
    doubt = comparison(PERFECT, old=HALF, primary="accuracy", **given).doubt
    return doubt and (doubt.why, doubt.cases)


@pytest.mark.parametrize(
    ("text", "expected"), [(BETTER, "better"), (WORSE, "worse"), ("40 yyy, 2 yyn, 1 yny, 40 nnn", "unclear")]
)
def test_the_outcome_is_the_deciding_metrics_clear_change(text, expected):
    assert outcome(text) == (expected, None)


def test_a_fall_is_a_gain_where_lower_is_better():
    assert outcome(BETTER, primary="false_negative_rate") == ("better", None)


@pytest.mark.parametrize(
    ("text", "given", "metric"),
    [
        (BETTER, {}, "f1"),
        (BETTER, {"primary": "recall"}, "recall"),
        ("20 aaa, 20 bbb, 20 ccc", {}, "macro_f1"),
        ("20 aaa, 20 bbb, 20 ccc", {"background": "c"}, "micro_f1"),
        (ANSWERS_UP_RANKING_DOWN, {"cut": "chosen", "old_cut": "chosen"}, "f1"),
        (ANSWERS_UP_RANKING_DOWN, {"cut": "default"}, "roc_auc"),
        (ANSWERS_UP_RANKING_DOWN, {"old_cut": "default"}, "roc_auc"),
        (ANSWERS_UP_RANKING_DOWN, {"cut": "default", "primary": "f1"}, "f1"),
        ("20 yy? 0.9 0.8, 20 nn? 0.1 0.2", {}, "roc_auc"),
        ("20 y?y 0.9 0.8, 20 n?n 0.1 0.2", {}, "roc_auc"),
    ],
)
def test_which_figure_decides(text, given, metric):
    assert deciding(text, **given) == (metric, None)


def test_accuracy_takes_over_from_an_average_that_leans_on_a_class_of_under_10():
    assert deciding("20 aaa, 20 bbb, 10 ccc") == ("macro_f1", None)
    assert deciding("20 aaa, 20 bbb, 9 ccc") == ("accuracy", "macro_f1")


def test_micro_f1_takes_over_where_there_is_no_accuracy():
    assert deciding("20 a/a/a, 5 ab/ab/a") == ("micro_f1", "macro_f1")


def test_the_usual_metric_takes_over_from_a_chosen_one_that_is_undefined():
    assert deciding("20 yyn, 20 nnn", primary="precision") == ("f1", "precision")


def test_log_loss_takes_over_from_the_auc_of_one_class():
    assert deciding("40 y?? 0.9 0.6", classes="ny") == ("log_loss", "roc_auc")


def test_a_chosen_metric_that_the_baseline_lacks_is_refused():
    with pytest.raises(InputError, match=r"^The baseline has no roc_auc to compare. Set --primary .*: accuracy, "):
        review("20 yyy 0.9, 20 nnn 0.1", primary="roc_auc")


def test_scores_alone_cannot_be_compared_with_predictions_alone():
    advice = r"Give both predictions \(--threshold .* is a stored result .* --blank or give its predictions\.$"
    with pytest.raises(InputError, match=rf"^The baseline has no roc_auc to compare\. {advice}"):
        review("20 y?y 0.9, 20 n?n 0.1")


@pytest.mark.parametrize("text", [ANSWERS_UP_RANKING_DOWN, ANSWERS_DOWN_RANKING_UP])
def test_the_outcome_is_mixed_where_roc_auc_clearly_moves_the_other_way(text):
    found = comparison(text)
    assert (found.outcome, found.doubt.why, found.doubt.metric) == ("mixed", "opposed", "roc_auc")


def test_a_steady_roc_auc_opposes_nothing():
    assert outcome("40 yyy 0.9 0.9, 30 yyn 0.4 0.4, 70 nnn 0.1 0.1") == ("better", None)


def test_a_stand_in_cannot_overrule_the_fall_of_the_metric_that_it_stands_for():
    # Accuracy gains 18 cases, while macro F1 loses the whole of class c.
    found = comparison("80 aaa, 20 aab, 100 bbb, 2 cac")
    assert (found.outcome, found.doubt.why, found.doubt.metric) == ("mixed", "opposed", "macro_f1")


def test_a_stand_in_decides_where_that_metric_did_not_fall():
    assert outcome("80 aaa, 20 aab, 100 bbb, 2 ccc") == ("better", None)
    assert outcome("20 yyn, 20 nnn", primary="precision") == ("better", None)


def test_a_stand_in_can_find_a_release_worse_by_itself():
    assert outcome("80 aaa, 20 aba, 100 bbb, 2 cca") == ("worse", None)


def test_no_gain_overrules_a_fall_in_one_of_two_true_classes_among_stray_answers():
    traded = "100 aaa, 200 aax, 50 bbb, 50 bxb"
    found = comparison(traded, primary="accuracy")
    assert (found.outcome, found.doubt.why, found.doubt.label) == ("mixed", "class_opposed", "b")
    assert outcome(f"{traded}, 50 ccc", primary="accuracy") == ("better", None)
    assert outcome(traded, primary="accuracy", positive="a") == ("better", None)


def test_a_gain_must_outweigh_the_baselines_missing_cases():
    assert outcome(PERFECT, old=HALF, primary="accuracy", missing=39) == ("better", None)
    assert outcome(PERFECT, old=HALF, primary="accuracy", missing=40) == ("unclear", "missing")


@pytest.mark.parametrize("metric", ["recall", "false_negative_rate"])
def test_one_case_moves_a_figure_of_one_class_by_its_share_of_that_class(metric):
    # The gain is at least 0.5 - hypot(0.0711, 0.1447) = 0.339, or 16.9 of 50 positives.
    given = {"old": "25 yy, 25 yn, 150 nn", "primary": metric}
    assert outcome("50 yy, 150 nn", missing=16, **given) == ("better", None)
    assert outcome("50 yy, 150 nn", missing=17, **given) == ("unclear", "missing")


@pytest.mark.parametrize(
    ("text", "metric", "cases_to_one"),
    [
        ("20 aab, 40 bbc, 60 ccc", "macro_recall", 3 * 20),
        ("20 aab, 40 bbc, 60 ccc", "accuracy", 120),
        ("20 aab, 40 bbc, 60 ccc", "recall", 20),
        ("20 aab, 40 bbc, 600 ccc", "mcc", 20 + 40),
        ("40 y?? 0.9 0.5, 80 n?? 0.1 0.5", "roc_auc", 40),
    ],
)
def test_one_case_moves_a_mean_over_classes_most_in_the_smallest(text, metric, cases_to_one):
    given = {"primary": metric, "positive": "a" if metric == "recall" else "y"}
    outweighed = int(comparison(text, **given).metrics[metric].low * cases_to_one)
    assert outcome(text, missing=outweighed, **given) == ("better", None)
    assert outcome(text, missing=outweighed + 1, **given) == ("unclear", "missing")


def test_background_cases_do_not_hide_what_missing_cases_could_do_to_a_micro_average():
    text, given = "50 aao, 50 bbb, 5000 ooo", {"background": "o"}
    assert outcome(text, missing=10, **given) == ("better", None)
    assert outcome(text, missing=40, **given) == ("unclear", "missing")


def test_missing_cases_do_not_excuse_a_fall():
    assert outcome(WORSE, missing=100) == ("worse", None)


@pytest.mark.parametrize(
    ("allowed", "doubt"), [(100, None), (0.5, None), (99, ("missing", 100)), (0.499, ("missing", 100))]
)
def test_max_missing_allows_cases_that_could_flatter(allowed, doubt):
    assert doubt_of_a_gain(missing=100, max_missing=allowed) == doubt


def test_skipped_blanks_flatter_as_far_as_they_outnumber_the_baselines():
    assert doubt_of_a_gain(left_out={"no_prediction": 50}, old_blank=10) == ("missing", 40)
    assert doubt_of_a_gain(left_out={"no_prediction": 50}, old_blank=11) is None


def test_missing_truths_flatter_only_an_unpaired_gain():
    assert doubt_of_a_gain(left_out={"no_truth": 40}) == ("unlabelled", 40)
    assert doubt_of_a_gain(left_out={"no_truth": 40}, max_unlabelled=0.3) is None
    assert outcome(BETTER, left_out={"no_truth": 100}) == ("better", None)


def test_repeated_ids_flatter_where_they_prevent_pairing():
    assert doubt_of_a_gain(duplicate_ids=40, basis="repeated_ids") == ("repeated", 40)
    assert doubt_of_a_gain(duplicate_ids=40) is None


def test_cases_that_flatter_add_up_and_the_commonest_kind_is_named():
    assert doubt_of_a_gain(missing=15, left_out={"no_truth": 24}) is None
    assert doubt_of_a_gain(missing=15, left_out={"no_truth": 25}) == ("unlabelled", 25)


def test_blanks_in_a_baseline_column_flatter_unless_the_user_said_how_to_count_them():
    assert doubt_of_a_gain(basis="columns", old_blank=40) == ("baseline_blanks", 40)
    assert doubt_of_a_gain(basis="columns", old_blank=40, blank="wrong") is None
    assert doubt_of_a_gain(basis="columns", old_blank=40, no_answer={"blank": 1}) is None
    assert doubt_of_a_gain(old_blank=40) is None


@pytest.mark.parametrize("kept_as", [str, review], ids=["file", "stored"])
def test_unscored_cases_flatter_a_metric_of_scores_beyond_the_baselines_share(kept_as):
    new, old = "50 y? 0.9, 50 n? 0.1, 100 y? nan", "50 y? 0.5, 50 n? 0.5"
    doubts = [comparison(new, old=kept_as(text)).doubt for text in (old, f"{old}, 25 y? nan")]
    assert [(one.why, one.cases) for one in doubts] == [("unscored", 100), ("unscored", 60)]
    assert outcome(new, old=kept_as(f"{old}, 100 y? nan")) == ("better", None)


def test_unscored_cases_do_not_flatter_a_metric_of_answers():
    assert outcome("10 yy 0.9, 10 nn 0.1, 40 yy nan, 40 nn nan", old=HALF) == ("better", None)


def test_the_outcome_never_goes_against_the_one_release_whose_cut_nobody_chose():
    up, down = "40 yyy {0}, 30 yyn {0}, 70 nnn {1}", "40 yyy {0}, 30 yny {0}, 70 nnn {1}"
    ours, theirs = ("0.9", "0.1"), ("nan 0.9", "nan 0.1")
    assert outcome(down.format(*ours), cut="default") == ("unclear", "default_cut")
    assert outcome(up.format(*ours), cut="default") == ("better", None)
    assert outcome(up.format(*theirs), old_cut="default") == ("unclear", "default_cut")
    assert outcome(down.format(*theirs), old_cut="default") == ("worse", None)
    assert outcome(down.format(*ours), cut="chosen") == ("worse", None)


def test_roc_auc_can_go_against_a_release_whose_cut_nobody_chose():
    found = comparison(ANSWERS_UP_RANKING_DOWN, cut="default", old_cut="default")
    assert (found.outcome, found.default_cut) == ("worse", True)
    assert not comparison(ANSWERS_UP_RANKING_DOWN, primary="roc_auc").default_cut


def test_where_no_change_can_be_tested_the_first_metric_stays_and_the_outcome_is_unclear():
    result = review("40 y?? 3 2", classes="ny", scale="other")
    assert (result.primary, result.comparison.outcome, result.comparison.metrics["roc_auc"].p) == (
        "roc_auc",
        "unclear",
        None,
    )
