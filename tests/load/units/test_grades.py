"""Classes in an order, and those cut into two."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics as sk

import reportgen
from tests.core import oracles
from tests.support import refusal, write

NAMES = ["healthy", "mild", "moderate", "severe", "critical"]


def graded(seed=0, spread=1.0):
    random = np.random.default_rng(seed)
    truth = random.choice(5, 300, p=[0.4, 0.2, 0.2, 0.1, 0.1])
    said = np.clip(np.rint(truth + 0.2 + spread * random.normal(size=300)), 0, 4).astype(int)
    return pd.DataFrame({"y_true": truth, "y_pred": said, "w": random.lognormal(size=300), "site": ["a", "b"] * 150})


def assert_oracles(metrics, frame, weight=None):
    expected = oracles.of_grades(frame.y_true.to_numpy(), frame.y_pred.to_numpy(), weight and frame[weight])
    assert {name: metrics[name].value for name in expected} == approx(expected)


def respelt(frame, spell):
    return frame.assign(y_true=spell(frame.y_true), y_pred=spell(frame.y_pred))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("weight", [None, "w"])
def test_figures_are_scikit_learns(weight, seed):
    frame = graded(seed)
    result = reportgen.evaluate(frame, ordered=True, weight=weight).result
    assert_oracles(result.metrics, frame, weight)
    assert result.primary == "quadratic_kappa"


@pytest.mark.parametrize(
    ("spell", "settings"),
    [
        (lambda grades: np.take(NAMES, grades), {"classes": NAMES}),
        (lambda grades: pd.Categorical.from_codes(grades, NAMES, ordered=True), {}),
        (lambda grades: [f"G{grade + 8}" for grade in grades], {}),
        (lambda grades: grades - 2, {}),
        (lambda grades: grades / 2, {}),
        (lambda grades: 10 + 30 * grades, {}),
    ],
)
def test_neighbours_are_one_apart_however_they_are_spelt(spell, settings):
    assert_oracles(reportgen.evaluate(respelt(graded(), spell), ordered=True, **settings).metrics, graded())


def test_a_grade_that_never_occurs_keeps_its_place():
    frame = graded().query("y_true != 2 and y_pred != 2")
    assert_oracles(reportgen.evaluate(frame, ordered=True).metrics, frame)


def test_names_need_an_order():
    assert "--classes" in refusal(respelt(graded(), lambda grades: np.take(NAMES, grades)).to_csv(), ordered=True)


def test_grades_that_are_one_too_high_within_the_scale_are_no_second_coding():
    frame = graded().assign(y_pred=lambda frame: np.minimum(frame.y_true + 1, 4))
    assert "two codings" in refusal(frame.to_csv())
    assert_oracles(reportgen.evaluate(frame, ordered=True).metrics, frame)


def test_a_scale_in_reverse_is_still_a_second_coding():
    assert "two codings" in refusal(graded().assign(y_pred=lambda frame: 4 - frame.y_true).to_csv(), ordered=True)


@pytest.mark.parametrize("weight", [None, "w"])
def test_grades_cut_into_two(weight):
    frame = graded()
    result = reportgen.evaluate(frame, positive_from="2", weight=weight).result
    expected = oracles.of_class(frame.y_true >= 2, frame.y_pred >= 2, weight and frame[weight])
    del expected["f_beta"]
    assert {name: result.metrics[name].value for name in expected} == approx(expected)
    assert result.positive == "2 or above"


def test_the_score_of_the_upper_grades_is_their_sum():
    truth = graded().y_true.to_numpy()
    scores = np.exp(np.random.default_rng(1).normal(size=(300, 5)) - abs(truth[:, None] - np.arange(5)))
    scores /= scores.sum(1, keepdims=True)
    metrics = reportgen.evaluate(y_true=truth, y_score=scores, positive_from="3", threshold=0.3).metrics
    upper = scores[:, 3:].sum(1)
    assert metrics["roc_auc"].value == approx(sk.roc_auc_score(truth >= 3, upper))
    assert metrics["recall"].value == approx(sk.recall_score(truth >= 3, upper >= 0.3))


def test_a_cut_needs_a_grade_under_it():
    assert "no grade lies under it" in refusal(graded().to_csv(), positive_from="0")


@pytest.mark.parametrize("where", ["column", "file"])
@pytest.mark.parametrize("cut", [None, "2"])
def test_a_baseline_is_graded_alike(where, cut):
    new, old = graded(spread=0.5), graded(spread=2)
    baseline = {"baseline_prediction": "old"} if where == "column" else {"baseline": write(old.to_csv(), "old.csv")}
    comparison = reportgen.evaluate(
        new.assign(old=old.y_pred), ordered=True, positive_from=cut, **baseline
    ).result.comparison
    if cut:
        assert comparison.metrics["recall"].old == approx(sk.recall_score(old.y_true >= 2, old.y_pred >= 2))
    else:
        expected = oracles.of_grades(old.y_true, old.y_pred, None)
        assert {name: comparison.metrics[name].old for name in expected} == approx(expected)
    assert comparison.outcome == "better"


def test_a_baseline_with_grades_in_between_is_measured_in_the_same_steps():
    frame = pd.DataFrame({"y_true": [0, 2, 4] * 10, "y_pred": [2, 2, 4] * 10, "old": [1, 2, 4] * 10})
    change = reportgen.evaluate(frame, ordered=True, baseline_prediction="old").result.comparison.metrics[
        "mean_absolute_error"
    ]
    assert change.old == approx(change.new / 2)


def test_with_a_truth_file_slices_and_gates():
    frame = graded().rename_axis("id").reset_index()
    truths = write(frame.drop(columns="y_pred")[::-1].to_csv(index=False), "t.csv")
    gates = ["qwk>=0.5", "mae<=0.1"]
    result = reportgen.evaluate(
        frame[["id", "y_pred"]], truth_file=truths, ordered=True, slice="site", gate=gates
    ).result
    assert_oracles(result.metrics, frame)
    at_b = frame.query("site == 'b'")
    assert result.slices["site"]["b"].metrics["quadratic_kappa"].value == approx(
        oracles.of_grades(at_b.y_true, at_b.y_pred, None)["quadratic_kappa"]
    )
    assert [gate.met for gate in result.gates] == [True, False]


def test_answers_on_a_scale_that_starts_one_higher_are_not_taken_for_near_misses():
    frame = graded(spread=0.3)
    assert "--rename-prediction 1=0" in refusal(frame.assign(y_pred=frame.y_pred + 1).to_csv(index=False), ordered=True)


def test_a_stored_result_of_all_grades_is_no_baseline_for_a_cut():
    reportgen.evaluate(graded(), ordered=True).save("old.json")
    assert "this --positive-from" in refusal(graded(1).to_csv(index=False), positive_from=2, baseline="old.json")
