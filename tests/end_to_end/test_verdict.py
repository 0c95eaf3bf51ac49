"""No wrong "better", and no gate met by a test that could not have failed it."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

import reportgen
from tests.support import ROOT, counts, raised, repeated, words, write

WITH_IDS, NO_IDS = "id,y_true,y_pred", "y_true,y_pred"
GOOD = {"#,a,a": 190, "#,a,b": 10, "#,b,b": 190, "#,b,c": 10, "#,c,c": 190, "#,c,a": 10}
RANKS_WORSE = repeated(
    "y_true,score,old",
    {"1,.6,.4": 300, "1,.3,.4": 600, "1,.3,.1": 100, "0,.6,.1": 1000, "0,.3,.1": 7500, "0,.3,.4": 500},
)


def report_on(new, old=None, header=WITH_IDS, **settings):
    baseline = old and write(repeated(header, old), "old.csv")
    return reportgen.evaluate(write(repeated(header, new)), baseline=baseline, **settings)


def page_one(report):
    return report.documents.md().decode()


def test_one_stray_answer_hides_no_collapse():
    fallen = {"#,a,a": 100, "#,a,b": 100, "#,b,b": 100, "#,b,c": 100, "#,c,c": 100, "#,c,a": 99, "#,c,I cannot help": 1}
    report = report_on(fallen, GOOD)
    assert (report.comparison.outcome, report.result.primary) == ("worse", "macro_f1")


def test_the_baselines_stray_answer_passes_no_worse_release():
    old = {line: times for line, times in GOOD.items() if line != "#,c,a"} | {"#,c,a": 9, "#,c,I cannot help": 1}
    new = {"#,a,a": 160, "#,a,b": 40, "#,b,b": 160, "#,b,c": 40, "#,c,c": 160, "#,c,a": 40}
    assert report_on(new, old, gate="macro_f1.change>=0").gates[0].measured == pytest.approx(-0.15, abs=0.002)


def test_a_stray_answer_does_not_change_which_of_two_classes_matters():
    new = {"#,1,1": 750, "#,1,0": 150, "#,0,0": 99, "#,0,unsure": 1}
    old = {"#,1,1": 900, "#,0,1": 100}
    assert report_on(new, old).comparison.outcome == "mixed"
    assert report_on(new, old, positive="1").comparison.outcome == "worse"


@pytest.mark.parametrize(
    ("options", "outcome", "primary", "said"),
    [
        ({}, "worse", "roc_auc", "Judged on how well its scores tell the cases apart"),
        ({"threshold": 0.5}, "mixed", "f1", "its scores tell the cases apart clearly less well"),
        ({"threshold": 0.5, "baseline_threshold": 0.35}, "worse", "f1", "It finds 600 fewer"),
    ],
)
def test_a_cut_decides_only_if_someone_chose_it(options, outcome, primary, said):
    report = reportgen.evaluate(write(RANKS_WORSE), score="score", baseline_score="old", **options)
    assert (report.comparison.outcome, report.result.primary) == (outcome, primary) and "regression" in raised(report)
    assert said in page_one(report) and (report.comparison.trade is None) == (primary == "roc_auc")


def test_thresholds_apply_to_whichever_release_has_scores():
    write(repeated("id,y_true,score", {"#,1,.45": 20, "#,0,.1": 20}), "scores.csv")
    write(repeated(WITH_IDS, {"#,1,0": 20, "#,0,0": 20}), "labels.csv")
    assert reportgen.evaluate("scores.csv", baseline="labels.csv", threshold=0.4).comparison.fixed == 20
    assert reportgen.evaluate("labels.csv", baseline="scores.csv", baseline_threshold=0.4).comparison.broken == 20
    with pytest.raises(reportgen.InputError, match=r"baseline_threshold.* needs"):
        reportgen.evaluate("scores.csv", baseline="labels.csv", baseline_threshold=0.4)


@pytest.mark.parametrize("dodge", ["", "I cannot help"])
def test_skipping_the_hard_cases_wins_nothing(dodge):
    old = {"#,a,a": 160, "#,a,b": 40, "#,b,b": 160, "#,b,c": 40, "#,c,c": 160, "#,c,a": 40}
    new = {"#,a,a": 160, f"#,a,{dodge}": 40, "#,b,b": 160, f"#,b,{dodge}": 40, "#,c,c": 160, f"#,c,{dodge}": 40}
    report = report_on(new, old)
    assert (report.comparison.metrics["macro_f1"].outcome, report.comparison.outcome) == ("better", "unclear")
    assert "not shown to be better" in page_one(report) and "named none of the true classes" in page_one(report)


def test_a_real_gain_stands_beside_a_few_blanks_and_a_few_lost_cases():
    old = {"#,1,0": 200, "#,1,1": 200, "#,0,0": 603}
    assert report_on({"#,1,1": 400, "#,0,0": 590, "#,0,": 10}, old).comparison.outcome == "better"


def test_a_gain_that_the_missing_cases_could_explain_is_none():
    old, new = {"#,0,0": 900, "#,1,0": 15, "#,1,1": 85}, {"#,0,0": 900, "#,1,1": 50}
    assert [report_on(new, old, max_missing=allowed).comparison.outcome for allowed in (0, 50)] == ["unclear", "better"]


def test_leaving_the_hard_cases_unscored_wins_nothing():
    rows = {"1,90,90": 100, "0,10,10": 100, "1,,10": 50, "0,,90": 50}
    path = write(repeated("y_true,score,old", rows))
    assert reportgen.evaluate(path, baseline_score="old").comparison.outcome == "unclear"
    comparison = reportgen.evaluate(path, baseline_score="old", threshold=50, primary="auc").comparison
    assert (comparison.metrics["roc_auc"].outcome, comparison.outcome) == ("better", "unclear")


def test_a_metric_that_cannot_be_tested_gives_way_and_page_one_says_so():
    rows = {"a,a,a": 300, "a,b,a": 200, "b,b,b": 300, "b,a,b": 200, "c,c,c": 3, "d,d,d": 2}
    report = reportgen.evaluate(write(repeated("y_true,y_pred,old", rows)), baseline_prediction="old")
    assert (report.comparison.outcome, report.result.primary) == ("worse", "accuracy")
    assert "macro F1, which went from 100.0% to 80.0%, cannot be tested" in words(report)
    assert "Judged on the share of right answers" in page_one(report)
    assert "Not tested" in words(report) and "not clear" not in page_one(report).lower()


def test_what_cannot_be_tested_is_not_called_no_difference():
    write(repeated("y_true,score,old", {"1,5,7": 40}))
    report = reportgen.evaluate("in.csv", baseline_score="old")
    assert "could not be tested" in repr(report) and "No clear difference" not in words(report)


def test_a_small_p_value_beside_not_clear_is_explained():
    random, truth = np.random.default_rng(0), np.arange(100) % 2
    old = random.normal(size=100) + truth
    frame = pd.DataFrame({"y_true": truth, "score": old + 0.15 * truth + random.normal(0, 0.15, 100), "old": old})
    unclear = re.findall(r"(0\.\d{3}) Not clear(.{16})", words(reportgen.evaluate(frame, baseline_score="old")))
    assert ("0.011", "range includes 0") in unclear
    assert all((float(p) < 0.05) == (after == "range includes 0") for p, after in unclear)


def test_a_baseline_that_is_the_input_is_called_out():
    write(repeated("y_true,y_pred,old", {"1,1,0": 40, "0,0,0": 40}))
    reportgen.evaluate("in.csv").save("own.json")
    for baseline in (shutil.copy("in.csv", "copy.csv"), "own.json"):
        report = reportgen.evaluate("in.csv", baseline=baseline, gate=["recall.change>=0", "recall>=0.9"])
        assert [gate.why for gate in report.gates] == ["same_input", None] and "compared with itself" in page_one(
            report
        )
    assert "same_baseline" not in raised(reportgen.evaluate("in.csv", baseline="in.csv", baseline_prediction="old"))


SOUND = {"#,1,1": 50, "#,0,0": 900}
NEVER_MET = {
    "missing_truths": ({"#,1,1": 40, "#,0,0": 40, "#,,1": 920}, None, "precision.low>=0.9", {"max_unlabelled": 0.92}),
    "missing_predictions": (SOUND | {"#,,": 50}, None, "recall>=0.8", {"max_missing": 50}),
    "few_cases": ({"#,1,1": 1}, None, "recall>=0.8", {"min_group": 1}),
    "repeated_ids": ({"7,1,1": 1500} | SOUND | {"#,1,0": 50}, None, "recall>=0.8", {"id": "none"}),
    "baseline_cases_missing": (SOUND, SOUND | {"#,1,1 ": 50}, "recall.change>=-0.01", {"max_missing": 0.05}),
    "baseline_blanks": (SOUND, {"#,1,": 50, "#,0,0": 900}, "recall.change>=0", {"max_missing": 50}),
}


@pytest.mark.parametrize("why", NEVER_MET)
def test_a_gate_is_not_met_by_a_test_that_could_not_fail_it_until_that_is_allowed(why):
    new, old, gate, allowance = NEVER_MET[why]
    report = report_on(new, old, gate=gate)
    assert (report.verdict, report.gates[0].why) == ("fail", why) and why not in words(report)
    assert "--" + next(iter(allowance)).replace("_", "-") in repr(report)
    assert report_on(new, old, gate=gate, **allowance).verdict == "pass"


def test_wrong_cases_left_out_of_a_file_without_ids_meet_no_change_gate():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=400)
    old = pd.DataFrame({"y_true": truth, "y_pred": np.where(random.random(400) < 0.9, truth, 1 - truth)})
    old.to_csv("old.csv", index=False)
    kept = old[old.y_true == old.y_pred]
    gates = [
        reportgen.evaluate(new, baseline="old.csv", gate="recall.change>=0").gates[0] for new in (kept, kept[::-1])
    ]
    assert [(gate.met, gate.affected) for gate in gates] == [(False, 400 - len(kept)), (True, 0)]


def test_rows_with_only_an_unused_cell_are_cases_without_labels():
    report = report_on({"a.png,1,1": 50, "b.png,0,0": 50, "c.png,,": 4, ",,": 3}, header="file,y_true,y_pred")
    assert "100 cases from in.csv · besides those, 4 had neither a true label nor a prediction" in page_one(report)


def test_invalid_answers_fail_only_the_gates_that_they_cannot_harm():
    gates = ["precision>=0.9", "fpr<=0.1", "accuracy>=0.5", "f1>=0.5", "no_answer_rate<=0.3"]
    report = report_on({"#,1,1": 40, "#,0,0": 40, "#,0,pass": 20}, classes="0,1", gate=gates)
    assert [gate.met for gate in report.gates] == [False, False, True, True, True]


def test_a_gate_on_groups_needs_most_cases_in_groups_that_are_judged():
    rows = {"1,1,big": 40} | {f"1,0,small {number}": 20 for number in range(3)}
    assert report_on(rows, header="y_true,y_pred,g", gate="recall@g>=0.9").gates[0].why == "small_groups"


def test_a_gate_on_every_class_misses_a_class_that_has_vanished_and_ignores_a_stray_answer():
    new, old = {"a,a": 50, "b,b": 50, "c,c": 49, "c,eh": 1}, {"a,a": 50, "b,b": 50, "c,c": 49, "c,a": 1, "d,d": 500}
    every, change = report_on(new, old, NO_IDS, gate=["recall[*]>=0.9", "recall[*].change>=-0.1"]).gates
    assert (every.met, change.met, change.why, change.worst) == (True, False, "class_vanished", ["d"])


@pytest.mark.parametrize("naming", [{"slice": "split"}, {"fold": "split"}, {"gate": "accuracy@split>=0.9"}])
def test_dividing_by_the_split_does_not_pool_the_training_rows(naming):
    rows = {"1,1,train": 450, "0,0,train": 450, "1,1,test": 25, "0,0,test": 25, "1,0,test": 50}
    assert report_on(rows, header="y_true,y_pred,split", **naming).metrics["accuracy"].value == 0.5


def test_losing_to_one_fixed_answer_is_serious():
    report = report_on({"a,a": 240, "a,b": 160, "c,c": 30, "c,b": 330, "c,a": 40}, header=NO_IDS)
    assert (report.findings[0].id, report.findings[0].severity) == ("fixed_answer", "serious")
    assert "wrong on 530 of 800 cases, and that fixed answer would be wrong on 400" in words(report)


def test_metrics_go_by_their_usual_names_and_a_number_needs_no_leading_zero():
    gates = ["Sensitivity>=.85", "ppv.low>0.5", "AUC>=0.9", "f1-score>=0", "f1_macro>=0", "macro_tpr>=0", "tnr[1]>=0"]
    rows = {"1,.4": 40, "1,.3": 10, "0,.1": 50}
    report = report_on(rows, header="y_true,score", threshold=".35", gate=gates, primary="fnr", headline="auroc")
    ids = ["recall", "precision", "roc_auc", "f1", "macro_f1", "macro_recall", "specificity"]
    assert ([gate.metric for gate in report.gates], report.gates[0].measured) == (ids, 0.8)
    assert report.result.headline[:2] == ["roc_auc", "false_negative_rate"]


def test_columns_that_differ_in_letter_case_are_two():
    frame = pd.concat([counts(50, 0, 0, 50, g="x", G="x"), counts(0, 50, 0, 50, g="x", G="y")])
    report = reportgen.evaluate(frame, count="count", slice="g", gate=["recall@g>=0.5", "recall@G>=0.5"])
    assert [gate.met for gate in report.gates] == [True, False]
    truths = write("id,label,G\n1,1,of the truth\n", "t.csv")
    joined = reportgen.evaluate(write("id,pred,g\n1,1,x\n"), truth_file=truths, slice=["g", "G"])
    assert {name: list(groups) for name, groups in joined.slices.items()} == {"g": ["x"], "G": ["of the truth"]}


TAGS = {"y_true": list("OOOOOOPPPLL" * 20), "y_pred": list("OOOOOLPPOLP" * 20)}
TWO = {"y_true": [0, 0, 0, 1, 1] * 40, "y_pred": [0, 0, 1, 1, 0] * 40}
OTHER_QUESTIONS = {
    "positive": (TWO, {"positive": 0}, {"positive": 1}, "f1"),
    "background": (TAGS, {}, {"background": "O"}, "micro_f1"),
    "beta": (TAGS, {"beta": 0.5}, {"beta": 3}, "macro_f_beta"),
    "prevalence": (TWO, {"prevalence": 0.5}, {"prevalence": 0.01}, "precision_at_prevalence"),
}


@pytest.mark.parametrize("choice", OTHER_QUESTIONS)
def test_a_stored_result_that_asked_another_question_is_worked_out_again_or_not_compared(choice):
    arrays, then, now, metric = OTHER_QUESTIONS[choice]
    reportgen.evaluate(**arrays, **then).save("old.json")
    report = reportgen.evaluate(**arrays, **now, baseline="old.json")
    assert report.comparison.metrics[metric].value == 0 and "worked out again" in words(report)
    assert {change.value for change in report.comparison.metrics.values()} == {0}
    reportgen.evaluate(**arrays, **then, sample_weight=[2] * len(arrays["y_true"])).save("weighted.json")
    assert metric not in reportgen.evaluate(**arrays, **now, baseline="weighted.json").comparison.metrics


def test_the_trend_shows_like_figures():
    reportgen.evaluate(**TAGS, history="past", model_version=1).save("r.json")
    earlier, this = reportgen.evaluate(**TAGS, history="past", model_version=2, background="O").result.trend
    assert earlier.metrics == this.metrics and earlier.metrics["micro_f1"].value == 0.6


def test_a_format_1_result_keeps_its_averages_and_is_compared_on_todays():
    stored = ROOT / "tests/fixtures/result-1-stray.json"
    truth, said = list("abc") * 40, [*"abc" * 39, "a", "b", "unsure"]
    signed = reportgen.open_result(stored)
    assert signed.metrics["macro_f1"].value == pytest.approx(sk.f1_score(truth, said, average="macro"))
    assert "2.99 ÷ 4" in words(signed)
    assert reportgen.evaluate(y_true=truth, y_pred=said, baseline=stored).comparison.metrics["macro_f1"].value == 0


def test_a_stored_result_that_left_blanks_out_is_not_set_against_one_that_counts_them():
    arrays = {"y_true": [0, 1, 1] * 100, "y_pred": [0, 1, None] * 100}
    reportgen.evaluate(**arrays, blank="skip").save("old.json")
    with pytest.raises(reportgen.InputError, match="blank="):
        reportgen.evaluate(**arrays, baseline="old.json")


def test_tests_with_other_classes_are_compared_on_those_that_they_share():
    shared = {"a,a": 80, "a,b": 20, "b,b": 90, "b,a": 10, "c,c": 100}
    reportgen.evaluate(write(repeated(NO_IDS, shared | {"hard,a": 900}), "hard.csv")).save("old.json")
    for baseline in ("hard.csv", "old.json"):
        report = reportgen.evaluate(write(repeated(NO_IDS, shared)), baseline=baseline)
        assert {change.value for change in report.comparison.metrics.values()} == {0}
        assert "“hard” is gone from the test" in page_one(report)


EARLIER = {"#,1,1": 160, "#,1,0": 40, "#,0,0": 760, "#,0,1": 40}


@pytest.mark.parametrize("options", [{"classes": "0,1"}, {"positive": 1}], ids=["declared", "stray"])
def test_withheld_answers_buy_no_gate(options):
    new, gates = (
        {"#,1,1": 160, "#,1,0": 40, "#,0,0": 400, "#,0,sorry": 400},
        ["f1>=0.85", "f1.change_low>0", "recall>=0.8"],
    )
    report = report_on(new, EARLIER, gate=gates, **options)
    assert [gate.why for gate in report.gates] == ["withheld_answers", "withheld_answers", None]
    assert report_on(new, EARLIER, gate=gates, max_missing=400, **options).verdict == "pass"


def test_the_baselines_withheld_answers_do_not_make_a_release_worse():
    old, new = (
        {"#,1,1": 160, "#,1,0": 40, "#,0,0": 400} | rest for rest in ({"#,0,": 400}, {"#,0,1": 20, "#,0,0 ": 380})
    )
    report = report_on(new, old)
    assert report.comparison.outcome == "unclear" and "not shown to be worse" in page_one(report)


def test_cases_that_the_old_model_never_saw_are_no_gain():
    rows = {"1,1,1": 160, "1,0,0": 40, "0,0,0": 800, "1,1,": 80, "1,0,": 20, "0,0,": 400}
    path = write(repeated("y_true,y_pred,old", rows))
    outcomes = [
        reportgen.evaluate(path, baseline_prediction="old", blank=how).comparison.outcome for how in (None, "wrong")
    ]
    assert outcomes == ["unclear", "better"]


def test_easy_new_cases_hide_no_regression_on_the_old_ones():
    new = {"#,1,1": 120, "#,1,0": 80, "#,0,0": 760, "#,0,1": 40, "#,1,1 ": 2000}
    assert report_on(new, EARLIER).comparison.outcome == "worse"


def test_copies_of_right_answers_are_no_gain():
    assert report_on(EARLIER | {"1,1,1": 160}, EARLIER).comparison.doubt.why == "repeated"


def test_mistakes_that_lost_their_truth_are_no_gain_on_a_stored_result():
    report_on(EARLIER).save("old.json")
    new = {"#,1,1": 160, "#,,0": 40, "#,0,0": 760, "#,,1": 40}
    assert reportgen.evaluate(write(repeated(WITH_IDS, new)), baseline="old.json").comparison.doubt.why == "unlabelled"


def test_a_corrected_truth_is_no_missing_case():
    new = {"#,1,1": 200, "#,0,0": 799, "#,1,1 ": 1}
    report = report_on(new, EARLIER, gate="f1.change>=0")
    assert (report.verdict, report.comparison.outcome, report.comparison.only_in_old) == ("pass", "better", 1)


def test_a_cut_that_nobody_chose_never_counts_against_its_release():
    write(repeated("id,y_true,score", {"#,1,.45": 190, "#,1,.6": 10, "#,0,.1": 800}), "scores.csv")
    write(repeated(WITH_IDS, EARLIER), "labels.csv")
    for new, old, flag in (
        ("labels.csv", "scores.csv", "--baseline-threshold"),
        ("scores.csv", "labels.csv", "--threshold"),
    ):
        report = reportgen.evaluate(new, baseline=old)
        assert report.comparison.outcome == "unclear" and f"Set {flag}" in page_one(report)


def test_weights_do_not_make_a_file_better_than_itself():
    path = write(repeated("y_true,y_pred,w", {"1,1,10": 160, "1,0,1": 40, "0,0,1": 800}))
    reportgen.evaluate(path).save("old.json")
    report = reportgen.evaluate(path, weight="w", baseline="old.json", gate="f1.change_low>0")
    assert (report.comparison.outcome, report.verdict) == ("unclear", "fail")


def test_precision_is_not_met_where_nothing_could_be_a_false_alarm():
    report = report_on({"#,1,1": 400, "#,1,0": 99}, gate=["precision>=0.9", "recall>=0.8"])
    assert [gate.why for gate in report.gates] == ["one_true_class", None]


def test_a_stray_label_among_several_has_a_precision_and_no_recall():
    arrays = {"y_true": [["a"]] * 40, "y_pred": [["a", "zz"]] + [["a"]] * 39}
    gates = reportgen.evaluate(**arrays, gate=["recall[*]>=0.5", "precision[*]>=0.5"]).gates
    assert [gate.met for gate in gates] == [True, False]


def test_a_stored_baselines_invalid_answers_are_not_printed():
    report_on(GOOD | {"#,a,secret": 1}).save("old.json")
    report = reportgen.evaluate(write(repeated(WITH_IDS, GOOD)), baseline="old.json", classes="a,b,c")
    assert b"secret" not in report.documents.json()


DAMAGE = {
    "wrong": lambda truth, classes: (truth + 1) % classes,
    "blank": lambda truth, classes: None,
    "stray": lambda truth, classes: "I cannot help",
    "missing": lambda truth, classes: "no row",
}


def judged_after(truth, new, old, gates, **options):
    """The truth is in its own file, so that a missing row can be seen to be missing."""
    ids = np.arange(len(truth))
    pd.DataFrame({"id": ids, "label": truth}).to_csv("truth.csv", index=False)
    pd.DataFrame({"id": ids, "prediction": old}).to_csv("old.csv", index=False)
    answers = pd.DataFrame({"id": ids, "prediction": pd.Series(new, dtype=object)})
    answers[answers.prediction != "no row"].to_csv("new.csv", index=False)
    report = reportgen.evaluate("new.csv", truth_file="truth.csv", baseline="old.csv", gate=gates, **options)
    return report.comparison.outcome, [gate.met for gate in report.gates]


@settings(max_examples=60)
@given(
    st.integers(0, 2**32).map(np.random.default_rng),
    st.sampled_from([[0.5, 0.5], [0.85, 0.15], [0.1, 0.9], [0.4, 0.3, 0.3], [0.6, 0.3, 0.05, 0.05]]),
    st.sets(st.sampled_from(list(DAMAGE)), min_size=1).map(sorted),
    st.booleans(),
    st.sampled_from([0, 0.999]),
)
def test_spoiling_right_answers_never_improves_a_verdict(random, mix, kinds, are_declared, max_missing):
    classes = len(mix)
    truth = np.r_[np.repeat(range(classes), 12), random.choice(classes, 240, p=mix)]
    new, old = (
        np.where(random.random(len(truth)) < random.uniform(0, most, classes)[truth], (truth + 1) % classes, truth)
        for most in (0.5, 0.3)
    )
    # Each bound is just out of reach, so that the least gain from the damage would meet it.
    accuracy, recall = np.mean(new == truth), np.mean(new[truth == 1] == 1)
    bounds = {"accuracy": accuracy, "recall[1]": recall, "recall[1].low": recall}
    bounds["recall[*]"] = min(np.mean(new[truth == label] == label) for label in range(classes))
    gates = [f"{figure}>{bound:.15f}" for figure, bound in bounds.items()]
    changes = {"accuracy": accuracy - np.mean(old == truth), "recall[1]": recall - np.mean(old[truth == 1] == 1)}
    # Allowing cases to be missing from a comparison waives the guard of its change.
    if not (max_missing and "missing" in kinds):
        gates += [f"{figure}.change>{bound:.15f}" for figure, bound in changes.items()]
    options = {"max_missing": max_missing, "blank": "wrong"} | ({"classes": range(classes)} if are_declared else {})
    spoilt = new.astype(object)
    for row in random.choice(np.flatnonzero(new == truth), random.choice([1, 3, 20, 60]), replace=False):
        spoilt[row] = DAMAGE[random.choice(kinds)](truth[row], classes)

    (before, met_before), (after, met_after) = (
        judged_after(truth, own, old, gates, **options) for own in (new, spoilt)
    )
    assert not any(met_before) and not any(met_after) and (before, after) != ("worse", "better")
