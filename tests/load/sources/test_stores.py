"""Folders, workbooks and numpy files give the rows that their owners see, or are refused."""

import pickle
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import reportgen
from reportgen.load.plan.headers import input_options
from reportgen.load.sources.opening import opened_file
from reportgen.load.sources.source import unique_names
from reportgen.settings import Settings
from tests.support import write

TRUTH = np.array([0, 1, 2, 2])
ANSWERS = np.array([0, 1, 2, 1])
SCORES = np.array([[0.8, 0.1, 0.1], [0.2, 0.7, 0.1], [0.1, 0.2, 0.7], [0.1, 0.5, 0.4]])
NAMES = np.array(["dog", "cat", "bird"])


def accuracy(path, **settings):
    result = reportgen.evaluate(path, **settings).result
    return result.cases, result.metrics["accuracy"].value


def part(folder):
    Path(folder).mkdir(parents=True)
    pd.DataFrame({"y_true": TRUTH, "y_pred": ANSWERS}).to_parquet(f"{folder}/part.parquet")


@pytest.mark.parametrize(
    ("marker", "word"),
    [("_delta_log/0.json", "Delta"), ("metadata/v1.metadata.json", "Iceberg"), (".hoodie/hoodie.properties", "Hudi")],
)
@pytest.mark.parametrize("path", ["lake/table", "lake/table/data/day=1", "lake"])
def test_a_table_with_a_log_is_refused(marker, word, path):
    part("lake/table/data/day=1")
    write("{}", f"lake/table/{marker}")
    with pytest.raises(reportgen.InputError, match=word):
        reportgen.evaluate(path)


def test_a_half_written_folder_is_refused():
    part("out")
    part("out/_temporary/0")
    with pytest.raises(reportgen.InputError, match="still being written"):
        reportgen.evaluate("out")


def test_a_linked_partition_is_read_once():
    part("out/_day=1")
    part("elsewhere")
    for link, target in {"_day=2": "../elsewhere", "_day=0": "_day=1", "_day=1/loop": "..", "up": ".."}.items():
        Path("out", link).symlink_to(target)
    groups = reportgen.evaluate("out", slice="_day").result.slices["_day"]
    assert {name: group.cases for name, group in groups.items()} == {"1": 4, "2": 4}
    Path("elsewhere").rename("gone")
    with pytest.raises(reportgen.InputError, match="_day=2"):
        reportgen.evaluate("out")


def sheet(book, title, rows):
    added = book.create_sheet(title)
    for row in rows:
        added.append(row)
    return added


def test_a_hidden_sheet_is_read_only_when_named():
    book = openpyxl.Workbook()
    sheet(book, "old", [["y_true", "y_pred"], ["a", "a"], ["b", "b"]]).sheet_state = "hidden"
    book.save("in.xlsx")
    with pytest.raises(reportgen.InputError, match=r"'old'.*sheet="):
        reportgen.evaluate("in.xlsx")
    sheet(book, "new", [["species", "prediction"], ["a", "a"], ["b", "a"], ["a", "b"], ["b", "b"]])
    book.save("in.xlsx")
    assert (accuracy("in.xlsx"), accuracy("in.xlsx", sheet="old")) == ((4, 0.5), (2, 1))


@pytest.mark.parametrize("far", ["ALL2000", "XFD100", "F300000"])
def test_the_space_before_a_far_cell_is_not_read(far):
    book = openpyxl.Workbook()
    table = sheet(book, "table", [["y_true", "y_pred"], [1, 1], [None, 0], [0, 0]])
    table.merge_cells("A2:A3")
    table[far] = "note"
    book.save("in.xlsx")
    with opened_file("in.xlsx", "input", input_options(Settings())) as source:
        assert sum(map(len, source.grid())) < 1000
    assert accuracy("in.xlsx") == (3, pytest.approx(2 / 3))


def test_repeated_names_are_numbered_past_those_that_are_taken():
    assert unique_names(["a", "a.1", "a", "", "a"]) == ["a", "a.1", "a.2", "Unnamed: 3", "a.3"]
    assert unique_names(["a"] * 50_000)[-1] == "a.49999"


@pytest.mark.parametrize(
    ("answers", "truth"),
    [
        (ANSWERS, TRUTH),
        (ANSWERS[:, None].astype(">f4"), TRUTH),
        (NAMES[ANSWERS], NAMES[TRUTH].astype("S")),
        (SCORES, TRUTH),
        (np.asfortranarray(SCORES.astype(np.float16)), TRUTH),
        (np.array([0.1, 0.9, 0.8, 0.3]), TRUTH > 0),
    ],
)
def test_npy_files_of_answers_and_truths(answers, truth):
    np.save("answers.npy", answers)
    np.save("truth.npy", truth)
    report = reportgen.evaluate("answers.npy", truth_file="truth.npy", baseline="answers.npy")
    assert (report.result.cases, report.metrics["accuracy"].value, report.result.comparison.fixed) == (4, 0.75, 0)


@pytest.mark.parametrize(
    "arrays",
    [
        {"y_true": TRUTH, "y_pred": ANSWERS, "losses": np.ones(9), "seed": 1, "images": np.ones((4, 2, 2))},
        {"label_ids": TRUTH, "predictions": np.log(SCORES)},
        {"labels": NAMES[TRUTH], "probs": SCORES, "classes": NAMES},
        {"table": np.rec.fromarrays([TRUTH, ANSWERS], names="y_true,y_pred")},
    ],
)
def test_npz_files_of_named_arrays(arrays):
    np.savez_compressed("in.npz", **arrays)
    assert accuracy("in.npz") == (4, 0.75)


def test_arrays_of_several_lengths_are_asked_about():
    np.savez("in.npz", train_true=TRUTH[:3], test_true=TRUTH, test_pred=ANSWERS)
    with pytest.raises(reportgen.InputError, match="'train_true' has 3"):
        reportgen.evaluate("in.npz")
    assert accuracy("in.npz", truth="test_true", prediction="test_pred") == (4, 0.75)


def test_a_square_of_counts_is_a_matrix():
    counts = np.array([[8, 2], [1, 9]])
    np.save("in.npy", counts.astype(float))
    np.savez("in.npz", matrix=counts, labels=NAMES[:2])
    assert ("0", "1", 2) in reportgen.evaluate("in.npy", rows="truth").result.matrix.cells
    assert ("dog", "cat", 2) in reportgen.evaluate("in.npz", rows="truth").result.matrix.cells


class Touch:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


@pytest.mark.parametrize("name", ["objects.npy", "objects.npz", "pickle.npy"])
def test_nothing_is_unpickled(name):
    np.save("objects.npy", np.array([Touch()]))
    np.savez("objects.npz", y_true=np.array([Touch()]))
    write(pickle.dumps(Touch()), "pickle.npy")
    with pytest.raises(reportgen.InputError, match="pickle"):
        reportgen.evaluate(name)
    assert not Path("unpickled").exists()
