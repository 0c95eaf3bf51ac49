import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

import reportgen
from tests.support import counts, raised


@pytest.fixture
def scored():
    random = np.random.default_rng(0)
    truth = (random.random(800) < 0.3).astype(int)
    return truth, 1 / (1 + np.exp(1.5 - 2 * truth - random.normal(size=800))).round(4)


def test_each_listed_threshold_gives_its_counts_and_is_the_best_for_its_aim(scored):
    truth, scores = scored
    listed = {
        row.purpose: row
        for row in reportgen.evaluate(y_true=truth, y_score=scores, cost_fn=5, cost_fp=2).result.scores.thresholds
    }
    for row in listed.values():
        _, fp, fn, tp = sk.confusion_matrix(truth, scores >= row.threshold).ravel()
        assert (row.found, row.missed, row.false_alarms, row.cost) == (tp, fn, fp, 5 * fn + 2 * fp)
    precision, recall, cuts = sk.precision_recall_curve(truth, scores)
    assert listed["best_f1"].f1 == pytest.approx(max(2 * precision * recall / (precision + recall)))
    assert listed["recall"].recall == pytest.approx(recall[recall >= 0.9].min())
    assert listed["precision"].recall == pytest.approx(recall[precision >= 0.9].max())
    assert listed["least_cost"].cost == min(
        5 * (scores[truth == 1] < c).sum() + 2 * (scores[truth == 0] >= c).sum() for c in cuts
    )


def test_costs_beside_flagging_nothing_and_everything():
    costs = reportgen.evaluate(counts(20, 10, 20, 950), cost_fn=50, cost_fp=2).result.costs
    assert (costs.total, costs.always) == (540, {"0": 1500, "1": 1940})


def test_a_cost_matrix_prices_other_mistakes_at_one():
    costs = reportgen.evaluate(y_true=list("aabbc"), y_pred=list("abacc"), costs={"a": {"b": 10}}).result.costs
    assert (costs.total, costs.always) == (12, {"a": 3, "c": 4})


def test_reversed_scores_are_reported_and_not_flipped(scored):
    truth, scores = scored
    report = reportgen.evaluate(y_true=truth, y_score=1 - scores)
    assert "scores_reversed" in raised(report) and report.metrics["roc_auc"].value < 0.2


@pytest.mark.parametrize(("stated", "size", "expected"), [(0.8, 1000, True), (0.51, 10**9, False), (0.8, 3, False)])
def test_miscalibration_must_be_clear_and_material(stated, size, expected):
    frame = pd.DataFrame({"y_true": [0, 1], "score": stated, "n": size})
    assert ("miscalibrated" in raised(reportgen.evaluate(frame, count="n"))) == expected


def test_thresholds_listed_for_32_bit_scores_give_their_counts_when_used():
    arrays = {"y_true": [0, 1, 1], "y_score": np.float32([0.7, 0.704, 0.9])}
    listed = reportgen.evaluate(**arrays, y_pred=[0, 0, 1], threshold=0.7).result.scores.thresholds[1:]
    assert [row.purpose for row in listed][:2] == ["given", "best_f1"]
    for row in listed:
        used = reportgen.evaluate(**arrays, threshold=row.threshold).result.counts["1"]
        assert (row.found, row.false_alarms) == (used.tp, used.fp)
