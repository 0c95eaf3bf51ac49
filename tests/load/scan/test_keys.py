"""Keys of several columns, pandas' index as the id, and rows that do not match by position."""

import shlex

import pandas as pd
import pytest

import reportgen
from tests.support import of_text, refusal, words, write

PAIRS = pd.DataFrame({"left_id": list("aabb"), "right_id": list("xyxy"), "label": [1, 0, 0, 1], "pred": [1, 0, 1, 1]})
SHUFFLED = [3, 2, 0, 1]
CELLS = [("0", "0", 1), ("0", "1", 1), ("1", "1", 2)]


def joined(frame, **settings):
    truths = write(frame.drop(columns="pred").iloc[SHUFFLED].to_csv(index=False), "t.csv")
    return of_text(frame.drop(columns="label").to_csv(index=False), truth_file=truths, **settings)


@pytest.mark.parametrize(
    ("names", "settings"),
    [
        (["left_id", "right_id"], {}),
        (["source_id", "target_id"], {}),
        (["source", "target"], {"id": ["source", "TARGET"]}),
    ],
)
def test_a_truth_file_joins_on_two_columns(names, settings):
    result = joined(PAIRS.set_axis([*names, "label", "pred"], axis=1), **settings)
    assert (result.matrix.cells, result.reading.duplicate_ids) == (CELLS, 0)


def test_a_part_of_the_key_can_be_a_slice():
    assert joined(PAIRS, slice="left_id").slices["left_id"]["a"].cases == 2


def test_a_baseline_pairs_on_the_ids_that_both_runs_share():
    baseline = write(PAIRS.assign(run_id="old").iloc[SHUFFLED].to_csv(index=False), "old.csv")
    assert of_text(PAIRS.assign(run_id="new").to_csv(index=False), baseline=baseline).comparison.basis == "id"


def test_keys_repeat_only_whole_and_name_examples():
    write('id = ["a", "b"]\nexamples = 5\n', "r.toml")
    write("a,b,y_true,y_pred\nx | y,z,1,1\nx,y | z,1,1\nx,7,0,1\nx,7.0,0,0\n,,,\n")
    report = reportgen.evaluate("in.csv", config="r.toml")
    assert (report.result.cases, report.result.reading.duplicate_ids) == (4, 1)
    assert "x | 7" in words(report)


@pytest.mark.parametrize("names", [["user", "item"], ["id", "visit"]])
def test_the_hint_gives_the_whole_key(names):
    frame = PAIRS.set_axis([*names, "label", "pred"], axis=1)
    with pytest.raises(reportgen.InputError) as error:
        joined(frame)
    assert shlex.join(["--id", names[0], "--id", names[1]]) in error.value.with_flags
    assert joined(frame, id=names).matrix.cells == CELLS


def test_a_shared_column_in_another_order_forbids_a_join_by_position():
    frame = PAIRS.drop(columns="right_id").rename(columns={"left_id": "region"})
    with pytest.raises(reportgen.InputError, match="'region' in different orders"):
        joined(frame)
    assert joined(frame, id="none").cases == 4


def test_a_baseline_sorted_by_truth_is_not_paired_by_position():
    new = "file,y_true,y_pred\np,0,0\nq,0,1\nr,1,1\ns,1,0\n"
    baseline = write("file,y_true,y_pred\nq,0,1\np,0,0\ns,1,0\nr,1,1\n", "old.csv")
    assert of_text(new, baseline=baseline).comparison.basis == "id"
    baseline = write("site,y_true,y_pred\nq,0,1\np,0,0\nq,1,0\np,1,1\n", "old.csv")
    assert "different orders" in refusal("site,y_true,y_pred\np,0,0\nq,0,1\np,1,1\nq,1,0\n", baseline=baseline)


@pytest.mark.parametrize("orient", ["index", "columns", "split", "table"])
@pytest.mark.parametrize("truth_file", ["t.json", "index.csv", "named.csv"])
def test_the_index_in_json_is_the_id(orient, truth_file):
    frame = PAIRS.set_axis([17, 4, 90, 23])
    truths = frame[["label"]].iloc[SHUFFLED]
    truths.to_json("t.json", orient=orient)
    truths.to_csv("index.csv")
    truths.to_csv("named.csv", index_label="id")
    assert of_text(frame[["pred"]].to_json(orient=orient), "p.json", truth_file=truth_file).matrix.cells == CELLS


def test_a_series_in_json_has_an_id_for_each_value():
    frame = PAIRS.set_axis(list("pqrs"))
    frame["label"].iloc[SHUFFLED].to_json("t.json")
    assert of_text(frame["pred"].to_json(), "p.json", truth_file="t.json").matrix.cells == CELLS
