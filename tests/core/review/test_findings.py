"""When each finding is raised, how grave it is, and what it says."""

import pytest

from reportgen.core.review.findings.checks import findings_of_the_reading
from tests.core.review.studies import Note, finding, review

GOOD = "400 yy, 100 yn, 50 ny, 450 nn"


def seen(id, text, **given):
    one = finding(id, text, **given)
    return one and (one.severity, one.affected, one.facts)


def severity(id, text, **given):
    one = finding(id, text, **given)
    return one and one.severity


def rightly(names, size):
    return ", ".join(f"{size} {name}{name}" for name in names)


@pytest.mark.parametrize(
    "text", [GOOD, "400 y? 0.8, 100 n? 0.8, 100 y? 0.2, 400 n? 0.2", "400 a/a, 400 ab/ab, 20 b/ab"]
)
def test_a_sound_test_of_a_useful_model_raises_nothing(text):
    assert review(text).findings == []


def test_findings_stand_by_gravity_with_a_regression_first_and_then_by_cases_affected():
    text = "200 yyy 0.7, 200 yny 0.3, 400 nnn 0.3, 5 nyn 0.7, 1 nnn nan"
    result = review(f"{text}, 3 y_y 0.5", duplicate_ids=9)
    assert [one.id for one in result.findings] == [
        "regression",
        "miscalibrated",
        "duplicate_ids",
        "no_answer",
        "rows_set_aside",
    ]
    result = review("100 yny, 100 nyn", left_out={"no_truth": 500})
    assert [one.id for one in result.findings][:2] == ["regression", "rows_set_aside"]


def test_accuracy_is_a_paradox_where_the_commonest_class_holds_70_percent():
    assert seen("accuracy_paradox", "70 nn, 30 yn") == ("note", 100, {"commonest": "n"})
    assert seen("accuracy_paradox", "69 yy, 31 ny") is None


def test_with_many_classes_a_smaller_share_is_enough():
    # With five classes it is 0.2 + 1.5 / 5.
    assert severity("accuracy_paradox", "50 aa, 20 ba, 10 ca, 10 da, 10 ea") == "serious"
    assert severity("accuracy_paradox", "49 aa, 21 ba, 10 ca, 10 da, 10 ea") is None


def test_it_is_no_paradox_once_the_model_avoids_30_percent_of_the_mistakes():
    assert severity("accuracy_paradox", "800 nn, 59 yy, 141 yn") == "note"
    assert severity("accuracy_paradox", "800 nn, 61 yy, 139 yn") is None


def test_the_paradox_is_serious_unless_accuracy_is_clearly_above_the_fixed_answer():
    # The interval of 82% starts at 79.5%, and that of 83% at 80.5%.
    assert severity("accuracy_paradox", "800 nn, 20 yy, 180 yn", headline=("accuracy",)) == "serious"
    assert severity("accuracy_paradox", "800 nn, 30 yy, 170 yn", headline=("accuracy",)) == "caution"
    assert severity("accuracy_paradox", "800 aa, 10 bb, 90 ba, 10 cc, 90 ca") == "serious"


def test_the_paradox_is_only_a_note_where_page_one_does_not_show_accuracy():
    assert severity("accuracy_paradox", "700 nn, 100 ny, 90 yy, 60 yn") == "note"


def test_with_prices_a_fixed_answer_must_be_cheaper_to_be_better():
    rows = "700 nn, 100 ny, 90 yy, 60 yn"
    assert seen("fixed_answer", rows, cost_fn=1.1, cost_fp=1) == ("serious", 950, {"commonest": "n", "by_cost": True})
    assert seen("fixed_answer", rows, cost_fn=1.12, cost_fp=1) is None


def test_a_test_under_the_least_size_is_serious():
    assert severity("small_sample", "10 yy, 5 yn, 14 nn") == "serious"
    assert severity("small_sample", "10 yy, 5 yn, 15 nn") == "caution"


def test_losing_to_a_fixed_answer_is_serious():
    assert seen("fixed_answer", "30 nn, 30 ny, 29 yy, 11 yn") == ("serious", 100, {"commonest": "n"})
    assert seen("fixed_answer", "30 yy, 30 yn, 30 nn, 10 ny") is None


def test_the_paradox_and_the_fixed_answer_are_not_both_raised():
    raised = {one.id for one in review("60 yy, 20 yn, 20 ny").findings}
    assert raised & {"accuracy_paradox", "fixed_answer"} == {"accuracy_paradox"}


def test_a_test_of_one_class_is_a_small_sample_and_no_loss_to_a_fixed_answer():
    findings = {one.id: (one.severity, one.affected, one.facts) for one in review("30 yy, 10 yn").findings}
    assert findings["small_sample"] == ("serious", 40, {"kind": "one_class", "only": "y"})
    assert findings.keys() == {"small_sample", "unknown_class"}


def test_cases_without_an_answer_are_serious_from_5_percent():
    assert seen("no_answer", "50 yy, 45 nn, 5 y_", no_answer={"blank": 2, "invalid": 3}) == ("serious", 5, {})
    assert seen("no_answer", "50 yy, 46 nn, 5 y_") == ("caution", 5, {})


def test_a_baseline_that_is_this_same_input_is_serious():
    assert seen("same_baseline", GOOD, old=GOOD, same_input=True) == ("serious", 1000, {})
    assert seen("same_baseline", GOOD, old=GOOD) is None


def test_no_skill_is_raised_while_the_interval_of_kappa_reaches_chance():
    # Kappa is 0.12 or 0.32, give or take 0.2.
    facts = {"metric": "kappa", "worse": False, "scores_rank": False}
    assert seen("no_skill", "28 yy, 22 yn, 22 ny, 28 nn") == ("serious", 100, facts)
    assert seen("no_skill", "33 yy, 17 yn, 17 ny, 33 nn") is None


def test_no_skill_says_if_the_answers_are_worse_than_chance_and_if_the_scores_rank():
    assert finding("no_skill", "10 yy 0.9, 40 yn 0.9, 40 ny 0.1, 10 nn 0.1").facts == {
        "metric": "kappa",
        "worse": True,
        "scores_rank": True,
    }
    assert not finding("no_skill", "28 yy 0.6, 22 yn 0.4, 22 ny 0.6, 28 nn 0.4").facts["scores_rank"]


def test_without_predictions_skill_is_roc_auc_and_with_several_labels_micro_f1():
    assert finding("no_skill", "28 y? 0.6, 22 y? 0.4, 22 n? 0.6, 28 n? 0.4").facts["metric"] == "roc_auc"
    assert finding("no_skill", "25 a/a, 25 a/b, 25 b/a, 25 b/b").facts["metric"] == "micro_f1"


def test_scores_clearly_under_chance_are_reversed_and_not_without_skill():
    reversed_scores = "10 y? 0.6, 40 y? 0.4, 40 n? 0.6, 10 n? 0.4"
    assert seen("scores_reversed", reversed_scores) == ("serious", 100, {})
    assert seen("no_skill", reversed_scores) is None
    assert seen("scores_reversed", "22 y? 0.6, 28 y? 0.4, 28 n? 0.6, 22 n? 0.4") is None


def test_a_class_that_is_never_predicted_is_serious_from_5_percent_or_as_one_of_two():
    assert seen("never_predicted", "50 aa, 45 bb, 2 ca, 3 da") == ("serious", 5, {"classes": ["d", "c"], "number": 2})
    assert severity("never_predicted", "50 aa, 46 bb, 5 ca") == "caution"
    assert severity("never_predicted", "99 nn, 1 yn") == "serious"


def test_an_answer_that_is_never_true_is_a_caution():
    assert seen("unknown_class", "50 aa, 50 bb, 1 ba, 2 aw, 3 ax") == (
        "caution",
        5,
        {"classes": ["x", "w"], "number": 2},
    )


@pytest.mark.parametrize(
    ("id", "row"), [("never_predicted", "20 {0}a"), ("unknown_class", "20 a{0}"), ("weak_class", "10 {0}{0}, 40 {0}a")]
)
def test_at_most_five_classes_are_named(id, row):
    facts = finding(id, ", ".join([rightly("abcdefg", 50), *map(row.format, "pqrstu")])).facts
    assert (facts["classes"], facts["number"]) == (list("pqrst"), 6)


def test_a_sample_is_small_where_a_headline_interval_is_wider_than_20_points():
    # 50/100 has an interval 20.3 points wide, and 55/110 one of 19.4.
    # Five points either way at one half needs 1.96**2 / 4 / 0.05**2 + 1 / 0.05 = 404 positives, which are 1 case in 11.
    facts = {"kind": "wide", "metric": "recall", "needed": 4500}
    assert seen("small_sample", "50 yy, 50 yn, 1000 nn") == ("caution", 1100, facts)
    assert seen("small_sample", "55 yy, 55 yn, 1000 nn") is None


@pytest.mark.parametrize("given", [{}, {"classes": "yn"}, {"weight": 3}])
def test_the_cases_needed_go_by_the_middle_of_a_lopsided_interval(given):
    # 8/10 runs from 0.4439 to 0.9748. At 0.7094, 1.96**2 * 0.7094 * 0.2906 / 0.05**2 + 20 = 337 positives, 1 case in 10.
    assert finding("small_sample", "8 yy, 2 yn, 90 nn", **given).facts["needed"] == 3400


def test_the_cases_needed_for_accuracy_are_of_any_class():
    # 15/30 is at one half, so 404 cases, and it is the widest of these figures.
    facts = finding("small_sample", "5 a/a, 10 ab/ab, 15 ab/a", headline=("subset_accuracy",)).facts
    assert (facts["metric"], facts["needed"]) == ("subset_accuracy", 410)


@pytest.mark.parametrize(
    ("text", "metric"), [("20 yy, 20 yn, 20 ny, 20 nn", "kappa"), ("20 y? 0.6, 20 y? 0.4, 20 n? 0.6, 20 n? 0.4", None)]
)
def test_for_other_figures_the_cases_needed_grow_with_the_square_of_the_width(text, metric):
    result = review(text, headline=(metric,) if metric else ())
    facts = next(one.facts for one in result.findings if one.id == "small_sample")
    figure = result.metrics[facts["metric"]]
    exact = 80 * ((figure.high - figure.low) / 0.1) ** 2
    assert exact <= facts["needed"] < 1.1 * exact


def test_one_true_label_among_several_is_no_test_of_one_class():
    assert seen("small_sample", "400 a/a, 400 /") is None


def test_a_figure_without_an_upper_bound_is_never_too_wide():
    assert seen("small_sample", GOOD, headline=("positive_likelihood_ratio",)) is None


def test_an_interval_withheld_for_small_classes_says_how_many_cases_they_lack():
    facts = {"kind": "small_classes", "number": 2, "under": 10, "needed": 7}
    assert seen("small_sample", "200 aa, 10 bb, 9 cc, 4 dd, 1 ax") == ("caution", 13, facts)


def test_a_class_is_weak_over_10_points_under_the_median():
    others = "900 aa, 100 ab, 950 bb, 50 ba"
    assert seen("weak_class", f"{others}, 799 cc, 201 ca") == (
        "caution",
        1000,
        {"classes": ["c"], "number": 1, "typical": 0.9},
    )
    assert seen("weak_class", f"{others}, 801 cc, 199 ca") is None


def test_a_weak_class_must_be_clearly_over_5_points_under():
    # One-sided at 0.05 / 3. Were recall 95%, 5 misses in 30 would have a chance of 0.0156, and 5 in 31 one of 0.0179.
    assert severity("weak_class", "50 aa, 50 bb, 25 cc, 5 ca") == "caution"
    assert severity("weak_class", "50 aa, 50 bb, 26 cc, 5 ca") is None


def test_the_weakest_class_comes_first_and_one_never_predicted_is_left_to_its_own_finding():
    text = f"{rightly('abcd', 50)}, 25 ee, 25 ea, 1 ff, 49 fa, 50 ga"
    assert finding("weak_class", text).facts["classes"] == ["f", "e"]


@pytest.mark.parametrize(
    ("text", "given"),
    [("100 yy, 20 nn, 80 ny", {}), ("100 aa, 20 bb, 80 bx", {}), ("100 aa, 100 bb, 20 cc, 80 ca", {"background": "c"})],
)
def test_a_weak_class_needs_three_true_classes_beside_the_background(text, given):
    assert seen("weak_class", text, **given) is None


def test_a_confused_pair_clearly_makes_a_quarter_of_the_mistakes():
    # Wilson's interval starts at 0.255 for 34 of 100, and at 0.246 for 33. By size the pair would make under 0.1.
    def mistakes(of_pair):
        return f"{rightly('abcdef', 200)}, 20 ab, {of_pair - 20} ba, 25 cd, 25 ef, {50 - of_pair} ce"

    assert seen("confused_pair", mistakes(34)) == ("note", 34, {"classes": ["a", "b"], "share": 0.34})
    assert seen("confused_pair", mistakes(33)) is None


def test_a_confused_pair_clearly_makes_half_as_many_again_as_its_share_by_size():
    # Each pair of three equal classes would make a third. Wilson's interval starts at 0.502 for 60 of 100, and 0.492 for 59.
    assert severity("confused_pair", "140 aa, 60 ab, 180 bb, 20 bc, 180 cc, 20 ca") == "note"
    assert severity("confused_pair", "141 aa, 59 ab, 179 bb, 21 bc, 180 cc, 20 ca") is None


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("100 aa, 100 bb, 100 cc, 50 a_", {}),
        ("100 aa, 100 bb, 100 cc, 50 ac, 50 cb", {"background": "c"}),
        ("100 aa, 500 bb, 50 ax", {}),
    ],
    ids=["blanks", "the background", "two true classes"],
)
def test_some_mistakes_make_no_pair(text, given):
    assert seen("confused_pair", text, **given) is None


def test_no_mistake_in_200_cases_is_too_good():
    assert seen("too_good", "100 yy, 100 nn") == ("caution", 200, {})
    assert seen("too_good", "100 yy, 99 nn") is None
    assert seen("too_good", "100 yy, 100 nn, 1 yn") is None
    assert seen("too_good", "200 yy", classes="ny") is None


def test_without_predictions_a_perfect_ranking_is_too_good():
    assert severity("too_good", "100 y? 0.9, 100 n? 0.1") == "caution"
    assert severity("too_good", "100 y? 0.9, 100 n? 0.1, 1 y? 0.1") is None


def test_rows_set_aside_are_serious_from_5_percent():
    left_out = {"no_truth": 2, "no_prediction": 2, "no_labels": 1, "training": 500}
    assert seen("rows_set_aside", "50 yy, 45 nn", left_out=left_out) == ("serious", 5, {"aside": 5, "unscored": 0})
    assert severity("rows_set_aside", "50 yy, 46 nn", left_out=left_out) == "caution"


def test_unscored_cases_are_a_note_unless_they_are_the_blank_ones():
    assert seen("rows_set_aside", "50 yy 0.9, 50 nn 0.1, 9 yy nan") == ("note", 9, {"aside": 0, "unscored": 9})
    assert seen("rows_set_aside", "50 yy 0.9, 50 nn 0.1, 9 y_ nan") is None
    one = finding("rows_set_aside", "50 yy 0.9, 50 nn 0.1, 9 y_ nan", left_out={"no_truth": 1})
    assert one.facts == {"aside": 1, "unscored": 0}


def test_repeated_ids_are_a_caution():
    assert seen("duplicate_ids", GOOD, duplicate_ids=3) == ("caution", 3, {})


def test_only_a_guess_that_affects_the_figures_is_a_caution():
    assert seen("assumed", GOOD, notes=[Note("one"), Note("other", assumed=True)]) == ("caution", 1000, {})
    assert seen("assumed", GOOD, notes=[Note("one")]) is None


def test_scores_are_miscalibrated_from_5_points_off():
    assert seen("miscalibrated", "5000 y? 0.551, 5000 n? 0.551") == ("note", 10000, {"bin": 0})
    assert seen("miscalibrated", "5000 y? 0.549, 5000 n? 0.549") is None


@pytest.mark.parametrize(
    ("rows", "off", "close"), [("2000 y? {0}, 98000 n? {0}", 0.031, 0.029), ("98000 y? {0}, 2000 n? {0}", 0.969, 0.971)]
)
def test_with_a_rare_class_half_of_its_share_is_enough(rows, off, close):
    assert severity("miscalibrated", rows.format(off))
    assert severity("miscalibrated", rows.format(close)) is None


def test_calibration_must_be_clearly_off_by_half_of_that():
    # Six points off, give or take 4.9 in 400 cases and 2.5 in 1,600.
    assert severity("miscalibrated", "200 y? 0.56, 200 n? 0.56") is None
    assert severity("miscalibrated", "800 y? 0.56, 800 n? 0.56")


def test_only_a_model_with_skill_is_told_to_correct_its_scores():
    assert severity("miscalibrated", "700 y? 0.99, 300 n? 0.99, 300 y? 0.01, 700 n? 0.01") == "caution"
    assert severity("miscalibrated", "500 y? 0.99, 500 n? 0.99, 500 y? 0.01, 500 n? 0.01") == "note"


def test_the_bin_named_is_the_one_that_adds_most_to_the_error():
    # Size times error: 100 * 0.35, 1000 * 0.15 and 2000 * 0.05.
    text = "50 y? 0.15, 50 n? 0.15, 500 y? 0.65, 500 n? 0.65, 1800 y? 0.95, 200 n? 0.95"
    assert seen("miscalibrated", text) == ("caution", 1000, {"bin": 1})


def test_overfitting_is_a_clear_gap_of_5_points_to_training():
    held_out = "4000 yy, 1000 yn, 1000 ny, 4000 nn"
    assert seen("overfitting", held_out, training="851 yy, 149 yn, 149 ny, 851 nn") == (
        "caution",
        10000,
        {"metric": "f1"},
    )
    assert seen("overfitting", held_out, training="849 yy, 151 yn, 151 ny, 849 nn") is None
    assert seen("overfitting", held_out, training="9 yy, 1 yn, 1 ny, 9 nn") is None
    assert seen("overfitting", held_out, training="500 yy, 500 yn, 500 ny, 500 nn") is None


def test_overfitting_goes_by_accuracy_where_the_deciding_metric_cannot_be_tested():
    assert finding("overfitting", "50 aa, 50 ab, 100 bb, 2 cc", training="100 aa, 100 bb, 2 cc").facts == {
        "metric": "accuracy"
    }


def test_a_worse_outcome_is_a_serious_regression():
    assert seen("regression", "40 yyy, 30 yny, 70 nnn") == ("serious", 140, {"kind": "overall"})
    assert seen("regression", "40 yyy, 30 yyn, 70 nnn") is None


def test_a_clear_fall_in_groups_is_serious_and_the_largest_is_named():
    text = "20 yny @east, 20 nnn @east, 20 yny @west, 30 nnn @west, 200 yyn @north"
    facts = {"kind": "slice", "column": "region", "value": "west", "number": 2}
    assert seen("regression", text, primary="accuracy") == ("serious", 50, facts)


def test_a_clear_fall_in_one_of_many_classes_is_serious():
    facts = {"kind": "class", "label": "b", "number": 1}
    assert seen("regression", "100 aac, 20 bbb, 30 bcb, 50 ccc", primary="accuracy") == ("serious", 50, facts)


def test_a_fall_in_one_of_two_classes_is_a_trade_and_no_regression():
    assert seen("regression", "100 yyn, 20 nnn, 30 nyn", primary="accuracy") is None


@pytest.mark.parametrize(
    ("text", "fallen"),
    [
        ("40 yyy 0.9 0.9, 30 yyn 0.2 0.8, 70 nnn 0.3 0.1", "roc_auc"),
        ("40 yyy 0.9 0.9, 30 yny 0.8 0.2, 70 nnn 0.1 0.3", "f1"),
    ],
)
def test_the_fall_in_a_mixed_outcome_is_a_caution(text, fallen):
    assert seen("regression", text) == ("caution", 140, {"kind": "mixed", "metric": fallen})


def test_a_mixed_outcome_without_a_clear_fall_is_no_regression():
    result = review("80 aaa, 20 aab, 100 bbb, 2 cac")
    assert result.comparison.outcome == "mixed"
    assert "regression" not in [one.id for one in result.findings]


def test_a_fall_that_is_in_doubt_is_no_regression():
    assert seen("regression", "50 yyy, 50 nnn, 40 ny_") is None


@pytest.mark.parametrize(
    ("missed", "missed_elsewhere", "expected"),
    [
        (2990, 2000, "caution"),
        (3010, 2000, "serious"),
        (290, 100, "caution"),
        (310, 100, "serious"),
        (7990, 6000, "caution"),
        (8010, 6000, "serious"),
    ],
)
def test_a_group_with_far_more_mistakes_is_serious(missed, missed_elsewhere, expected):
    south, north = (
        f"{10000 - count} yy @{place}, {count} yn @{place}" for count, place in ((missed, "s"), (missed_elsewhere, "n"))
    )
    assert severity("weak_slice", f"{south}, {north}, 100 nn @n") == expected


def test_a_group_with_clearly_more_mistakes_is_raised():
    text = "95 yy @north, 5 yn @north, 40 yy @south, 40 yn @south, 100 nn @north"
    assert seen("weak_slice", text) == ("serious", 80, {"segment": False, "number": 1})
    assert seen("weak_slice", "95 yy @north, 5 yn @north, 94 yy @south, 6 yn @south, 100 nn @north") is None


@pytest.mark.parametrize(("missed_elsewhere", "is_named"), [(3000, True), (4000, False)])
def test_a_segment_is_named_where_it_is_much_worse_than_the_weakest_group(missed_elsewhere, is_named):
    # The segment misses 60%. The whole of the south misses 45% or 50%, and 1.25 times that is 56% or 62.5%.
    south = f"4000 yy @south old, 6000 yn @south old, {10000 - missed_elsewhere} yy @south young, {missed_elsewhere} yn @south young"
    north = "7200 yy @north old, 2800 yn @north old, 6000 yy @north young, 4000 yn @north young, 100 nn @north old"
    assert finding("weak_slice", f"{south}, {north}").facts["segment"] is is_named


def test_judging_the_training_rows_is_the_one_serious_guess():
    guess = Note("training_only", {}, assumed=True)
    assert seen("assumed", GOOD, notes=[guess]) == ("serious", 1000, {"is_training_data": True})


def test_without_a_truth_the_reading_alone_raises_findings():
    def raised(**given):
        return [
            (one.id, one.severity, one.affected) for one in findings_of_the_reading(review(GOOD, **given).reading, 1000)
        ]

    assert raised(notes=[Note("columns", {})]) == []
    found = raised(notes=[Note("training_only", {}, assumed=True)], duplicate_ids=9, no_answer={"blank": 4})
    assert found == [("duplicate_ids", "caution", 9), ("assumed", "caution", 1000), ("no_answer", "caution", 4)]
