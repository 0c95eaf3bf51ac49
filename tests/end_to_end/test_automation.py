"""Handing the unsure cases to people."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit, softmax
from statsmodels.stats.proportion import proportion_confint

import reportgen
from tests.support import of_text, refusal, repeated, words

TICKETS = repeated(
    "y_true,y_pred,confidence",
    {"a,a,0.95": 500, "b,b,0.7": 346, "c,a,0.7": 24, "c,c,0.4": 60, "b,c,0.69": 70},
)


def drawn(kind, size=600):
    """A frame, and each row's confidence and whether it is right, worked out apart from the product."""
    random = np.random.default_rng(1)
    if kind == "many":
        truth = random.integers(4, size=size)
        scores = softmax(2 * np.eye(4)[truth] + random.normal(size=(size, 4)) * 1.5, axis=1)
        frame = pd.DataFrame(scores).add_prefix("prob_").assign(y_true=truth)
        return frame, scores.max(1), scores.argmax(1) == truth
    truth = random.random((size, 3 if kind == "labels" else 1)) < 0.4
    logits = 3 * (truth - 0.5) + 1.5 * random.normal(size=truth.shape)
    if kind == "labels":
        frame = pd.concat(
            [pd.DataFrame(truth * 1).add_prefix("true_"), pd.DataFrame(expit(logits)).add_prefix("prob_")], axis=1
        )
    else:
        frame = pd.DataFrame({"y_true": truth[:, 0] * 1, "score": expit(logits[:, 0])})
    return frame, expit(np.abs(logits)).min(1), ((logits > 0) == truth).all(1)


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("kind", ["two", "many", "labels"])
def test_every_cut_counts_the_cases_that_reach_it(kind, weight):
    frame, confidence, is_right = drawn(kind)
    weights = 1 + np.arange(len(frame)) % 3 / 2 if weight else np.ones(len(frame))
    result = reportgen.evaluate(
        frame.assign(w=weights), weight=weight, min_confidence=0.6543, target_accuracy=0.9
    ).result
    assert {cut.purpose for cut in result.automation.cuts} == {"example", "fixed", "target"}
    for cut in result.automation.cuts:
        is_handled = confidence >= cut.confidence
        assert (cut.handled, cut.right) == approx((weights @ is_handled, weights @ (is_handled & is_right)))
    is_handled = confidence >= 0.6543
    assert result.metrics["automated_rate"].value == approx(np.average(is_handled, weights=weights))
    assert result.metrics["automated_accuracy"].value == approx(np.average(is_right, weights=weights * is_handled))


def test_a_fixed_cut_has_exact_intervals_and_stands_on_page_one():
    result = of_text(TICKETS, min_confidence=0.7, unit="ticket")
    for metric, counted in {"automated_rate": (870, 1000), "automated_accuracy": (846, 870)}.items():
        assert (result.metrics[metric].low, result.metrics[metric].high) == approx(
            proportion_confint(*counted, method="beta")
        )
    said = repr(reportgen.evaluate("in.csv", min_confidence=0.7, unit="ticket"))
    assert (
        "0.70 or above it handles 87% of tickets alone and is right on 97.2% of those (could be 95.9% to 98.2%); 13% go"
        in said
    )


def test_without_a_cut_there_are_examples_and_no_metrics():
    of_text(TICKETS)
    report = reportgen.evaluate("in.csv")
    assert "automated_rate" not in report.metrics and "people" not in repr(report)
    assert [cut.handled for cut in report.result.automation.cuts] == [940, 870, 500]
    assert "What each cut would automate" in words(report)


@pytest.mark.parametrize(("target", "found"), [(0.97, (0.7, 870)), (0.99, (0.71, 500)), (0.5, (0, 1000))])
def test_a_target_finds_the_lowest_round_cut(target, found):
    cut = of_text(TICKETS, target_accuracy=target).automation.cut("target")
    assert (cut.confidence, cut.handled) == found
    assert "it is exploratory" in repr(reportgen.evaluate("in.csv", target_accuracy=target))


def test_a_target_is_not_reached_on_a_handful_of_cases():
    text = repeated("y_true,y_pred,confidence", {"a,a,0.99": 29, "b,b,0.6": 50, "c,a,0.6": 50})
    assert of_text(text, target_accuracy=0.99).automation.cut("target") is None
    assert "No confidence makes it right on 99%" in repr(reportgen.evaluate("in.csv", target_accuracy=0.99))
    (gate,) = of_text(text, min_confidence=0.9, gate="automated_accuracy>=0.9").gates
    assert (gate.met, gate.why, gate.affected) == (False, "few_handled", 29)


def test_a_target_that_only_the_last_decimals_reach():
    text = repeated("y_true,y_pred,confidence", {"a,a,0.99999": 60, "b,b,0.9999": 50, "c,a,0.9999": 50})
    assert of_text(text, target_accuracy=0.99).automation.cut("target").confidence == 0.99991


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_a_confidence_that_is_the_cut_reaches_it_for_either_answer(kind):
    report = reportgen.evaluate(y_true=[1, 0, 1, 0], y_score=np.array([0.7, 0.3, 0.3, 0.31], kind), min_confidence=0.7)
    assert report.metrics["automated_rate"].value == 0.75
    assert report.result.automation.cut("fixed").missed == 1


def test_cases_without_an_answer_or_a_confidence_go_to_people():
    text = repeated("y_true,y_pred,confidence", {"a,a,0.9": 6, "b,,0.9": 2, "c,c,": 1, "b,b,0.9": 1})
    assert of_text(text, min_confidence=0.1).metrics["automated_rate"].value == 0.7


def test_nothing_reaches_the_cut():
    result = of_text(TICKETS, min_confidence=0.99, gate="automated_accuracy>=0.5")
    assert (result.metrics["automated_accuracy"].why, result.verdict) == ("never_sure", "fail")
    assert "every case goes to people" in words(reportgen.evaluate("in.csv", min_confidence=0.99))


def test_gates_groups_clusters_and_baselines():
    frame, confidence, _ = drawn("two")
    frame = frame.assign(site=np.where(confidence > 0.9, "easy", "hard"), old=frame.score / 2 + 0.25)
    gates = ["automated_rate@site>=0.9", "automated_accuracy.low>=0.8", "automated_rate.change_low>0"]
    report = reportgen.evaluate(frame, score="score", baseline_score="old", min_confidence=0.7, gate=gates)
    assert [(gate.met, gate.worst) for gate in report.gates] == [(False, ["hard"]), (True, []), (True, [])]
    rate = report.metrics["automated_rate"]
    clustered = reportgen.evaluate(frame, cluster="site", min_confidence=0.7).metrics["automated_rate"]
    assert clustered.value == rate.value and clustered.low < rate.low - 0.1


@pytest.mark.parametrize(("stored", "is_compared"), [(0.7, True), (0.8, False), (None, False)])
def test_a_stored_result_is_compared_only_at_the_same_cut(stored, is_compared):
    reportgen.evaluate(drawn("two", 500)[0], min_confidence=stored).save("old.json")
    comparison = reportgen.evaluate(drawn("two")[0], min_confidence=0.7, baseline="old.json").comparison
    assert ("automated_rate" in comparison.metrics) is is_compared


def test_what_is_missing_is_named():
    assert "needs --min-confidence" in refusal(TICKETS, gate="automated_rate>=0.5")
    assert "--confidence" in refusal("y_true,y_pred\na,a\nb,a\nb,b\n", min_confidence=0.5)
