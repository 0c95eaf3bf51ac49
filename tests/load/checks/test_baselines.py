"""The checks, where the answers are the last release's."""

import pytest

from tests.support import of_text, refusal, repeated, write

SHIFT = {"0": "1", "1": "2", "2": "3"}


def accuracies(result):
    change = result.comparison.metrics["accuracy"]
    return change.old, change.new


@pytest.mark.parametrize("old", ["012", "123"])
def test_a_baseline_is_renamed_only_if_it_shares_the_coding(old):
    text = repeated("y_true,y_pred,old", {f"{n + 1},{n},{old[n]}": 10 for n in range(3)})
    assert accuracies(of_text(text, baseline_prediction="old", rename_prediction=SHIFT)) == (1, 1)


def test_a_shifted_baseline_is_refused_and_one_that_is_always_wrong_is_not():
    shifted = repeated("y_true,y_pred,old", {f"{n + 1},{n + 1},{n}": 10 for n in range(3)})
    assert "'0=1', '1=2', '2=3'" in refusal(shifted, baseline_prediction="old")
    wrong = repeated("y_true,y_pred,old", {"1,1,0": 20, "0,0,1": 20})
    assert accuracies(of_text(wrong, baseline_prediction="old")) == (0, 1)


def test_a_baselines_label_that_follows_from_its_score():
    text = repeated("id,y_true,y_pred", {"#,1,1": 20, "#,0,0": 20})
    old = write(repeated("id,label,score", {"#,1,.9": 10, "#,0,.1": 30}), "old.csv")
    assert "add --baseline-prediction label" in refusal(text, baseline=old)
    assert accuracies(of_text(text, baseline=old, baseline_prediction="label")) == (0.75, 1)
