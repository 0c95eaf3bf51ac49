import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from sklearn import metrics as sk

import reportgen
from reportgen.core.data import ranking, score_blocks, tally, threads
from reportgen.core.metrics.catalogue import catalogue
from tests.core import oracles
from tests.support import counts, figures, values

randoms = st.integers(0, 2**32).map(np.random.default_rng)


def weights(random, size):
    return random.lognormal(size=size) if random.random() < 0.5 else None


def assert_agree(ours, theirs):
    for metric, expected in theirs.items():
        if np.isnan(expected):
            assert ours[metric].value is None and ours[metric].why, metric
        else:
            assert ours[metric].value == pytest.approx(expected, abs=1e-9, rel=1e-9), metric


@given(randoms, st.integers(2, 6), st.integers(1, 60))
def test_label_metrics_equal_scikit_learn(random, classes, size):
    truth, weight = random.integers(classes, size=size), weights(random, size)
    said = np.where(random.random(size) < random.random(), truth, random.integers(classes, size=size))
    report = reportgen.evaluate(
        y_true=truth, y_pred=said, sample_weight=weight, classes=range(classes), positive=1, **oracles.ASKED
    )
    assert_agree(report.metrics, oracles.of_labels(truth, said, weight, classes))
    for label in range(classes):
        assert_agree(report.per_class[str(label)], oracles.of_class(truth == label, said == label, weight))


@given(randoms, st.integers(2, 80), st.sampled_from([1, 2, 12]))
def test_binary_score_metrics_equal_scikit_learn_under_ties(random, size, digits):
    truth, weight = np.r_[0, 1, random.integers(2, size=size - 2)], weights(random, size)
    scores = np.clip(random.random(size) + 0.2 * truth - 0.1, 0, 1).round(digits)
    report = reportgen.evaluate(y_true=truth, y_score=scores, sample_weight=weight)
    assert_agree(report.metrics, oracles.of_scores(truth, scores, weight))


@given(randoms, st.integers(3, 7), st.integers(10, 80))
def test_class_score_metrics_equal_scikit_learn(random, classes, size):
    truth, weight = np.r_[np.arange(classes), random.integers(classes, size=size - classes)], weights(random, size)
    scores = softmax(random.normal(size=(size, classes)) + np.eye(classes)[truth], axis=1)
    least = round(float(np.median(scores.max(1))) - 0.001, 3)
    report = reportgen.evaluate(y_true=truth, y_score=scores, sample_weight=weight, min_confidence=least)
    assert_agree(report.metrics, oracles.of_scores(truth, scores, weight))
    assert_agree(report.metrics, oracles.of_confidence(scores.max(1), scores.argmax(1) == truth, least, weight))


@given(randoms, st.integers(2, 12), st.integers(3, 50))
def test_multi_label_metrics_equal_scikit_learn(random, labels, size):
    truth, scores, weight = (
        random.random((size, labels)) < 0.3,
        random.random((size, labels)).round(1),
        weights(random, size),
    )
    said = truth ^ (random.random((size, labels)) < 0.2)
    truth[0], truth[1], said[0] = True, False, True
    report = reportgen.evaluate(y_true=truth, y_pred=said, y_score=scores, sample_weight=weight, beta=oracles.BETA)
    assert_agree(report.metrics, oracles.of_label_sets(truth, said, weight))
    assert_agree(report.metrics, {"roc_auc": sk.roc_auc_score(truth, scores, sample_weight=weight)})
    assert_agree(report.per_class["1"], oracles.of_class(truth[:, 1], said[:, 1], weight))


def test_every_metric_has_an_oracle():
    two, six, marked = np.array([0, 1, 1, 0]), np.arange(6), np.eye(3, dtype=bool)
    covered = oracles.of_labels(two, two[::-1], None) | oracles.of_label_sets(marked, marked, None)
    covered |= oracles.of_scores(six, softmax(np.eye(6), axis=1), None) | oracles.of_scores(two, six[:4] / 9, None)
    covered |= oracles.of_grades(six, six[::-1], None) | oracles.of_entities([["B-PER"]], [["B-PER"]])
    covered |= oracles.of_confidence(six, six > 1, 0, None)
    assert set(covered) == set(catalogue(**oracles.ASKED))


def test_mcc_holds_with_a_rare_class_in_a_huge_test():
    assert reportgen.evaluate(counts(3, 1, 1, 10**12)).metrics["mcc"].value == pytest.approx(0.75, abs=1e-9)


def test_no_skill_references():
    metrics = reportgen.evaluate(counts(20, 10, 20, 950)).metrics
    expected = {
        "accuracy": 0.97,
        "recall": 0.04,
        "precision": 0.03,
        "balanced_accuracy": 0.5,
        "mcc": 0,
        "positive_likelihood_ratio": 1,
    }
    assert {metric: metrics[metric].no_skill for metric in expected} == pytest.approx(expected, abs=1e-12)


def test_an_average_of_small_classes_has_no_interval_and_says_why():
    estimate = reportgen.evaluate(y_true=list("aabbcc"), y_pred=list("abbbcc")).metrics["macro_f1"]
    assert (estimate.low, estimate.high, estimate.why) == (None, None, "small_classes")


def test_a_background_class_stays_out_of_the_averages():
    truth, said = list("OOOOOPPPLL"), list("OOOOLPPOLP")
    metrics = values(reportgen.evaluate(y_true=truth, y_pred=said, background="O").metrics)
    for average in ("micro", "macro"):
        assert metrics[f"{average}_f1"] == pytest.approx(sk.f1_score(truth, said, labels=["P", "L"], average=average))


def test_working_in_pieces_changes_nothing(monkeypatch):
    random = np.random.default_rng(0)
    arrays = {"y_true": random.integers(2, size=3000), "y_score": random.random(3000).round(2)}
    whole = reportgen.evaluate(**arrays).result
    for module in (tally, ranking, score_blocks):
        monkeypatch.setattr(module, "CHUNK", 256)
    monkeypatch.setattr(threads, "WORTH_A_THREAD", 64)
    pieces = reportgen.evaluate(**arrays).result
    assert figures(pieces)[:4] == figures(whole)[:4] and pieces.scores.thresholds == whole.scores.thresholds
    for metric, e in whole.metrics.items():
        assert (pieces.metrics[metric].value, pieces.metrics[metric].low) == pytest.approx((e.value, e.low))
