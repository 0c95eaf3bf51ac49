"""Each hint is read out of its refusal and followed, as flags and as keywords, and must give the right report."""

import ast
import random
import re
import shlex

import pytest

import reportgen
from reportgen.command import arguments
from tests.support import ROOT, of_text, repeated

HINT = re.compile(
    r"""[Aa]dd ((?: ?--[a-z-]+(?:[ =](?!--|to |if )(?:'[^']*'|[^\s;]*[^\s;.,]))?)+)( in place of --score)?"""
)
TRUTHS = random.Random(1).choices("01", k=1200)


def stacked(column, size, with_ids=False, shuffle=False):
    """Under a, every answer is 0. Under b, every answer is right."""
    rows = [
        f"{run},{truth},{truth if run == 'b' else 0}" + (f",c{number}" if with_ids else "")
        for run in "ab"
        for number, truth in enumerate(TRUTHS[:size])
    ]
    if shuffle:
        random.Random(2).shuffle(rows)
    text = "\n".join([f"{column},y_true,y_pred" + (",case_id" if with_ids else ""), *rows])
    return text, {}, [{"cases": size, "accuracy": 1}, {"cases": 2 * size}]


def case(header, rows, *outcomes, **given):
    return repeated(header, rows), given, list(outcomes)


TOP_CLASS = {"1,1,0.9": 25, "0,0,0.95": 25, "1,0,0.6": 5, "0,1,0.55": 5}
CASES = {
    "stacked by run of truths": stacked("arm", 60),
    "stacked beyond the first rows": stacked("arm", 1200),
    "stacked by id": stacked("arm", 60, with_ids=True, shuffle=True),
    "stacked by id in a long file": stacked("arm", 1200, with_ids=True, shuffle=True),
    "stacked by name": stacked("model", 60, shuffle=True),
    "stacked counts": (
        "model,y_true,y_pred,n\na,1,0,9\na,0,0,5\nb,1,1,9\nb,0,0,5\n",
        {"count": "n"},
        [{"cases": 14, "accuracy": 1}, {"cases": 28}],
    ),
    "a label that follows from the score": case(
        "left,Label,Score", {"1,1,.9": 12, "0,1,.7": 8, "1,0,.3": 8, "0,0,.1": 12}, {"accuracy": 0.6}, {"accuracy": 1}
    ),
    "a label that copies the prediction": case(
        "kind,label,pred", {"a,a,a": 12, "b,a,a": 8, "b,b,b": 20}, {"accuracy": 0.8}, {"accuracy": 1}
    ),
    "a label with its confidence": case(
        "left,Label,Score", {"1,1,.9": 3, "0,0,.9": 3, "1,0,.6": 2}, {"accuracy": 0.75, "roc_auc": 1}, {"recall": 1}
    ),
    "a label with its confidence in percent": case(
        "left,Label,Score", {"1,1,90": 3, "0,0,90": 3, "1,0,60": 2}, {"accuracy": 0.75}, {"cases": 8}
    ),
    "a feature named class": case(
        "Class,Survived,Predicted",
        {"3,0,0": 12, "2,1,1": 6, "1,1,1": 6, "3,1,0": 6},
        {"accuracy": 0.8},
        {"accuracy": 0.2},
    ),
    "unlabelled rows as -1": case("y_true,y_pred", {"-1,1": 3, "1,1": 2, "0,0": 2}, {"cases": 4}, {"cases": 7}),
    "scores numbered from 0": case(
        "y_true,prob_0,prob_1,prob_2", {"1,.8,.1,.1": 3, "2,.1,.8,.1": 3, "3,.1,.1,.8": 3}, {"accuracy": 1}
    ),
    "classes listed in another order": case(
        "y_true,probs", {"cat,[.1 .9]": 15, "dog,[.8 .2]": 15}, {"accuracy": 0}, classes="cat,dog"
    ),
    "a training flag": case("y_true,y_pred,training", {"1,1,1": 3, "0,0,0": 2}, {"cases": 2}, {"cases": 5}),
    "a top-class probability": case("y_true,y_pred,p", TOP_CLASS, {"roc_auc": 35 / 36}, {"roc_auc": None}, score="p"),
    "another model's score": case(
        "y_true,y_pred,prob_1",
        {"1,1,.2": 10, "1,0,.9": 10, "0,0,.3": 10},
        {"roc_auc": None},
        {"roc_auc": 0.5},
    ),
    "scores sorted by rank": case(
        "gold,pred,scores", {"0,0,[.7 .2 .1]": 9, "1,1,[.8 .1 .1]": 9, "2,2,[.6 .3 .1]": 9}, {"accuracy": 1}
    ),
    "sorted scores alone": case("gold,scores", {"0,[.7 .2 .1]": 15, "1,[.5 .4 .1]": 5}, {"accuracy": 0.75}),
    "a top-class percentage": case(
        "y_true,y_pred,p", {"1,1,90": 9, "0,0,95": 9, "0,0,55": 9}, {"roc_auc": None}, score="p"
    ),
    "a high probability alone": case("y_true,prob", {"1,.9": 9, "0,.6": 9, "0,.95": 9}, {"roc_auc": 0.5}),
    "a feature alone": case("y_true,ocr_confidence", {"1,.9": 1, "0,.2": 1}, {"roc_auc": 1}),
    "a vector in another order": case(
        "y_true,probs", {"0,[.1 .9]": 15, "1,[.8 .2]": 15}, {"roc_auc": 1}, {"roc_auc": 0}
    ),
    "other labels": case("label,pred", {"ILL+,1": 9, "ILL+,0": 1, "ILL-,0": 9, "ILL-,1": 1}, {"accuracy": 0.9}),
    "other labels, mostly one": case("y_true,y_pred", {"a,1": 54, "a,0": 36, "b,1": 10}, {"accuracy": 0.46}),
    "outliers as -1": case("y_true,y_pred", {"0,1": 18, "1,-1": 1, "1,1": 1}, {"accuracy": 0.95}),
    "shifted by one": case("y_true,y_pred", {"1,0": 20, "2,1": 20, "3,2": 20}, {"accuracy": 1}, {"accuracy": 0}),
    "swapped": case("y_true,y_pred", {"1,0": 20, "0,1": 25, "0,0": 5}, {"accuracy": 0.9}, {"accuracy": 0.1}),
    "two of many swapped": case(
        "y_true,y_pred",
        {f"{label},{label}": 10 for label in range(2, 20)} | {"0,1": 10, "1,0": 10},
        {"accuracy": 1},
        {"accuracy": 0.9},
    ),
    "lookalikes": case(
        "y_true,y_pred",
        {"cat,cat": 5, "Cat,cat": 1, "dog,DOG": 1, "dog,dog": 3},
        {"classes": "cat dog"},
        {"accuracy": 0.8},
    ),
    "missing words": case("y_true,y_pred", {"NA,a": 1, "?,a": 1, "a,a": 1, "b,b": 1}, {"cases": 2}, {"cases": 4}),
    "several in a cell": case("y_true,y_pred", {"a|b,a": 1, "b,b": 1}, {"classes": "a b"}, {"accuracy": 0.5}),
    "continuous labels": case("y_true,y_pred", {"#.5,#.5": 6}, {"accuracy": 1}),
    "unlabelled test rows": case("y_true,y_pred,split", {",1,test": 3, "1,1,val": 2, "0,0,val": 2}, {"cases": 4}),
    "hidden test labels": case("y_true,y_pred,split", {"-1,1,test": 3, "1,1,dev": 2, "0,0,dev": 2}, {"cases": 4}),
    "two kinds of validation": case("y_true,y_pred,split", {"1,1,val": 3, "0,0,dev": 2}, {"cases": 5}),
    "a doubtful flag": case("y_true,y_pred,is_valid", {"1,1,True": 3, "0,0,False": 2}, {"cases": 3}, {"cases": 5}),
    "a count": case("y_true,y_pred,N cases,n", {"1,1,x,5": 1, "0,0,y,4": 1}, {"cases": 9}, {"cases": 2}),
    "an unnamed truth": case("has left,prediction", {"1,1": 3, "0,1": 1, "0,0": 1}, {"accuracy": 0.8}),
    "mostly blank": case("id,y_true,y_pred", {"#,1,": 3, "#,0,0": 1, "#,1,1": 1}, {"cases": 5}, {"cases": 2}),
    "a confidence out of range": case(
        "y_true,y_pred,confidence", {"a,a,7": 1, "b,b,9": 1, "c,c,3": 1}, {"accuracy": 1}
    ),
}


def refused(text, given):
    with pytest.raises(reportgen.InputError) as error:
        of_text(text, **given)
    return error.value


def as_settings(flags):
    parsed = arguments.parse(["report", "in.csv", *shlex.split(flags)])
    return {name: value for name, value in parsed.items() if value is not None and name not in ("command", "input")}


def keyword_hints(message):
    """The longest text after each "add" that Python takes as keywords."""
    for start in re.finditer(r"[Aa]dd (?=\w+=)", message):
        for end in range(len(message), start.end(), -1):
            try:
                call = ast.parse(f"f({message[start.end() : end]})", mode="eval").body
                yield {keyword.arg: ast.literal_eval(keyword.value) for keyword in call.keywords}
                break
            except (SyntaxError, ValueError, AttributeError):
                continue


def observed(result, names):
    figures = {name: estimate.value for name, estimate in result.metrics.items()}
    figures |= {"cases": result.cases, "classes": " ".join(result.classes)}
    return {name: figures.get(name) for name in names}


@pytest.mark.parametrize("name", CASES)
def test_following_each_hint_gives_the_right_report(name):
    text, given, outcomes = CASES[name]
    error = refused(text, given)
    hints = zip(HINT.findall(error.with_flags), keyword_hints(str(error)), outcomes, strict=True)
    for (flags, replaces_score), keywords, outcome in hints:
        kept = {setting: value for setting, value in given.items() if not (replaces_score and setting == "score")}
        assert kept.keys().isdisjoint(keywords), "It offers a flag that was given."
        for settings in (as_settings(flags), keywords):
            assert observed(of_text(text, **kept, **settings), outcome) == pytest.approx(outcome), flags


def test_every_flag_that_a_check_offers_is_followed():
    code = "".join(path.read_text() for path in (ROOT / "reportgen/load/checks").glob("*.py"))
    offered = set(re.findall(r"""flag\(['"]([a-z-]+)""", code))
    messages = [refused(text, given).with_flags for text, given, _ in CASES.values()]
    followed = {
        name for message in messages for flags, _ in HINT.findall(message) for name in re.findall(r"--([a-z-]+)", flags)
    }
    assert offered - followed == {"baseline-prediction", "by"}  # See test_baselines.py, and tests/models.
