"""Files that only resemble a fault are read."""

import random

import pytest

from tests.support import of_text, refusal, repeated


def groups(column, values, rows):
    return repeated(
        f"{column},y_true,y_pred", {f"{value},{row}": times for value in values for row, times in rows.items()}
    )


def random_folds():
    chance = random.Random(0)
    return "id,part,y_true,y_pred\n" + "".join(
        f"{row},{fold},{chance.randrange(2)},{chance.randrange(2)}\n" for fold in range(3) for row in range(40)
    )


SOUND = {
    "stratified folds of sorted data": groups("fold", "123", {"0,0": 10, "1,1": 9, "1,0": 1}),
    "balanced groups": groups("payment_method", "NS", {"0,0": 10, "1,1": 9, "1,0": 1}),
    "folds that each number their rows": random_folds(),
    "cyclic truths": "site,y_true,y_pred\n" + "".join(f"{n % 3},{n % 2},{n % 2}\n" for n in range(120)),
    "models with cases of their own": repeated(
        "id,model,y_true,y_pred", dict.fromkeys(["#,a,0,0", "#,a,1,1", "#,b,0,0", "#,b,1,1"], 9)
    ),
    "a perfect model": repeated("y_true,score", {"1,.9": 20, "0,.1": 20}),
    "a perfect ranking with a poor cut": repeated("label,pred,score", {"1,1,.9": 20, "1,0,.4": 5, "0,0,.1": 20}),
    "a weak model": repeated("y_true,y_pred", {"1,1": 20, "1,0": 30, "0,1": 30, "0,0": 20}),
    "one answer, mostly wrong": repeated("y_true,y_pred", {"0,1": 95, "1,1": 5}),
    "a rare class at a low threshold": repeated("y_true,y_pred,p0,p1", {"0,0,.95,.05": 30, "1,1,.7,.3": 5}),
    "a high threshold": repeated("y_true,y_pred,prob_1", {"0,0,.6": 20, "1,1,.9": 20}),
    "a confidence under one half": repeated("y_true,y_pred,confidence", {"0,0,.9": 20, "1,1,.9": 20, "0,1,.3": 9}),
    "the same scores for all": repeated("y_true,probs", {"0,[.5 .3 .2]": 20, "1,[.5 .3 .2]": 5, "2,[.5 .3 .2]": 5}),
    "conditions of about one size": repeated(
        "condition,y_true,y_pred", {"a,0,0": 50, "a,1,0": 40, "b,0,0": 48, "b,1,1": 42}
    ),
    "a neutral class that is predicted": repeated("y_true,y_pred", {"-1,-1": 5, "0,0": 5, "1,1": 5}),
    "a medical test": repeated("y_true,y_pred,test_result", {"1,1,1": 5, "0,0,0": 5}),
    "a feature in another language": repeated("label,pred,is_real,classe", {"1,1,0,2": 5, "0,0,1,3": 5}),
}


@pytest.mark.parametrize("name", SOUND)
def test_every_row_is_judged(name):
    assert of_text(SOUND[name]).cases == SOUND[name].count("\n") - 1


def test_models_that_each_lack_a_few_cases_are_still_stacked():
    rows = [f"{arm},{n},{n % 3 % 2},0" for first, arm in enumerate("ab") for n in range(first * 9, 200)]
    assert "--split arm" in refusal("\n".join(["arm,id,y_true,y_pred", *rows]))


def test_a_model_that_lacks_a_few_rows_is_stacked_without_ids():
    rows = {"a,0,0": 60, "a,1,0": 40, "b,0,0": 59, "b,1,1": 38}
    assert "--split model" in refusal(repeated("model,y_true,y_pred", rows))


def test_a_run_that_is_far_from_complete_is_stacked():
    rows = [f"{run},{n},{n % 3 % 2},0" for run, size in (("a", 200), ("b", 120)) for n in range(size)]
    assert "--split run" in refusal("\n".join(["run,id,y_true,y_pred", *rows]))


def test_no_pairing_is_offered_for_a_model_without_skill():
    message = refusal(repeated("y_true,y_pred", {"legit,0": 90, "legit,1": 4, "fraud,0": 6}))
    assert "OLD=NEW" in message and "=fraud" not in message


def test_the_order_that_a_vector_fits_is_named():
    text = repeated("y_true,probs", {"cat,[.1 .8 .1]": 15, "dog,[.1 .1 .8]": 15, "fox,[.8 .1 .1]": 15})
    assert "fox,cat,dog" in refusal(text, classes="cat,dog,fox")
    assert of_text(text, classes="fox,cat,dog").metrics["accuracy"].value == 1


@pytest.mark.parametrize(
    ("column", "training", "test"),
    [
        ("Partition", "1_Training", "2_Testing"),
        ("in_sample", "True", "False"),
        ("out_of_sample", "0", "1"),
        ("sample", "DEV", "OOT"),
        ("conjunto", "entrenamiento", "prueba"),
        ("划分", "训练集", "测试集"),
    ],
)
def test_other_names_of_a_split(column, training, test):
    assert of_text(repeated(f"y_true,y_pred,{column}", {f"1,1,{training}": 7, f"0,1,{test}": 3})).cases == 3


def test_a_split_that_is_in_use_is_not_offered_to_pick_a_model():
    rows = {f"{model},{part},{label},{label}": 5 for model in "ab" for part in ("train", "test") for label in "01"}
    message = refusal(repeated("model,part,y_true,y_pred", rows))
    assert "--slice model" in message and "--split" not in message


@pytest.mark.parametrize(
    "text", ["y_true,M1,M2\n1,1,0\n", "y_true,pred_a,pred_b,M2\n1,1,0,x\n", "y_true,y_pred,M2\na,0,x\n"]
)
def test_a_refusal_about_columns_lists_them(text):
    assert "'M2'" in refusal(text)
