"""Input that cannot be trusted is refused, with its cause and the flag that settles it."""

import pandas as pd
import pytest

from tests.support import refusal


@pytest.mark.parametrize(
    ("text", "settings", "named"),
    [
        ("", {}, ["in.csv", "empty"]),
        ("\n,,\n", {}, ["empty"]),
        ("y_true,y_pred\n", {}, ["no rows"]),
        ("y_true,y_pred\n1,\n,0\n", {}, ["No row"]),
        ("y_true,y_pred\n1,1\n", {"truth": "y_ture"}, ["Did you mean 'y_true'"]),
        ("y_true,y_pred\n1,1\n", {"postive": 1}, ["Did you mean 'positive'"]),
        ("y_true,y_pred\nfraud,ok\nok,ok\n", {"positive": "Fruad"}, ["Fruad", "'fraud'"]),
        ("a,b\nx,y\n", {}, ["--truth"]),
        ("sex,prediction\n0,1\n1,0\n", {}, ["--truth", "sex"]),
        ("y_true,pred_a,pred_b\n1,1,0\n0,0,0\n", {}, ["pred_a", "pred_b", "--prediction"]),
        ("y_true,y_pred,y_pred\n1,1,0\n0,0,0\n", {}, ["--prediction"]),
        ("y_true,y_pred,y_pred\n" + "1,1,1\n" * 2000 + "1,1,0\n", {}, ["two columns named 'y_pred'"]),
        ("target,prediction\n" + "".join(f"{n}.25,{n}.5\n" for n in range(12)), {}, ["target", "continuous"]),
        ("y_true,y_pred\nC,c\nc,c\nx,x\n", {}, ["--exact-labels", "--rename"]),
        ("y_true,y_pred\nyes.,yes\nyes,no\nno,no\n", {}, ["--exact-labels"]),
        ("y_true,y_pred\nNA,NA\nEU,EU\n", {}, ["'NA'", "--missing"]),
        ("y_true,y_pred\n0,-1\n1,1\n", {}, ["--rename-prediction=-1=0"]),
        ("y_true,y_pred\ncat,0\ndog,1\neel,2\n", {}, ["do not match"]),
        ("y_true,y_pred\na,a\nb,b\n", {"classes": "a,c"}, ["'b'", "--classes"]),
        ("y_true,score\na,.9\nb,.1\n", {}, ["--positive"]),
        ("label,score\n1,.9\n0,.7\n", {}, ["--truth"]),
        ("y_true,score\n1,.9\n\n0,high\n0,.2\n", {}, ["line 4", "'high'", "not a number"]),
        ("y_true,score\n1,inf\n0,.2\n0,.1\n", {}, ["infinite"]),
        ('y_true,score\n1,"1,234"\n0,5\n', {}, ["line 2", "thousands or decimals"]),
        ("y_true,probs\n0,[.9 .1]\n1,[.1 .8 .1]\n", {}, ["line 3", "2 scores"]),
        ("y_true,probs\ncat,[.9 .1]\ndog,[.1 .9]\n", {}, ["--classes"]),
        ("y_true,y_pred,n,region\n1,1,5,A\n0,0,4,B\n", {}, ["--count n", "--count none"]),
        ("y_true,y_pred,count\n1,1,5\n0,0,2.5\n", {}, ["line 3", "whole number"]),
        ("y_true,y_pred,w\n1,1,-1\n", {"weight": "w"}, ["line 2", "weight"]),
        (",cat,dog\ncat,50,10\ndog,5,35\n", {}, ["--rows"]),
        ("label_prediction,0,1\n0,50,3\n1,7,40\n", {}, ["--rows"]),
        ("Actual,a,b\na,9,many\nb,2,8\n", {}, ["'many'", "not a count"]),
        ("Actual,a,b,Total\na,9,1,11\nb,2,8,10\n", {}, ["does not add up"]),
        ("label,pred,true_positive\n1,1,1\n1,0,0\n", {}, ["'label'", "'true_positive'", "--truth"]),
        ("y_true,y_pred\na|b,a\nb,b\n", {}, ["--label-separator '|'"]),
        ("y_true,y_pred\n['O' 'O' 'B'],['B' 'O' 'O']\n", {}, ["sequences"]),
        ("y_true,y_pred\n1,1\n", {"baseline": pd.DataFrame({"a": [1]})}, ["baseline= takes a path or a Report"]),
        ("Actual,a,b\na,.9,.1\nb,.2,.8\n", {}, ["not a count"]),
        ("Actual,a,b\na,9,1\nb,2,8\n", {"rows": "prediction"}, ["labels its rows as the truth"]),
        ("id,y_true,y_pred\n1,a,a\n2,b,b\n3,a", {}, ["line 4", "still being written"]),
        ("id;y_true;y_pred\n1;a;a\n2;b;b\n3;a", {}, ["line 4", "still being written"]),
        ('y_true,y_pred\na,a\nb,b\na,"b', {}, ["line 4", "never closed"]),
        ("y_true,y_pred\na,a\nb,b,c\na,a\n", {}, ["line 3", "3 fields"]),
        ("y_true,y_pred\nthé,thé\n".encode("cp1252"), {}, ["--encoding"]),
        ("y_true,y_pred\na,a\n".encode("utf-16-le"), {}, ["--encoding"]),
        ("y_true,y_pred,split\n1,1,A\n0,0,B\n", {"split": "split"}, ["--held-out"]),
    ],
    ids=lambda value: str(value)[:40],
)
def test_refusals(text, settings, named):
    message = refusal(text, **settings)
    assert [part for part in named if part not in message] == [], message
