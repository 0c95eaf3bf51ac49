"""A multi-label truth that says nothing of some labels."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import reportgen
from tests.support import of_text, refusal, values, words, write

LABELS = list("abc")
RANDOM = np.random.default_rng(3)
TRUTH = RANDOM.random((120, 3)) < 0.4
KNOWN = (RANDOM.random((120, 3)) < 0.7) | np.eye(3, dtype=bool)[np.arange(120) % 3]
SCORES = (0.3 * TRUTH + 0.7 * RANDOM.random((120, 3))).round(2)
WEIGHTS = RANDOM.integers(1, 4, 120) / 2
UNKNOWN = int((~KNOWN).sum())


def frame(scores=SCORES, absent="0", unknown="", present="1"):
    marks = np.where(KNOWN, np.where(TRUTH, present, absent), unknown)
    truths = pd.DataFrame(marks, columns=LABELS).add_prefix("true_")
    return truths.join(pd.DataFrame(scores, columns=LABELS).add_prefix("prob_"))


@pytest.mark.parametrize("weighted", [False, True])
def test_figures_are_scikit_learns_on_the_known_cells(weighted):
    weights = WEIGHTS if weighted else np.ones(120)
    result = reportgen.evaluate(frame().assign(w=weights), weight="w" if weighted else None).result
    answers = SCORES >= 0.5
    by_label = []
    for place, label in enumerate(LABELS):
        rows = KNOWN[:, place]
        truth, answer, weight = TRUTH[rows, place], answers[rows, place], weights[rows]
        counts = result.counts[label]
        matrix = metrics.confusion_matrix(truth, answer, sample_weight=weight)
        assert [counts.tn, counts.fp, counts.fn, counts.tp] == matrix.ravel().tolist()
        expected = {
            "f1": metrics.f1_score(truth, answer, sample_weight=weight),
            "roc_auc": metrics.roc_auc_score(truth, SCORES[rows, place], sample_weight=weight),
            "average_precision": metrics.average_precision_score(truth, SCORES[rows, place], sample_weight=weight),
        }
        assert {name: result.per_class[label][name].value for name in expected} == pytest.approx(expected)
        by_label.append(expected)
    pooled = {"y_true": TRUTH[KNOWN], "y_pred": answers[KNOWN], "sample_weight": weights[KNOWN.nonzero()[0]]}
    masked = {"y_true": TRUTH & KNOWN, "y_pred": answers & KNOWN, "sample_weight": weights}
    expected = {
        "macro_f1": np.mean([figures["f1"] for figures in by_label]),
        "roc_auc": np.mean([figures["roc_auc"] for figures in by_label]),
        "micro_precision": metrics.precision_score(**pooled),
        "hamming_loss": metrics.hamming_loss(**pooled),
        "subset_accuracy": metrics.accuracy_score(**masked),
        "weighted_f1": metrics.f1_score(**masked, average="weighted"),
        "samples_f1": metrics.f1_score(**masked, average="samples", zero_division=0),
    }
    assert {name: result.metrics[name].value for name in expected} == pytest.approx(expected)
    assert all(result.metrics[name].low < value < result.metrics[name].high for name, value in expected.items())
    matches = ((TRUTH[:, None] == answers) | ~KNOWN[:, None]).all(2)
    assert result.overall.lucky == pytest.approx(weights @ matches @ weights / weights.sum())


@pytest.mark.parametrize(
    ("marks", "settings"),
    [
        ({"unknown": "-1"}, {}),
        ({"unknown": "NA", "absent": "False", "present": "True"}, {}),
        ({"unknown": "unsure"}, {"missing": "unsure"}),
        ({"absent": "-1", "present": "+1"}, {}),
        ({"absent": "-1", "unknown": "0"}, {"missing": "0"}),
        ({"absent": "", "unknown": "-1"}, {"missing": "-1"}),
    ],
)
def test_ways_to_write_an_unknown_cell(marks, settings):
    result = of_text(frame(**marks).to_csv(index=False), **settings)
    assert (result.counts, result.reading.unknown_cells) == (reportgen.evaluate(frame()).result.counts, UNKNOWN)


def test_unknown_cells_in_vectors_arrays_and_a_truth_file():
    expected = reportgen.evaluate(frame()).result.counts
    marks = np.where(KNOWN, TRUTH, -1)
    vectors = pd.DataFrame({"y_true": map(str, marks), "y_score": map(str, SCORES)})
    assert reportgen.evaluate(vectors, classes=LABELS).result.counts == expected
    with_nan = np.where(KNOWN, TRUTH, np.nan)
    assert reportgen.evaluate(y_true=with_nan, y_score=SCORES, classes=LABELS).result.counts == expected
    truths = write(pd.DataFrame(marks, columns=LABELS).to_csv(index=False), "t.csv")
    assert reportgen.evaluate(pd.DataFrame(SCORES, columns=LABELS), truth_file=truths).result.counts == expected


@pytest.mark.parametrize("absent", ["", "-1"])
def test_a_table_without_zeros_has_no_unknown_cells(absent):
    result = reportgen.evaluate(frame(absent=absent, unknown=absent)).result
    assert (result.counts, result.reading.unknown_cells) == (reportgen.evaluate(frame(unknown="0")).result.counts, 0)


def test_mostly_minus_ones_beside_zeros_need_a_word():
    assert "--missing 0" in refusal(frame(absent="-1", unknown="0").to_csv(index=False))


def test_a_label_that_is_never_known_and_a_case_without_an_answer():
    text = "true_a,true_b,true_c,prob_a,prob_b,prob_c\n1,0,,.9,.1,.9\n0,1,,.1,.9,.9\n0,,,,,\n,,,.9,.9,.9\n"
    result = of_text(text)
    assert (result.overall.fp, result.overall.right, result.reading.left_out) == (0, 2, {"no_truth": 1})
    assert [counts.others_unanswered for counts in result.counts.values()] == [1, 0, 0]
    assert result.metrics["hamming_loss"].value == pytest.approx(1 / 5)


def test_answers_to_unknown_cells_change_nothing():
    other = frame(np.where(KNOWN, SCORES, 1 - SCORES))
    settings = {"slice": "site", "show": "site"}
    first, second = (
        reportgen.evaluate(data.assign(site=list("xy") * 60), **settings).result for data in (frame(), other)
    )
    assert (first.metrics["roc_auc"], first.label_pairs) == (second.metrics["roc_auc"], second.label_pairs)
    assert [example.confidence for example in first.examples] == [example.confidence for example in second.examples]
    assert values(first.slices["site"]["x"].metrics) == pytest.approx(values(second.slices["site"]["x"].metrics))
    comparison = reportgen.evaluate(frame(), baseline=write(other.to_csv(index=False), "old.csv")).result.comparison
    assert comparison.basis == "position"
    for name in ("micro_f1", "hamming_loss", "subset_accuracy", "roc_auc"):
        change = comparison.metrics[name]
        assert change.new == pytest.approx(first.metrics[name].value) == change.old
        assert change.low < 0 < change.high


def test_the_report_counts_unknown_cells_and_gates_allow_few():
    report = reportgen.evaluate(frame(), gate="micro_f1>=0.1")
    assert (report.result.gates[0].met, report.result.gates[0].why) == (False, "unknown_truths")
    assert f"a label is unknown ({UNKNOWN} times)" in words(report)
    assert f"made {360 - UNKNOWN} decisions that can be judged" in words(report)
    assert reportgen.evaluate(frame(), gate="micro_f1>=0.1", max_unlabelled=UNKNOWN / 360).result.gates[0].met
