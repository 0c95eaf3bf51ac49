"""Which rows are judged, and the account of the rest."""

import pytest

from tests.support import of_text


def test_every_row_is_accounted_for():
    reading = of_text(
        "id,y_true,y_pred,w\n1,1,1,1\n2,,1,1\n3,1,,1\n4,,,1\n5,0,0,0\n,,,\n", weight="w", blank="skip"
    ).reading
    assert (reading.read, reading.left_out) == (
        5,
        {"zero_weight": 1, "no_truth": 1, "no_prediction": 1, "no_labels": 1},
    )


@pytest.mark.parametrize(
    ("column", "first", "later", "judged"),
    [
        ("part", "Training set", "Test set", 2),
        ("is_training", "True", "False", 2),
        ("status", "valid", "invalid", 2002),
    ],
)
def test_an_evident_split_is_found_and_a_lookalike_is_not(column, first, later, judged):
    text = f"y_true,y_pred,prob_1,{column}\n" + f"1,1,,{first}\n" * 2000 + f"1,1,.9,{later}\n0,0,.1,{later}\n"
    result = of_text(text)
    assert (result.cases, result.metrics["roc_auc"].value) == (judged, 1)


@pytest.mark.parametrize(("first", "typo", "later"), [("train", "trian", "test"), ("test", "tset", "train")])
def test_a_mistyped_cell_does_not_let_training_rows_into_the_test(first, typo, later):
    rows = {"train": "1,1,train\n0,0,train\n" * 1000, "test": "1,0,test\n0,0,test\n" * 1000}
    result = of_text(f"y_true,y_pred,split\n1,1,{typo}\n{rows[first]}{rows[later]}")
    assert (result.metrics["accuracy"].value, result.reading.left_out) == (0.5, {"training": 2000, "other_split": 1})


def test_a_set_of_things_that_holds_a_train_is_no_split():
    assert of_text("y_true,y_pred,set\n" + "1,1,train\n0,0,bus\n" * 20).cases == 40


def test_a_split_column_that_starts_blank_is_still_found():
    assert of_text("y_true,y_pred,split\n" + "1,1,\n" * 2000 + "1,0,test\n0,0,train\n").cases == 1
    assert of_text("y_true,y_pred,split\n1,1,\n0,0,\n").cases == 2


@pytest.mark.parametrize(
    ("column", "held_out", "other"),
    [
        ("in_test_set", "True", "False"),
        ("IsHoldout", "Y", "N"),
        ("validation_flag", "1", "0"),
        ("used_for_training", "no", "yes"),
        ("not_in_trainset", "1", "0"),
    ],
)
def test_a_flag_marks_the_split(column, held_out, other):
    assert of_text(f"y_true,y_pred,{column}\n1,1,{other}\n1,0,{held_out}\n0,0,{held_out}\n").cases == 2


def test_the_flag_of_the_test_wins_over_others():
    assert of_text("y_true,y_pred,is_train,is_val,is_test\n1,1,1,0,0\n1,1,0,1,0\n0,0,0,0,1\n").cases == 1


@pytest.mark.parametrize("training_row", ["1,,train", ",1,train"])
@pytest.mark.parametrize("answer", ["y_pred", "score"])
def test_training_rows_need_no_answers_or_truths(training_row, answer):
    result = of_text(f"y_true,{answer},split\n1,1,test\n0,0,test\n{training_row}\n")
    assert (result.cases, result.reading.left_out) == (2, {"training": 1})
