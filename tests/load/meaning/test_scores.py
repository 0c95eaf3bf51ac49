"""What scores mean, and the predictions that follow from them."""

import numpy as np
import pytest

import reportgen
from tests.support import of_text, repeated


def test_given_predictions_are_kept_unless_told_otherwise():
    text = "y_true,y_pred,score\n1,1,.3\n0,0,.1\n"
    assert [of_text(text, threshold=0.5, **own).metrics["recall"].value for own in ({}, {"prediction": "none"})] == [
        1,
        0,
    ]


def test_a_scale_that_is_no_probability_gives_ranking_until_there_is_a_threshold():
    text = "y_true,score\n0,50\n0,60\n1,55\n1,70\n"
    assert set(of_text(text).metrics) == {"roc_auc", "average_precision", "gini", "ks"}
    assert of_text(text, threshold=55).matrix.cells == [("0", "0", 1), ("0", "1", 1), ("1", "1", 2)]


def test_a_score_of_unknown_direction_is_left_out():
    result = of_text("y_true,y_pred,credit_score\n1,1,500\n0,0,400\n0,0,700\n")
    assert result.scores is None and "scores_left_out" in [note.id for note in result.reading.notes]


def test_confidence_among_many_classes_gives_calibration_alone():
    result = of_text("y_true,y_pred,confidence\na,a,.95\nb,b,.95\nc,a,.55\nc,c,.55\n")
    assert result.metrics["ece"].value == pytest.approx(0.05) and "roc_auc" not in result.metrics


def test_rows_without_a_score_leave_only_the_score_sections():
    result = of_text("y_true,y_pred,prob_1\n1,1,.9\n0,0,.2\n1,0,NA\n0,0,\n")
    assert (result.cases, result.scores.cases, result.metrics["roc_auc"].value) == (4, 2, 1)


def test_a_32_bit_score_reaches_the_threshold_that_it_was_rounded_from():
    report = reportgen.evaluate(y_true=[1, 0], y_score=np.float32([0.7, 0.6]), threshold=0.7)
    assert report.metrics["accuracy"].value == 1


def test_of_two_scores_that_do_not_add_up_the_higher_wins():
    result = of_text("y_true,score_cat,score_dog\ncat,.4,.1\ndog,.6,.9\n", positive="cat")
    assert (result.metrics["accuracy"].value, result.metrics["roc_auc"].value) == (1, 1) and "ece" not in result.metrics


@pytest.mark.parametrize(
    ("text", "renames"),
    [
        ("y_true,y_pred,prob_0,prob_1\n1,0,.9,.1\n2,1,.2,.8\n", {"0": "1", "1": "2"}),
        ("y_true,y_pred,prob_1,prob_2\n1,0,.9,.1\n2,1,.2,.8\n", {"0": "1", "1": "2"}),
        ("y_true,y_pred,prob_1\n1,0,.1\n0,1,.8\n", {"0": "1", "1": "0"}),
        ("y_true,y_pred,prob_1\n1,0,.9\n0,1,.2\n", {"0": "1", "1": "0"}),
        ("y_true,probs\ncat,[.9 .1]\ndog,[.2 .8]\n", {"0": "cat", "1": "dog"}),
    ],
)
def test_scores_in_either_coding_go_with_renamed_predictions(text, renames):
    metrics = of_text(text, rename_prediction=renames).metrics
    assert (metrics["accuracy"].value, metrics["roc_auc"].value) == (1, 1)


@pytest.mark.parametrize(("column", "high", "low"), [("confidence", 0.9, 0.1), ("score", 0.1, 0.9)])
def test_a_score_is_for_the_class_that_it_lifts_though_a_prediction_was_overridden(column, high, low):
    middle = (high + 3 * low) / 4
    text = repeated(f"y_true,y_pred,{column}", {f"1,1,{high}": 50, f"0,0,{middle}": 50, f"0,1,{low}": 1})
    assert of_text(text).metrics["roc_auc"].value == 1
