"""Blank answers, answers outside the classes, and the classes that averages run over."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics as sk

import reportgen
from tests.core import oracles
from tests.end_to_end.test_metrics import assert_agree, randoms, weights
from tests.support import of_text, raised, refusal, repeated, values, words

YES_NO = repeated(
    "y_true,y_pred",
    {"yes,yes": 6, "yes,Yes.": 2, "yes,no": 1, "yes,As a secret": 3, "no,NO": 9, "no,yes": 2, "no,": 4},
)


@given(randoms, st.integers(3, 6), st.integers(2, 60))
def test_no_answer_is_to_scikit_learn_one_more_answer_that_is_never_true(random, classes, size):
    truth, weight = random.integers(classes, size=size), weights(random, size)
    said = np.where(random.random(size) < 0.5, truth, random.integers(-1, classes, size=size))
    said[0] = truth[0]
    answers = [None if answer < 0 else answer for answer in said.tolist()]
    report = reportgen.evaluate(
        y_true=truth, y_pred=answers, sample_weight=weight, blank="wrong", beta=oracles.BETA, classes=range(classes)
    )
    expected = oracles.of_labels(truth, said, weight)
    assert_agree(report.metrics, {metric: value for metric, value in expected.items() if metric in report.metrics})
    assert {"macro_f1", "micro_precision", "mcc", "kappa", "no_answer_rate"} <= report.metrics.keys()


def test_no_answer_is_neither_found_nor_flagged_nor_cleared():
    result = of_text(YES_NO, classes="no,yes", cost_fn=10, cost_fp=2, prevalence=12 / 27)
    expected = {
        "accuracy": 17 / 27,
        "no_answer_rate": 7 / 27,
        "recall": 8 / 12,
        "precision": 8 / 10,
        "specificity": 9 / 15,
        "false_positive_rate": 2 / 15,
        "npv": 9 / 10,
        "npv_at_prevalence": 9 / 10,
    }
    assert {metric: result.metrics[metric].value for metric in expected} == pytest.approx(expected)
    assert (result.task, result.reading.no_answer, result.costs.total) == ("binary", {"blank": 4, "invalid": 3}, 52)
    assert {("yes", None, 3), ("no", None, 4)} < set(result.matrix.cells)


def test_the_report_counts_invalid_answers_and_never_prints_them():
    of_text(YES_NO, classes="no,yes")
    report = reportgen.evaluate("in.csv", classes="no,yes", show="y_true", tables="tables")
    text = words(report)
    assert "It gave no valid answer for 7 cases. 4 answers were blank. 3 answers were not among" in text
    assert "No valid answer (7)" in text and "It cleared 10 cases, 9 rightly" in text
    assert all(b"secret" not in path.read_bytes() for path in report.save("r.json", "r.html", "r.md"))


@pytest.mark.parametrize(
    ("answer", "settings", "read_as"),
    [
        ("CAT!", {}, "cat"),
        ("cat", {}, "cat"),
        ("Us", {}, None),
        ("US", {}, "US"),
        ("c", {}, None),
        ("a cat", {}, None),
        ("N/A", {}, None),
        ("x" * 5000, {}, None),
        ("kitten", {"rename": "kitten=cat"}, "cat"),
        ("Cat", {"exact_labels": True}, None),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_answer_is_a_declared_class_only_if_it_is_loosely_exactly_one(answer, settings, read_as):
    result = of_text(f"y_true,y_pred\nus,us\nus,us\nc++,{answer}\n", classes="cat,us,US,c++", **settings)
    assert ("c++", read_as, 1) in result.matrix.cells


def test_a_fraction_among_declared_classes_is_an_invalid_answer_and_no_score():
    result = of_text(repeated("y_true,y_pred", {"1,1": 50, "0,0": 50, "0,0.5": 1}), classes="0,1")
    assert (result.scores, result.reading.no_answer) == (None, {"invalid": 1})


def test_predictions_in_another_coding_are_refused_and_not_all_called_invalid():
    assert "--rename" in refusal("y_true,y_pred\ncat,0\ndog,1\n", classes="cat,dog")


def test_mostly_blank_predictions_are_asked_about_and_either_answer_settles_it():
    text = repeated("y_true,y_pred", {"1,1": 2, "0,0": 2, "1,": 6})
    assert all(flag in refusal(text) for flag in ("--blank wrong", "--blank skip"))
    wrong, skip = (of_text(text, blank=how) for how in ("wrong", "skip"))
    assert (wrong.cases, wrong.metrics["accuracy"].value, wrong.metrics["no_answer_rate"].value) == (10, 0.4, 0.6)
    assert (skip.cases, skip.metrics["accuracy"].value, skip.metrics["no_answer_rate"].value) == (4, 1, None)


def test_a_row_without_a_score_has_no_answer_where_answers_come_from_scores():
    result = of_text("y_true,score\n1,.9\n0,.1\n1,\n")
    assert (result.metrics["recall"].value, result.metrics["roc_auc"].value) == (0.5, 1)


LISTS = {"y_true": [["a", "b"], ["a"], [], ["b"], None], "y_pred": [["a", "b"], None, None, [], ["a"]]}
INDICATORS = "true_a,true_b,pred_a,pred_b\n1,1,1,1\n1,0,,\n0,0,,\n0,1,0,0\n,,1,0\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("in.json", json.dumps(LISTS)),
        ("in.csv", pd.DataFrame(LISTS).to_csv(index=False)),
        ("indicators.csv", INDICATORS),
    ],
    ids=["JSON", "CSV", "indicators"],
)
def test_no_list_is_not_an_empty_list(name, text):
    result = of_text(text, name)
    expected = {"subset_accuracy": 1 / 4, "no_answer_rate": 2 / 4, "micro_recall": 2 / 4, "hamming_loss": 5 / 8}
    assert {metric: result.metrics[metric].value for metric in expected} == expected
    assert result.reading.left_out == {"no_truth": 1}
    assert "5 of 8 decisions were wrong" in words(reportgen.evaluate(name))


def test_stray_answers_are_misses_and_the_appendix_gives_scikit_learns_default():
    truth, said = list("abc") * 11, [*"abc" * 10, "unsure", "maybe b", "no idea"]
    report = reportgen.evaluate(y_true=truth, y_pred=said)
    assert report.metrics["macro_f1"].value == pytest.approx(20 / 21) and report.metrics["macro_f1"].low > 0.7
    assert f"macro F1 {sk.f1_score(truth, said, average='macro'):.1%}" in words(report)
    assert "2.86 ÷ 3" in words(report) and "unknown_class" in raised(report)


@pytest.mark.parametrize(
    "data",
    [
        {"y_true": [["a"], []], "y_pred": [["a"], ["spam"]]},
        {"y_true": ["a", "O", "O"], "y_pred": ["a", "spam", "O"], "background": "O"},
    ],
    ids=["labels", "background"],
)
def test_a_label_given_where_there_was_nothing_to_find_is_a_false_alarm(data):
    assert values(reportgen.evaluate(**data).metrics)["micro_precision"] == 0.5
