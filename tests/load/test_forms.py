"""The same cases in every form that people save them in give the same figures."""

import gzip
import json
import os
from pathlib import Path

import duckdb
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import reportgen
from tests.support import figures, of_text, run, write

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


@pytest.fixture
def clean():
    return figures(of_text(CLEAN, "clean.csv"))


@pytest.mark.parametrize("form", TEXTS)
def test_text_forms(form, clean):
    assert figures(of_text(TEXTS[form])) == clean


@pytest.mark.parametrize("name", FILES)
def test_file_formats(name, clean):
    FILES[name](name)
    assert figures(reportgen.evaluate(name).result) == clean


@pytest.mark.parametrize(
    "data",
    [
        FRAME,
        FRAME.astype({"y_true": "category", "y_pred": "Int64"}).set_index(pd.Index(list("abcdefg"))),
        FRAME.to_dict("list"),
        FRAME.to_dict("records"),
        pa.table(FRAME),
        pl.from_pandas(FRAME),
        pl.from_pandas(FRAME).lazy(),
        "duckdb",
    ],
    ids=lambda data: type(data).__name__,
)
def test_frames(data, clean):
    result = reportgen.evaluate(duckdb.from_df(FRAME) if isinstance(data, str) else data).result
    assert figures(result)[:4] == clean[:4]
    assert result.metrics["roc_auc"].low == pytest.approx(clean[4]["roc_auc"]["low"])


def test_arrays_go_by_position(clean):
    assert (
        figures(
            reportgen.evaluate(
                y_true=FRAME.y_true.set_axis(range(7, 0, -1)), y_pred=list(FRAME.y_pred), y_score=FRAME.score.to_numpy()
            ).result
        )
        == clean
    )


def test_another_encoding_is_named():
    assert of_text("y_true,y_pred\nthé,thé\n".encode("utf-16"), encoding="utf-16").classes == ["thé"]


def test_standard_input_in_an_ascii_locale():
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = run("report", "-", "-o", "out.json", input="y_true,y_pred\n猫,猫\nthé,猫\n", env=ascii_only)
    assert done.returncode == 0, done.stderr
    assert reportgen.open_result("out.json").result.classes == ["thé", "猫"]


def test_a_fault_past_the_first_block_is_repaired_without_losing_or_repeating_rows():
    text = "y_true,y_pred\n" + "1,1\n\n0,0\n,\n" * 200_000 + "1,0,\n" + "0,1\n" * 5
    assert of_text(text).matrix.cells == [("0", "0", 200_000), ("0", "1", 5), ("1", "0", 1), ("1", "1", 200_000)]
