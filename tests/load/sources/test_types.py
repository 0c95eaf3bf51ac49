"""Typed columns keep their meaning: ids, pandas' index, ranges and times, Spark's vectors, and headings."""

import json
import uuid

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import reportgen
from tests.support import of_text, run, write

LABELS = [0, 0, 1, 1]
UUIDS = [uuid.UUID(int=7**40 + number) for number in range(4)]
LARGE = [10**15 + number for number in range(4)]


def accuracy(data=None, **settings):
    return reportgen.evaluate(data, **settings).metrics["accuracy"].value


def reversed_truth(name, ids):
    rows = [f"{case},{label}\n" for case, label in zip(ids, LABELS, strict=True)]
    return write(f"{name},label\n" + "".join(reversed(rows)), "truth.csv")


@pytest.mark.parametrize(
    ("stored", "written"),
    [
        (pa.array([case.bytes for case in UUIDS], pa.uuid() if hasattr(pa, "uuid") else pa.binary()), UUIDS),
        (pa.array([case.bytes for case in UUIDS], pa.binary(16)), UUIDS),
        (pa.array([bytes([255, number]) for number in range(4)]), [f"ff0{number}" for number in range(4)]),
        (pa.array([b"a", b"b", b"c", b"d"]), "abcd"),
        (pa.array(map(float, LARGE)), LARGE),
        (pa.array([2**63 + number for number in range(4)], pa.uint64()), [2**63 + number for number in range(4)]),
    ],
)
@pytest.mark.parametrize("name", ["id", "case"])
def test_an_id_of_any_type_matches_its_text(stored, written, name):
    table = pa.table({name: stored, "pred": LABELS})
    pq.write_table(table, "in.parquet")
    truth = reversed_truth(name, written)
    assert accuracy("in.parquet", truth_file=truth) == accuracy(table, truth_file=truth) == 1


def test_a_large_id_in_a_workbook():
    pd.DataFrame({"case": LARGE, "pred": LABELS}).to_excel("in.xlsx", index=False)
    assert accuracy("in.xlsx", truth_file=reversed_truth("case", LARGE)) == 1


def test_a_float_too_large_to_be_exact_matches_no_neighbour():
    ids = [2**53 + 3 * number for number in range(4)]
    with pytest.raises(reportgen.InputError, match="No id"):
        accuracy({"id": list(map(float, ids)), "pred": LABELS}, truth_file=reversed_truth("id", ids))


@pytest.mark.parametrize(
    "index", [pd.RangeIndex(10, 14), pd.RangeIndex(30, 10, -5), pd.RangeIndex(4, name="case"), pd.Index([7, 3, 9, 5])]
)
def test_pandas_index_is_an_id(index):
    frame = pd.DataFrame({"pred": LABELS}, index)
    frame.to_parquet("in.parquet")
    frame.rename(columns={"pred": "label"})[::-1].to_parquet("truth.parquet")
    for truth in ("truth.parquet", reversed_truth(index.name or "", index)):
        assert [accuracy(data, truth_file=truth) for data in (frame, pa.table(frame), "in.parquet")] == [1, 1, 1]


SLICES = {
    "cut": (pd.cut([100, 3, 10, -7], [-10, -5, 5, 20, np.inf]), ["(-10, -5]", "(-5, 5]", "(5, 20]", "(20, inf]"]),
    "months": (
        pd.PeriodIndex(["2024-10", "2023-12", "2024-02", None], freq="M"),
        ["2023-12", "2024-02", "2024-10", "(blank)"],
    ),
    "quarters": (pd.PeriodIndex(["2024Q2", "2023Q4"] * 2, freq="Q"), ["2023Q4", "2024Q2"]),
    "dates": (pd.to_datetime(["2024-10-01", "2024-02-03"] * 2).tz_localize("Asia/Tokyo"), ["2024-02-03", "2024-10-01"]),
    "times": (
        pd.to_datetime(["2024-01-01 18:30", "2024-01-01 06:00"] * 2),
        ["2024-01-01 06:00:00", "2024-01-01 18:30:00"],
    ),
    "durations": (
        pd.to_timedelta(["1D", "90min", "10D", "0.5s"]),
        ["0.5 seconds", "1 hour 30 minutes", "1 day", "10 days"],
    ),
}


@pytest.mark.parametrize("kind", SLICES)
def test_slices_are_named_and_ordered_as_people_write_them(kind):
    values, names = SLICES[kind]
    frame = pd.DataFrame({"y_true": LABELS, "y_pred": LABELS, "g": values})
    assert list(reportgen.evaluate(frame, slice="g").result.slices["g"]) == names
    frame.assign(g=pd.arrays.IntervalArray(values) if kind == "cut" else values).to_parquet("in.parquet")
    assert list(reportgen.evaluate("in.parquet", slice="g").result.slices["g"]) == names


def test_periods_are_named_in_a_process_that_has_not_loaded_pandas():
    values, names = SLICES["quarters"]
    pd.DataFrame({"y_true": LABELS, "y_pred": LABELS, "g": values}).to_parquet("in.parquet")
    run("report", "in.parquet", "--slice", "g", "-o", "out.json")
    assert list(reportgen.open_result("out.json").result.slices["g"]) == names


def test_spark_vectors_dense_and_sparse():
    def sparse(size, indices, values):
        return {"type": 0, "size": size, "indices": indices, "values": values}

    dense = {"type": 1, "size": None, "indices": None, "values": [0.7, 0.2, 0.1]}
    vectors = [sparse(3, [0, 2], [0.4, 0.6]), dense, sparse(3, [1, 2], [0.9, 0.1])]
    table = pa.table({"features": [sparse(2**30, [5], [1.0])] * 3, "probability": vectors, "label": [2, 0, 1]})
    pq.write_table(table, "in.parquet")
    write("\n".join(map(json.dumps, table.to_pylist())), "in.jsonl")
    write('label,probability\n2,"(3,[0,2],[0.4,0.6])"\n0,"[0.7,0.2,0.1]"\n1,"(3,[1,2],[0.9,0.1])"\n')
    expected = of_text("label,probability\n2,[.4 0 .6]\n0,[.7 .2 .1]\n1,[0 .9 .1]\n", "dense.csv").metrics
    assert [reportgen.evaluate(name).metrics for name in ("in.parquet", "in.jsonl", "in.csv")] == [expected] * 3


def test_dots_in_the_names_of_parquet_columns():
    pq.write_table(pa.table({"y.true": LABELS, "model.v1": [{"pred": label} for label in LABELS]}), "in.parquet")
    assert accuracy("in.parquet") == 1


@pytest.mark.parametrize("keyword", ["y_score", "y_pred"])
@pytest.mark.parametrize("headings", [[1, 0], [True, False], [2.0, 1.0], [1, -1], ["b", "a"]])
def test_headings_of_scores_name_their_classes(headings, keyword):
    scores = pd.DataFrame([[0.9, 0.1], [0.2, 0.8]], columns=headings)
    assert accuracy(y_true=headings, **{keyword: scores}) == 1


def test_default_headings_name_no_classes():
    assert accuracy(y_true=[1, 2], y_score=pd.DataFrame([[0.9, 0.1], [0.2, 0.8]])) == 1
