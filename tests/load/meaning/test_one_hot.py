"""One label a case, written as lists or indicators."""

import numpy as np
import pytest

import reportgen
from tests.support import of_text, refusal, write

CELLS = [("a", "a", 1), ("b", "a", 1), ("b", "b", 1), ("c", "c", 1)]
TRUTHS = ["1,0,0", "0,1,0", "0,1,0", "0,0,1"]
SOFTMAX = [".4,.3,.3", ".5,.4,.1", ".3,.45,.25", ".1,.1,.8"]
SIGMOID = [".9,.6,.3", ".5,.4,.2", ".3,.45,.1", ".1,.1,.9"]
LOGITS = ["2,-1,0", "3,1,-2", "-1,-.5,-2", "0,0,4"]
PICKED = ["1,0,0", "1,0,0", "0,1,0", "0,0,1"]


def table(header, *columns):
    return header + "\n" + "".join(",".join(row) + "\n" for row in zip(*columns, strict=True))


def vectors(rows):
    return [f'"[{row}]"' for row in rows]


def array(rows):
    return np.array([row.split(",") for row in rows], float)


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        (table("y_true,y_pred", vectors(TRUTHS), vectors(SOFTMAX)), {"classes": "a,b,c"}),
        (table("y_true,logits", vectors(TRUTHS), vectors(LOGITS)), {"classes": "a,b,c"}),
        (table("y_true,y_pred", vectors(TRUTHS), vectors(PICKED)), {"classes": "a,b,c"}),
        (table("y_true,y_pred", vectors(TRUTHS), "aabc"), {"classes": "a,b,c"}),
        (table("true_a,true_b,true_c,prob_a,prob_b,prob_c", TRUTHS, SOFTMAX), {}),
        (table("true_a,true_b,true_c,pred_a,pred_b,pred_c", TRUTHS, PICKED), {}),
        (table("true_a,true_b,true_c,probs", TRUTHS, vectors(SOFTMAX)), {}),
        (table("a,b,c", SOFTMAX), {"truth_file": "t.csv"}),
    ],
)
def test_a_one_hot_truth_is_one_label_a_case(text, settings):
    write(table("a,b,c", TRUTHS), "t.csv")
    result = of_text(text, **settings)
    assert (result.task, result.matrix.cells) == ("multiclass", CELLS)


@pytest.mark.parametrize("keyword", ["y_pred", "y_score"])
def test_one_hot_arrays(keyword):
    result = reportgen.evaluate(y_true=array(TRUTHS), classes="a,b,c", **{keyword: array(SOFTMAX)}).result
    assert result.matrix.cells == CELLS


def test_two_one_hot_columns_have_a_positive_class():
    result = of_text("true_no,true_yes,prob_no,prob_yes\n1,0,.8,.2\n0,1,.6,.4\n0,1,.1,.9\n")
    assert (result.positive, result.metrics["recall"].value, result.metrics["roc_auc"].value) == ("yes", 0.5, 1)


@pytest.mark.parametrize(("truths", "scores"), [(TRUTHS, SIGMOID), (["1,1,0", *TRUTHS[1:]], SOFTMAX)])
def test_sigmoid_scores_or_a_case_with_two_labels_stay_multi_label(truths, scores):
    assert of_text(table("y_true,y_score", vectors(truths), vectors(scores))).task == "multilabel"


@pytest.mark.parametrize(
    ("new", "old", "task"), [(SOFTMAX, SIGMOID, "multiclass"), (SIGMOID, SOFTMAX, "multilabel")], ids=str
)
def test_a_baseline_is_read_as_its_release_is(new, old, task):
    baseline = write(table("y_true,y_score", vectors(TRUTHS), vectors(old)), "old.csv")
    result = of_text(table("y_true,y_score", vectors(TRUTHS), vectors(new)), baseline=baseline)
    assert (result.task, result.comparison.basis) == (task, "position")


@pytest.mark.parametrize("last_row", ["b,b", "c,c"])
def test_a_baseline_with_several_labels_a_case_is_another_question(last_row):
    baseline = write("y_true,y_pred\n['a' 'b'],['a']\n['b'],['b' 'c']\n['c'],[]\n", "old.csv")
    assert "cannot be compared" in refusal(f"y_true,y_pred\na,a\nb,a\n{last_row}\n", baseline=baseline)


def test_logits_that_are_each_cut_stay_multi_label():
    assert of_text(table("y_true,logits", vectors(TRUTHS), vectors(LOGITS)), threshold=0).task == "multilabel"


def test_a_case_with_no_label_stays_multi_label():
    text = table("true_a,true_b,true_c,pred_a,pred_b,pred_c", ["0,0,0", *TRUTHS[1:]], PICKED)
    assert of_text(text).task == "multilabel"


def test_a_model_that_gives_no_label_at_all_is_still_judged():
    scores = [[0.4, 0.3, 0.3], [0.3, 0.4, 0.3], [0.3, 0.3, 0.4]]
    report = reportgen.evaluate(y_true=np.eye(3, dtype=int), y_pred=np.zeros((3, 3), int), y_score=scores)
    assert report.metrics["subset_accuracy"].value == 0
