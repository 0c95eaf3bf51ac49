"""What must hold for every metric."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax

import reportgen
from reportgen.core.metrics.catalogue import catalogue, metric_named
from tests.core.oracles import ASKED
from tests.support import values

KINDS = {"binary": 2, "multiclass": 6, "multilabel": 4, "ordered": 5, "entities": 2}


def of_kinds(kinds):
    return st.tuples(st.sampled_from(kinds), st.integers(0, 2**32), st.integers(1, 70), st.sampled_from([0, 0.3, 1.0]))


tests = of_kinds(list(KINDS))
few = settings(max_examples=40)


def sentences(seed, size, error, types):
    """A row for each, with a list of tags."""
    random, tags = np.random.default_rng(seed), np.array(["O", *(f"{at}-{name}" for name in types for at in "BI")])
    truth = np.column_stack([np.ones(size, int), np.zeros(size, int), random.choice([0, 1, 3], (size, 3))])
    said = np.where(random.random(truth.shape) < error / 2, random.integers(len(tags), size=truth.shape), truth)
    return pd.DataFrame({"sentence": range(size), "y_true": tags[truth].tolist(), "y_pred": tags[said].tolist()})


def table(kind, seed, size, error, names="abcdef"):
    if kind == "entities":
        return sentences(seed, size, error, names[: KINDS[kind]]), {"rename_prediction": {"O": "O"}}
    random, labels = np.random.default_rng(seed), np.array(list(names[: KINDS[kind]]))
    if kind == "multilabel":
        truth = random.random((size, 4)) < 0.4
        truth[0, 0], said = True, truth ^ (random.random((size, 4)) < error / 2)
        columns = {"y_true": [list(labels[row]) for row in truth], "y_pred": [list(labels[row]) for row in said]}
    else:
        truth = random.integers(len(labels), size=size)
        said = np.where(random.random(size) < error, random.integers(len(labels), size=size), truth)
        columns = {"y_true": labels[truth], "y_pred": labels[said]}
    scores = softmax(random.integers(3, size=(size, len(labels))), axis=1).round(12)
    if kind == "multilabel":
        scores *= 0.9  # Scores that add up to 1 would make a small truth one-hot.
    options = {"classes": sorted(labels), "score": "prob_*", "beta": ASKED["beta"], "min_confidence": 0.2}
    options |= {} if kind == "multilabel" else {"positive": names[0], **ASKED}
    options |= {"ordered": True, "classes": list(labels)} if kind == "ordered" else {}
    return pd.DataFrame(columns | {f"prob_{label}": own for label, own in zip(labels, scores.T, strict=True)}), options


def measured(frame, options, **more):
    return reportgen.evaluate(frame, **options, **more).metrics


def assert_same_intervals(one, other):
    assert one.keys() == other.keys()
    for metric, e in one.items():
        assert (e.value, e.low, e.high) == pytest.approx(
            (other[metric].value, other[metric].low, other[metric].high), abs=1e-7
        ), metric


def test_the_laws_cover_every_metric():
    assert {metric for kind in KINDS for metric in measured(*table(kind, 0, 50, 0.3))} == set(catalogue(**ASKED))


@few
@given(tests)
def test_row_order_changes_nothing(test):
    frame, options = table(*test)
    assert_same_intervals(measured(frame, options), measured(frame[::-1].reset_index(drop=True), options))


@few
@given(tests)
def test_renaming_classes_changes_no_value(test):
    assert values(measured(*table(*test, names="zyxwvu"))) == pytest.approx(values(measured(*table(*test))))


@few
@given(of_kinds([kind for kind in KINDS if kind != "entities"]))
def test_counts_equal_repeated_rows(test):
    """Counted tags are judged as tokens, so no metric of entities has a count."""
    frame, options = table(*test)
    times = 1 + np.arange(len(frame)) % 3
    repeated = frame.loc[frame.index.repeat(times)].reset_index(drop=True)
    assert_same_intervals(measured(frame.assign(times=times), options, count="times"), measured(repeated, options))


@few
@given(tests)
def test_equal_weights_change_nothing(test):
    frame, options = table(*test)
    assert_same_intervals(measured(frame.assign(w=4.0), options, weight="w"), measured(frame, options))


@given(tests)
def test_a_value_lies_strictly_inside_its_interval_unless_it_is_at_a_limit(test):
    """An end that falls on the wrong side of its value is moved onto it, so equality would hide a fault."""
    for name, e in measured(*table(*test)).items():
        if e.low is None:
            assert e.why and e.high is None, name
            continue
        least, most = metric_named(name).least, metric_named(name).most
        assert least <= e.low <= e.value <= e.high <= most and e.low < e.high, name
        assert e.low < e.value or e.value == pytest.approx(least), name
        # These take their limit from the worst case seen, and in a tiny test every case may be that bad.
        may_be_at_worst = name in ("log_loss", "hamming_loss", "mean_absolute_error") and test[2] < 5
        assert e.value < e.high or e.value == pytest.approx(most) or may_be_at_worst, name
