"""Columns that are read by a faster way give what any other does."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import reportgen
from reportgen.load import cells
from reportgen.load.scan.ids import places_in, repeats
from reportgen.load.sources.binary import parquet


@pytest.mark.parametrize(
    "texts",
    [list("10010"), list("b a"), ["", "10", "1"], ["é", "", "a"], ["1", None, "0"], []],
    ids=["digits", "letters", "one byte on average", "a letter of two bytes", "a null", "none"],
)
@pytest.mark.parametrize("before", [[], ["long", "x"], ["y", "x"]])
def test_labels_of_one_character(texts, before):
    codes, values = cells.coded(pa.array([*before, *texts, "after"], pa.string()).slice(len(before), len(texts)))
    assert [values[code] for code in codes] == [text or "" for text in texts]
    assert len(values) == len(set(texts))


@pytest.mark.parametrize("more", [[], ["x"], [None], ["9" * 19], ["٧"]])
def test_ids_of_digits_match_as_text_does(more):
    ids = pa.array(["7", "007", "0", "9" * 16, "7", *more])
    assert repeats(ids) == 1
    assert places_in(pa.array(["007", "07", "7", "00", "9" * 16]), ids).tolist() == [1, -1, 0, -1, 3]


def test_a_wide_parquet_file_is_the_same_whole_and_in_batches(monkeypatch):
    random = np.random.default_rng(0)
    scores = random.dirichlet(np.ones(120), 600)
    columns = {"y_true": random.integers(120, size=600), "y_pred": scores.argmax(1)}
    pq.write_table(pa.table(columns | {f"prob_{n}": scores[:, n] for n in range(120)}), "wide.parquet", 250)
    assert parquet._is_lighter_whole(pq.read_metadata("wide.parquet"))
    whole = reportgen.evaluate("wide.parquet").result
    monkeypatch.setattr(parquet, "MANY_COLUMNS", 1000)
    assert whole == reportgen.evaluate("wide.parquet").result and "log_loss" in whole.metrics
