"""What columns, labels, scores and matrices are taken to mean."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support import of_text, write

TOOLS = {
    "H2O": "predict,p0,p1,actual\n0,.8,.2,0\n0,.6,.4,1\n0,.55,.45,0\n1,.1,.9,1\n",
    "caret": "pred,obs,no,yes,rowIndex,Resample\nno,no,.8,.2,1,F1\nno,yes,.6,.4,2,F1\nno,no,.55,.45,3,F2\nyes,yes,.1,.9,4,F2\n",
    "tidymodels": ".pred_class,.pred_no,.pred_yes,truth\nno,.8,.2,no\nno,.6,.4,yes\nno,.55,.45,no\nyes,.1,.9,yes\n",
    "PyCaret": "Price,Purchase,prediction_label,prediction_score\n1.5,CH,CH,.8\n2,MM,CH,.6\n3,CH,CH,.55\n1,MM,MM,.7\n",
    "Spark": 'label,rawPrediction,probability,prediction\n0.0,"[9,1]","[.8,.2]",0.0\n1.0,"[9,1]","[.6,.4]",0.0\n0.0,"[9,1]","[.55,.45]",0.0\n1.0,"[9,1]","[.1,.9]",1.0\n',
    "Hugging Face logits": "label_ids,predictions\n0,[1.5 -1.]\n1,[0.4 0.]\n0,[0.2 0.]\n1,[-2. 2.]\n",
    "Hugging Face labels": "labels,prediction,prob_0,prob_1\n0,LABEL_0,.8,.2\n1,LABEL_0,.6,.4\n0,LABEL_0,.55,.45\n1,LABEL_1,.1,.9\n",
    "a tensor": 'label,logits\n0,"tensor([1.5, -1.0])"\n1,"tensor([0.4, 0.0])"\n0,"tensor([0.2, 0.0])"\n1,"tensor([-2.0, 2.0])"\n',
    "a probability named prediction": "prediction,target\n.2,0\n.4,1\n.45,0\n.9,1\n",
    "a score for the other class": "y_true,prob_0\n0,.8\n1,.6\n0,.55\n1,.1\n",
    "KNIME": "actual,P (Churn=0),P (Churn=1)\n0,.8,.2\n1,.6,.4\n0,.55,.45\n1,.1,.9\n",
    "R's logical classes": "actual,FALSE,TRUE\nFALSE,.8,.2\nTRUE,.6,.4\nFALSE,.55,.45\nTRUE,.1,.9\n",
    "a model's name first": "y_true,xgb_prob_negative\n0,.8\n1,.6\n0,.55\n1,.1\n",
    "a denied class": "y_true,prob_not_fraud\nok,.8\nfraud,.6\nok,.55\nfraud,.1\n",
    "a class named true": "y_true,prob_true\n0,.2\n1,.4\n0,.45\n1,.9\n",
    "a lone logit": "y_true,logit\n0,-50\n1,-45\n0,-40\n1,3\n",
    "percentages by class": "y_true,prob_0,prob_1\n0,80,20\n1,60,40\n0,55,45\n1,10,90\n",
}


@pytest.mark.parametrize("tool", TOOLS)
def test_the_usual_tools_need_no_flags(tool):
    metrics = of_text(TOOLS[tool]).metrics
    assert (metrics["accuracy"].value, metrics["roc_auc"].value) == (0.75, 0.75)


def test_weka():
    result = of_text("inst#,actual,predicted,error,prediction\n1,1:a,1:a,,.9\n2,2:b,1:a,+,.7\n3,3:c,3:c,,1\n")
    assert (result.metrics["accuracy"].value, result.scores) == (2 / 3, None)


@pytest.mark.parametrize(
    ("rows", "settings", "classes", "accuracy"),
    [
        ("10,10.0\n2,2\n1,10", {}, ["1", "2", "10"], 2 / 3),
        ("1.1,1.10\n010,10\nA,A\n1.10,1.10\n10,10", {}, ["1.1", "1.10", "010", "10", "A"], 0.6),
        ("0.000000000000000000e+00,0\n1.000000000000000000e+00,1", {}, ["0", "1"], 1),
        ("é,e\u0301\nb,b", {}, ["b", "é"], 1),
        ("1,Yes\n0,no\n1,no", {}, ["0", "1"], 2 / 3),
        ("TRUE,1\nTRUE,0", {}, ["FALSE", "TRUE"], 0.5),
        ("Cat,CAT\nDog,cat", {"rename": "CAT=cat"}, ["Cat", "Dog"], 0.5),
        ("C,c\nc,c\nx,x", {"exact_labels": True}, ["C", "c", "x"], 2 / 3),
        ("0,-1\n1,1", {"rename": "-1=0"}, ["0", "1"], 1),
        ("1,1\nNA,0\n0,null\n0,0", {}, ["0", "1"], 2 / 3),
        ("NA,NA\nEU,EU\nAS,NA", {"exact_labels": True}, ["AS", "EU", "NA"], 2 / 3),
        ("NA,a\na,a\nb,b", {"missing": "NA"}, ["a", "b"], 1),
        ("a,b\nb,b", {"classes": "b,c,a"}, ["b", "c", "a"], 0.5),
        ("total,total\npartial,total\ntotal,total", {}, ["partial", "total"], 2 / 3),
        ("[0-10],[0-10]\n[CLS],[0-10]", {}, ["[0-10]", "[CLS]"], 0.5),
        ('"(0, 5]","(0, 5]"\n"(5, 9]","(0, 5]"', {}, ["(0, 5]", "(5, 9]"], 0.5),
    ],
)
def test_labels(rows, settings, classes, accuracy):
    result = of_text("y_true,y_pred\n" + rows, **settings)
    assert (result.classes, result.metrics["accuracy"].value) == (classes, accuracy)


@pytest.mark.parametrize(
    ("text", "positive", "is_guess"),
    [
        ("y_true,y_pred\n1,1\n1,1\n-1,-1", "1", False),
        ("y_true,y_pred\nPositive,Positive\nPositive,Positive\nNegative,Negative", "Positive", False),
        ("y_true,y_pred\n0,0", "1", False),
        ("y_true,prob_ham\nham,.9\nham,.8\nspam,.1", "ham", False),
        ("y_true,y_pred,score\nham,ham,.9\nham,ham,.8\nspam,spam,.1", "ham", False),
        ("y_true,y_pred\na,a\nb,b\nb,b", "a", True),
        ("y_true,y_pred\na,a\nb,b", "b", True),
    ],
)
def test_the_positive_class(text, positive, is_guess):
    result = of_text(text)
    assert (result.positive, any(one.id == "assumed" for one in result.findings)) == (positive, is_guess)


def test_every_row_is_accounted_for():
    reading = of_text(
        "id,y_true,y_pred,w\n1,1,1,1\n2,,1,1\n3,1,,1\n4,,,1\n5,0,0,0\n,,,\n", weight="w", blank="skip"
    ).reading
    assert (reading.read, reading.left_out) == (
        5,
        {"zero_weight": 1, "no_truth": 1, "no_prediction": 1, "no_labels": 1},
    )


def test_given_predictions_are_kept_unless_told_otherwise():
    text = "y_true,y_pred,score\n1,1,.3\n0,0,.1\n"
    assert [of_text(text, threshold=0.5, **own).metrics["recall"].value for own in ({}, {"prediction": "none"})] == [
        1,
        0,
    ]


def test_a_scale_that_is_no_probability_gives_ranking_until_there_is_a_threshold():
    text = "y_true,score\n0,50\n0,60\n1,55\n1,70\n"
    assert set(of_text(text).metrics) == {"roc_auc", "average_precision"}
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


def test_score_columns_are_found_for_classes_that_come_late_or_never():
    result = of_text("y_true,cat,dog,eel,age\n" + "cat,.7,.2,.1,3\n" * 3000 + "dog,.1,.3,.6,4\n")
    assert (result.classes, result.matrix.cells[-1]) == (["cat", "dog", "eel"], ("dog", "eel", 1))


def test_score_arrays_follow_scikit_learns_order_of_classes():
    report = reportgen.evaluate(
        y_true=["b", "a", "C"], y_score=np.array([[0, 0.1, 0.9], [0.2, 0.7, 0.1], [0.8, 0.1, 0.1]])
    )
    assert report.metrics["accuracy"].value == 1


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


@pytest.mark.parametrize(
    ("predictions", "truths"),
    [
        ("id,prediction\n1,a\n2,b\n3,b\n", "ID,label\n3,b\n1.0,a\n2,a\n2,a\n"),
        ("file,label\nx.png,a\ny.png,b\nz.png,b\n", "file,label\nz.png,b\nx.png,a\ny.png,a\n"),
        ("PassengerId,Survived\n1,a\n2,b\n3,b\n", "PassengerId,Age,Survived\n3,20,b\n1,30,a\n2,40,a\n"),
        ("prediction\na\nb\nb\n", "target\na\na\nb\n"),
        ("a\nb\nb\n", "a\na\nb\n"),
        ("0\na\nb\nb\n", "0\na\na\nb\n"),
        (",pred\n0,a\n1,b\n2,b\n", ",label\n71,a\n5,a\n32,b\n"),
        (",0\n5,a\n71,b\n32,b\n", ",species\n32,b\n71,a\n5,a\n"),
    ],
)
def test_truth_in_another_file(predictions, truths):
    assert of_text(predictions, truth_file=write(truths, "t.csv")).matrix.cells == [
        ("a", "a", 1),
        ("a", "b", 1),
        ("b", "b", 1),
    ]


def test_unmatched_and_repeated_ids_are_counted_and_never_multiply_rows():
    truths = write("id,label,region\n1,a,N\n1,a,N\n2,b,S\n7,b,S\n8,b,S\n", "t.csv")
    result = of_text("id,prediction\n1,a\n1,a\n2,b\n9,b\n", truth_file=truths, slice="region")
    assert (result.cases, result.reading.left_out, result.reading.duplicate_ids) == (
        3,
        {"no_truth": 1, "no_prediction": 2},
        1,
    )
    assert result.slices["region"]["N"].cases == 2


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


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("n.csv", "label,name\n0,repaid\n1,default\n"),
        ("n.txt", "repaid\ndefault\n"),
        ("n.json", '{"id2label": {"0": "repaid", "1": "default"}}'),
        ("n.toml", '0 = "repaid"\n1 = "default"'),
    ],
)
def test_display_names(name, text):
    assert of_text("y_true,y_pred\n0,0\n1,1\n", names=write(text, name)).about.names == {"0": "repaid", "1": "default"}


def test_a_32_bit_score_reaches_the_threshold_that_it_was_rounded_from():
    report = reportgen.evaluate(y_true=[1, 0], y_score=np.float32([0.7, 0.6]), threshold=0.7)
    assert report.metrics["accuracy"].value == 1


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


def test_a_split_column_that_starts_blank_is_still_found():
    assert of_text("y_true,y_pred,split\n" + "1,1,\n" * 2000 + "1,0,test\n0,0,train\n").cases == 1
    assert of_text("y_true,y_pred,split\n1,1,\n0,0,\n").cases == 2


@pytest.mark.parametrize("column", ["true_class_prob", "prob_true_label", "prob_correct"])
def test_the_probability_of_the_true_class_is_left_out_and_said_to_be(column):
    result = of_text(f"y_true,y_pred,{column}\n1,1,.9\n1,0,.4\n0,0,.95\n")
    assert result.scores is None and "scores_left_out" in [note.id for note in result.reading.notes]
