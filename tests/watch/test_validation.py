import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.support import raised, run, values, words
from tests.watch.frames import saved, scored


def test_tenths_count_cases_positives_and_the_mean_prediction():
    frame = scored()
    expected = frame.sort_values("y_score", ascending=False).groupby(np.arange(2000) // 200)
    report = reportgen.evaluate(frame)
    tenths = report.result.scores.tenths
    assert [(one.cases, one.positives) for one in tenths] == [(200, found) for found in expected.y_true.sum()]
    assert [one.predicted for one in tenths] == pytest.approx(list(expected.y_score.mean()))
    assert "Lift" in words(report) and "Lift" not in words(reportgen.evaluate(frame[:100]))


def test_equal_scores_stay_in_one_tenth():
    frame = scored().round(1)
    tenths = reportgen.evaluate(frame).result.scores.tenths
    assert np.cumsum([one.cases for one in tenths]).tolist() == [(frame.y_score >= one.last).sum() for one in tenths]


def test_low_points_give_the_figures_of_their_mirror_image():
    frame = scored()
    points = pd.DataFrame({"y_true": frame.y_true, "points": (700 - 200 * frame.y_score).round()})
    low = reportgen.evaluate(points, score="points", score_direction="low", threshold=600)
    high = reportgen.evaluate(points.assign(points=-points.points), score="points", threshold=-600)
    assert values(low.metrics) == values(high.metrics) and low.result.threshold == 600
    assert low.metrics["recall"].value == pytest.approx((points.points <= 600)[points.y_true == 1].mean())
    assert "600 (the cut-off) or less" in words(low) and "−600" not in words(low) and "-600" not in words(low)
    assert "scores_reversed" not in raised(low)
    said = run("report", saved(points, "points.csv"), "--score", "points", "-o", "out.json").stdout
    assert "add --score-direction low" in said


def test_the_change_in_gini_is_twice_that_in_auc():
    frame = scored()
    old = saved(frame.assign(y_score=(frame.y_score + scored(seed=1).y_score) / 2), "old.csv")
    changes = reportgen.evaluate(frame, baseline=old).result.comparison.metrics
    assert changes["gini"].low == pytest.approx(2 * changes["roc_auc"].low)


def ratio(rule, flagged_women):
    counts = [flagged_women, 1000 - flagged_women, 200, 800]
    frame = pd.DataFrame({"y_true": [1, 0, 0, 1], "y_pred": [1, 0, 1, 0], "sex": list("ffmm"), "count": counts})
    report = reportgen.evaluate(frame, gate=rule, count="count", tables="tables")
    report.save()
    return report.result.gates[0]


def test_the_four_fifths_rule_holds_on_either_class():
    flagged, cleared = (ratio(f"selection_rate.ratio{label}@sex>=0.8", 300) for label in ("", "[0]"))
    assert (flagged.measured, flagged.met, flagged.worst) == (pytest.approx(2 / 3), False, ["m", "f"])
    assert (cleared.measured, cleared.met, cleared.worst) == (pytest.approx(7 / 8), True, ["f", "m"])
    # Katz's logarithmic interval is 0.570 to 0.780.
    assert (flagged.low, flagged.high) == pytest.approx((0.570, 0.780), abs=0.005)


def test_a_group_that_is_never_flagged_has_a_ratio_of_0():
    gate = ratio("selection_rate.ratio@sex>=0.8", 0)
    assert (gate.measured, gate.met) == (0, False)
