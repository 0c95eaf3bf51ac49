"""One small test in each of the forms that people and tools write it in."""

import gzip
import json
from pathlib import Path

import openpyxl
import pandas as pd

from tests.support import write

ROWS = [(1, 1, 0.9), (1, 1, 0.75), (1, 0, 0.3), (0, 1, 0.6), (0, 1, 0.8), (0, 0, 0.1), (0, 0, 0.25)]

FRAME = pd.DataFrame(ROWS, columns=["y_true", "y_pred", "score"])

CLEAN = FRAME.to_csv(index=False)


def lines(header, row):
    return header + "\n" + "".join(row.format(*own, n=n) + "\n" for n, own in enumerate(ROWS, 1))


TEXTS = {
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip(),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "Excel's separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank and separator-only rows": "\n" + CLEAN.replace("0.3\n", "0.3\n\n,,\n  \n,\n") + ",,\n\n",
    "a title": "Predictions, May\n\n" + CLEAN,
    "export details": "Report,Model test,\nExported,2026-01-02,\nTarget,churn,\n,,\n" + CLEAN,
    "a title with a comma over semicolons": "Model 7, test\n" + CLEAN.replace(",", ";"),
    "an unnamed index": FRAME.to_csv(),
    "a repeated column": lines("y_true,y_pred,score,y_pred", "{0},{1},{2},{1}"),
    "R's short header": lines('"obs","pred","score"', '"{n}",{0},{1},{2}'),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on rows": lines("y_true,y_pred,score", "{0},{1},{2},"),
    "a trailing separator on one row": CLEAN.replace("0.6\n", "0.6,\n"),
    "a trailing separator on the header": CLEAN.replace("score", "score,"),
    "spaces": CLEAN.replace(",", " , "),
    "spaces before quotes": lines('y_true, y_pred, score, "note"', '{0}, {1}, {2}, "a, b"'),
    "quoted line breaks": lines("text,y_true,y_pred,score", '"one,\n""two""",{0},{1},{2}'),
    "a stray quote": lines("size,y_true,y_pred,score", '5" disk,{0},{1},{2}'),
    "a totals row": lines("name,y_true,y_pred,score", "r{n},{0},{1},{2}") + "Total,3,4,3.7\n",
    "a totals row under the labels": CLEAN + "Total,4,3.7\n",
    "figures under a blank row": CLEAN + ",,\nAccuracy,0.57,\nRecall:,0.67,\n",
    "a repeated header": CLEAN.replace("0.3\n", "0.3\ny_true,y_pred,score\n"),
    "floats for labels": lines("y_true,y_pred,score", "{0}.0,{1}.00,{2}"),
    "percentages": "y_true,y_pred,score\n" + "".join(f"{t},{p},{100 * s:g}%\n" for t, p, s in ROWS),
    "other words": lines("Ground Truth,Predicted Label,Probability", "{0},{1},{2}"),
    "camel case": lines("trueLabel,predictedLabel,predictedProbability", "{0},{1},{2}"),
}


def workbook(path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the run"])
    sheet = book.create_sheet("Results")
    for row in (["Model 7"], [], list(FRAME), *ROWS):
        sheet.append(row)
    sheet.merge_cells("A1:C1")
    sheet.merge_cells("A4:A6")
    book.save(path)


def parts(path):
    FRAME.to_parquet(path, partition_cols=["y_true"])
    write("", f"{path}/_SUCCESS")
    part = next(Path(path).rglob("*.parquet"))
    part.rename(part.with_name("000000_0"))


FILES = {
    "IN.CSV": lambda path: write(CLEAN, path),
    "in.CSV.GZ": lambda path: write(gzip.compress(CLEAN.encode()), path),
    "in.jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "in.jsonl.gz": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "lines.json": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "bom.jsonl": lambda path: write("\ufeff" + FRAME.to_json(orient="records", lines=True), path),
    **{
        f"{o}.json": lambda path, o=o: FRAME.to_json(path, orient=o)
        for o in ("records", "columns", "split", "table", "index")
    },
    "lists.json": lambda path: write(json.dumps({"model": "m", **FRAME.to_dict("list")}), path),
    "nested.jsonl": lambda path: write(
        "\n".join(json.dumps({"label": t, "prediction": {"label": p, "score": s}}) for t, p, s in ROWS), path
    ),
    "mixed.jsonl": lambda path: write(
        FRAME.to_json(orient="records", lines=True).replace('"y_true":1', '"y_true":"1"', 1), path
    ),
    "in.parquet": FRAME.to_parquet,
    "parts": parts,
    "in.xlsx": workbook,
}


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
