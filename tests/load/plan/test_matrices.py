"""Ready matrices and tables of counts."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support import of_text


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
