"""What labels mean, and which class is looked for."""

import pytest

from tests.support import of_text, write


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
        ("""0,tensor(0)\n1,"tensor(1., device='cuda:0')"\n2,np.int64(2)\n2,tensor([1])""", {}, ["0", "1", "2"], 0.75),
        ("b'cat',cat\nb'th\\xc3\\xa9',np.str_('thé')", {}, ["cat", "thé"], 1),
        ("0,0\n1,1\n-100,7", {}, ["0", "1"], 1),
        ("-100,-100\n0,0\n100,0", {}, ["-100", "0", "100"], 2 / 3),
        ("1,0\n2,1\n3,2", {"rename_prediction": {"0": "1", "1": "2", "2": "3"}}, ["1", "2", "3"], 1),
        ("a,0\nb,1", {"rename_prediction": {"0": "a", "1": "b"}, "classes": "a,b"}, ["a", "b"], 1),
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
