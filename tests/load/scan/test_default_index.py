"""pandas' default index beside the same index in another order."""

import pandas as pd
import pytest

import reportgen


def test_shuffled_answers_are_not_matched_by_position():
    pd.DataFrame({"label": [0, 0, 1, 1]}).to_parquet("truth.parquet")
    answers = pd.DataFrame({"pred": [0, 0, 1, 1]}).iloc[[3, 0, 2, 1]]
    with pytest.raises(reportgen.InputError, match="Unnamed: 0"):
        reportgen.evaluate(answers, truth_file="truth.parquet")
    assert reportgen.evaluate(answers, truth_file="truth.parquet", id="Unnamed: 0").metrics["accuracy"].value == 1
