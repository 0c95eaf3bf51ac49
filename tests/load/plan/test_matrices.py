"""Ready matrices and tables of counts."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support import of_text, refusal


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("Actual,0,1\n0,1050,10\n1,5,35\n", {}),
        ("Predicted,0,1\n0,1050,5\n1,10,35\n", {}),
        ("Predicted,0,1\nActual,,\n0,1050,10\n1,5,35\n", {}),
        ("Actual \\ Predicted,1,0\n1,35,5\n0,10,1050\n", {}),
        (",Predicted 0,Predicted 1\nActual 0,1050,10\nActual 1,5,35\n", {}),
        ('Results\n,,Predicted,\n,,0,1\nActual,0,"1,050",10\n,1,5,35\n', {}),
        ("Actual;0;1;Total\n0;1.050;10;1.060\n1;5;35;40\nTotal;1.055;45;1.100\n", {}),
        (",0,1,All\n0,1050,10,1060\n1,5,35,40\nAll,1055,45,1100\n", {"rows": "truth"}),
        ('"0","1"\n"0",1050,5\n"1",10,35\n', {"rows": "prediction"}),
        ("y_true,y_pred,COUNT(*)\n0,0,1050\n0,1,10\n1,0,5\n1,1,35\n", {}),
        (",y_true,y_pred,size\n0,0,0,1050\n1,0,1,10\n2,1,0,5\n3,1,1,35\n", {}),
        ("1050,10\n5,35\n", {"rows": "truth"}),
        ("0,1\n1050.0,10.0\n5.0,35.0\n", {"rows": "truth"}),
        ('"","Prediction","Reference","Freq"\n"1","0","0",1050\n"2","1","0",10\n"3","0","1",5\n"4","1","1",35\n', {}),
        ('truth,pred,n\n0,0,"1,050"\n0,1,10\n1,0,5\n1,1,35\nTotal,,1100\n', {}),
    ],
)
def test_matrices_and_tables_of_counts(text, settings):
    assert of_text(text, **settings).matrix.cells == [("0", "0", 1050), ("0", "1", 10), ("1", "0", 5), ("1", "1", 35)]


def test_matrices_from_python_and_of_many_classes():
    truth = np.arange(150).repeat(2)
    table = pd.crosstab(pd.Series(truth, name="actual"), pd.Series(np.minimum(truth, 147), name="predicted"))
    table.to_csv("wide.csv")
    np.savetxt("bare.csv", square := table.reindex(columns=range(150), fill_value=0).to_numpy(), "%d", ",")
    for data, settings in ((table, {}), ("wide.csv", {}), (square, {"rows": "truth"}), ("bare.csv", {"rows": "truth"})):
        assert reportgen.evaluate(data, **settings).metrics["accuracy"].value == 148 / 150


WEKA = "=== Confusion Matrix ===\n\n    a    b   <-- classified as\n {} |    a = 0\n    5   35 |    b = 1\n"
WEKA_RUN = "=== Run information ===\n" + "weight sum  1  2\n" * 80 + WEKA.format("1060 0") + WEKA.format("1050   10")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.json", '{"labels": [0, 1], "matrix": [[1050, 10], [5, 35]]}'),
        ("m.json", '{"accuracy": 0.9, "class_names": ["1", "0"], "confusion_matrix": [[35, 5], [10, 1050]]}'),
        ("m.json", '{"confusionMatrix": {"classes": [1, 0], "values": [[35, 5], [10, 1050]]}}'),
        ("m.json", '{"cm": [[1050, 10], [5, 35]], "normalized_matrix": [[0.99, 0.01], [0.12, 0.88]]}'),
        ("m.json", "[[1050, 10], [5, 35]]"),
        ("m.txt", "[[1050   10]\n [   5   35]]\n"),
        ("m.txt", "[[1050, 10], [5, 35]]\n"),
        ("m.txt", "Confusion matrix:\n[[1050.   10.]\n [   5.   35.]]\n"),
        ("m.txt", "array([[1050,   10],\n       [   5,   35]])\n"),
        ("m.txt", "tensor([[1050,   10],\n        [   5,   35]], device='cuda:0')\n"),
        ("m.txt", WEKA.format("1050   10")),
        ("m.txt", WEKA_RUN),
        (
            "m.csv",
            ",0,1,Error,Rate\n0,1050,10,0.0094,(10.0/1060.0)\n1,5,35,0.125,5 / 40\nTotal,1055,45,0.01,15 / 1100\n",
        ),
        ("m.csv", ",0,1,Error,Rate\n0,1050,10,0.0094,10 / 1060\n1,5,35,0.125,5 / 40\n2,1055,45,0.01,15 / 1100\n"),
        ("m.csv", "0,1,Error,Rate\n1050,10,0.0094,10 / 1060\n5,35,0.125,5 / 40\n1055,45,0.01,15 / 1100\n"),
        ("m.csv", '"0","1","class.error"\n"0",1050,10,0.0094\n"1",5,35,0.125\n'),
        ("m.csv", ",0,1,Errors,Total,Verdict\n0,1050,10,10,1060,fine\n1,5,35,5,40,\n"),
        ("m.csv", ",0,1,Total,Recall\n0,1050,10,1060,99%\n1,5,35,40,88%\nTotal,1055,45,1100,\nPrecision,99%,78%,,\n"),
    ],
    ids=lambda text: text[:30],
)
def test_matrices_as_programs_save_and_print_them(name, text):
    cells = of_text(text, name, rows="truth").matrix.cells
    assert cells == [("0", "0", 1050), ("0", "1", 10), ("1", "0", 5), ("1", "1", 35)]


def test_a_printed_array_may_wrap_its_rows_but_not_skip_them():
    square = np.eye(31, dtype=int) * 1000 + 1
    assert of_text(str(square), "m.txt", rows="truth").cases == square.sum()
    assert "savetxt" in refusal(str(np.eye(40, dtype=int)), "m.txt", rows="truth")


def test_weka_names_its_axes_and_its_classes():
    text = " a b   <-- classified as\n 8 2 | a = no way\n 1 9 | b = yes\n"
    assert ("no way", "yes", 2) in of_text(text, "m.txt").matrix.cells


@pytest.mark.parametrize("answer", ["error", "other"])
def test_an_answer_that_is_never_true_is_no_remark(answer):
    assert of_text(f"Actual,a,b,{answer}\na,8,2,1\nb,1,9,3\n").cases == 24


def test_a_small_table_of_scores_is_no_matrix():
    assert of_text("y_true,cat,dog\ndog,.2,.8\ncat,.7,.3\n", positive="cat").metrics["roc_auc"].value == 1
    like_rates = "y_true,cat,dog\ncat,.7,.3\ndog,.2,.8\n"
    assert "--score cat --score dog" in refusal(like_rates)
    assert of_text(like_rates, score=["cat", "dog"]).cases == 2


@pytest.mark.parametrize(
    ("text", "cases"),
    [
        ("0,1\n50,0\n1,49\n", 100),
        ("0,1\n80,2\n1,17\n", 100),
        ("0,1,2\n30,2,1\n1,30,2\n2,2,30\n", 100),
        ("30,1,2\n1,30,2\n2,2,30\n", 100),
        ("0,0,1\n0,50,3\n1,2,45\n", 100),
    ],
)
def test_small_counts_are_not_taken_for_row_labels(text, cases):
    assert of_text(text, rows="truth").cases == cases
