"""Cases with several labels."""

import pandas as pd
import pytest

import reportgen
from tests.support import of_text, write


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("y_true,y_pred\n\"['a', 'b']\",\"['b', 'a']\"\n['a'],[]\n[],[]\n['c'],\"['b', 'c']\"\n", {}),
        ('y_true,y_pred\n"[""a"",""b""]","[""a"",""b""]"\n"[""a""]",[]\n[],[]\n"[""c""]","[""b"",""c""]"\n', {}),
        ("y_true,y_pred\n['a' 'b'],['a' 'b']\n['a'],[]\n[],[]\n['c'],['b' 'c']\n", {}),
        ("y_true,y_pred\na; b,b;a\na,\n,\nc,b;c\n", {"label_separator": ";"}),
        ("id,y_true,y_pred\n1,a|b,b|a\n2,a,\n3,,\n4,c,b|c\n,,\n", {"label_separator": "|"}),
        ("y_true,y_pred\n[1 1 0],[1 1 0]\n[1 0 0],[0 0 0]\n[0 0 0],[0 0 0]\n[0 0 1],[0 1 1]\n", {"classes": "a,b,c"}),
        (
            "y_true,y_pred\n[1. 1. 0.],[ True  True False]\n[1. 0. 0.],[False False False]\n[0. 0. 0.],[False False False]\n[0. 0. 1.],[False  True  True]\n",
            {"classes": "a,b,c"},
        ),
        ("y_true\ty_pred\n{a,b}\t{b,a}\n{a}\t{}\n{}\t{}\n{c}\t{b,c}\n", {}),
        ('y_true\ty_pred\nc("a", "b")\tc("b", "a")\na\tcharacter(0)\ncharacter(0)\tcharacter(0)\nc\tc("b", "c")\n', {}),
        ("true_a,true_b,true_c,pred_a,pred_b,pred_c\n1,1,0,1,1,0\n1,0,0,0,0,0\n0,0,0,0,0,0\n0,0,1,0,1,1\n", {}),
        (
            "a_true,b_true,c_true,a_prob,b_prob,c_prob\n1,1,0,.9,.8,.1\n1,0,0,.4,.1,.1\n0,0,0,.1,.1,.1\n0,0,1,.1,.6,.7\n",
            {},
        ),
        (",a,b,c\n0,1,1,0\n1,0,0,0\n2,0,0,0\n3,0,1,1\n", {"truth_file": "t.csv"}),
        ("a,b,c\n.9,.8,.1\n.4,.1,.1\n.1,.1,.1\n.1,.6,.7\n", {"truth_file": "t.csv"}),
    ],
)
def test_multi_label_forms(text, settings):
    write("a,b,c\n1,1,0\n1,0,0\n0,0,0\n0,0,1\n", "t.csv")
    result = of_text(text, **settings)
    assert (result.task, result.classes, result.cases, result.overall.right) == ("multilabel", ["a", "b", "c"], 4, 2)
    assert result.metrics["micro_f1"].value == 0.75


def test_lists_in_parquet():
    pd.DataFrame({"y_true": [["a", "b"], [], ["a"]], "y_pred": [["a"], [], None]}).to_parquet("in.parquet")
    assert reportgen.evaluate("in.parquet").metrics["micro_recall"].value == 1 / 3
