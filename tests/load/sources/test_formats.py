"""Every format gives the same figures, and a file that is incomplete or ambiguous is refused."""

import csv
import os
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import reportgen
from tests.load.forms import CLEAN, FILES, FRAME, TEXTS
from tests.support import figures, of_text, refusal, run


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


def test_score_arrays_follow_scikit_learns_order_of_classes():
    report = reportgen.evaluate(
        y_true=["b", "a", "C"], y_score=np.array([[0, 0.1, 0.9], [0.2, 0.7, 0.1], [0.8, 0.1, 0.1]])
    )
    assert report.metrics["accuracy"].value == 1


@pytest.mark.parametrize("name", ["in.CSV.GZ", "in.jsonl", "records.json", "in.parquet", "in.xlsx"])
def test_a_file_that_was_cut_off(name):
    FILES[name](name)
    assert name in refusal(Path(name).read_bytes()[:-12], name)


def test_a_workbook_with_two_tables_asks_which():
    with pd.ExcelWriter("in.xlsx") as book:
        for sheet, label in (("old", 0), ("new", 1)):
            pd.DataFrame({"y_true": [1], "y_pred": [label]}).to_excel(book, sheet_name=sheet, index=False)
    assert "--sheet" in refusal(Path("in.xlsx").read_bytes(), "in.xlsx")
    assert reportgen.evaluate("in.xlsx", sheet="new").metrics["accuracy"].value == 1


def test_parts_with_different_columns_and_nested_matrices_are_refused():
    Path("parts").mkdir()
    for name, more in (("a", {}), ("b", {"split": "train"})):
        pd.DataFrame({"y_true": [1], "y_pred": [1], **more}).to_parquet(f"parts/{name}.parquet")
    with pytest.raises(reportgen.InputError, match="'split'"):
        reportgen.evaluate("parts")
    assert "nested matrix" in refusal('{"a": {"a": 5, "b": 1}, "b": {"a": 2, "b": 3}}', "in.json", rows="truth")


def test_a_nested_field_that_only_some_parts_have_is_refused():
    Path("parts").mkdir()
    for name, field in (("a", "label"), ("b", "other")):
        pd.DataFrame({"y_true": [1], "prediction": [{field: 1}]}).to_parquet(f"parts/{name}.parquet")
    with pytest.raises(reportgen.InputError, match="same columns"):
        reportgen.evaluate("parts")


def test_a_long_field_is_read_and_the_callers_csv_limit_is_left_alone():
    result = of_text(f"y_true,y_pred,text\n1,1,{'x' * 200_000}\n0,1,short\n")
    assert result.cases == 2 and csv.field_size_limit() < 200_000
