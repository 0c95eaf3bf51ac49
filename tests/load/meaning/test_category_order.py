"""Slices keep the order of an ordered category."""

import pandas as pd

import reportgen


def test_named_ranges_keep_their_order():
    names = ["young", "adult", "old"]
    frame = pd.DataFrame({"y_true": [0, 1, 1], "y_pred": 1, "age": pd.cut([70, 5, 30], [0, 18, 65, 99], labels=names)})
    frame.to_parquet("in.parquet")
    for data in (frame, "in.parquet"):
        assert list(reportgen.evaluate(data, slice="age").result.slices["age"]) == names
