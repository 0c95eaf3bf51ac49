import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.datasets import make_multilabel_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score

import reportgen
from tests.support import counts, values, words

random = np.random.default_rng(0)
X = pd.DataFrame(
    {"religious": random.choice([1.0, 2.0, 3.0], 400), "region": random.choice(["north", "south"], 400)},
    index=random.permutation(400) + 1000,
)
Y = pd.Series(random.integers(2, size=400), X.index, name="affair")
SCORE, OLD_SCORE = (np.clip(0.3 * Y.to_numpy() + random.random(400) * noise, 0, 1) for noise in (0.7, 1.0))
NEW, OLD = (SCORE > 0.5).astype(int), (OLD_SCORE > 0.5).astype(int)
TABLE = X.assign(y_true=Y, y_pred=NEW, y_score=SCORE, old=OLD, old_score=OLD_SCORE).reset_index(drop=True)


def beside(**keywords):
    return reportgen.evaluate(y_true=Y, y_pred=NEW, y_score=SCORE, **keywords).result


@pytest.mark.parametrize(
    ("given", "names"),
    [
        (X["religious"], {"religious": "religious"}),
        (X[["religious", "region"]], {"religious": "religious", "region": "region"}),
        (X["region"].to_numpy(), {"slice": "region"}),
        (X["region"].tolist(), {"slice": "region"}),
        (pd.Categorical(X["region"]), {"slice": "region"}),
        ({"faith": X["religious"], "area": X["region"].tolist()}, {"faith": "religious", "area": "region"}),
        ([X["religious"], X["region"]], {"religious": "religious", "region": "region"}),
        (X.to_numpy(), {"slice": "religious", "slice.1": "region"}),
        (pl.Series("area", X["region"].tolist()), {"area": "region"}),
        (pl.from_pandas(X), {"religious": "religious", "region": "region"}),
        (X["region"].rename("label"), {"label": "region"}),
        (X["region"].rename("y_pred"), {"y_pred (slice)": "region"}),
    ],
    ids=lambda given: type(given).__name__,
)
def test_slices_beside_arrays_are_those_of_a_table(given, names):
    expected = reportgen.evaluate(TABLE.drop(columns=["old", "old_score"]), slice=list(X)).slices
    assert beside(slice=given).slices == {name: expected[column] for name, column in names.items()}


def test_a_frame_takes_values_too_and_is_left_as_it_was():
    frame = TABLE.copy()
    report = reportgen.evaluate(frame, slice=frame["religious"] > 2, cluster=np.arange(400) // 4)
    assert report.slices["religious (slice)"]["true"].cases == (X.religious > 2).sum()
    assert report.result.clusters.count == 100 and frame.equals(TABLE)
    assert list(reportgen.evaluate(frame, slice=frame["region"]).slices) == ["region"]
    assert list(reportgen.evaluate(frame, slice=X.columns).slices) == ["religious", "region"]


@pytest.mark.parametrize("old_score", [OLD_SCORE, np.column_stack([1 - OLD_SCORE, OLD_SCORE])], ids=["1-D", "2-D"])
def test_the_last_models_arrays_are_paired(old_score):
    expected = reportgen.evaluate(TABLE, baseline_prediction="old", baseline_score="old_score").comparison
    result = beside(baseline_prediction=OLD, baseline_score=old_score)
    assert result.comparison.paired and values(result.comparison.metrics) == pytest.approx(values(expected.metrics))


def test_clusters_dates_ids_and_shown_cells_come_as_arrays():
    days = pd.date_range("2026-01-01", periods=400, freq="12h")
    report = reportgen.evaluate(y_true=Y, y_pred=NEW, cluster=np.arange(400) // 4, time=days, id=X.index, show=X)
    assert report.result.clusters.count == 100 and len(report.result.periods) == 7
    shown = report.result.examples[0].shown
    assert X.loc[int(shown["id"]), "region"] == shown["region"]


def test_a_report_is_a_baseline_as_its_file_is():
    old = reportgen.evaluate(y_true=Y, y_pred=OLD, model_version=1)
    old.save("old.json")
    assert (
        beside(baseline=old, gate="f1.change>=0").comparison
        == beside(baseline="old.json", gate="f1.change>=0").comparison
    )
    assert "(a Report)" not in words(reportgen.evaluate(y_true=Y, y_pred=NEW, baseline=old))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"slice": X["region"][:10]}, "y_true has 400, y_pred has 400, y_score has 400, region has 10"),
        ({"slice": X["region"].sort_index()}, "same index in another order"),
        ({"cluster": X}, "cluster= takes one column, and is given 2"),
        ({"baseline": OLD}, "as baseline_prediction= or baseline_score="),
        ({"names": ["only one"]}, "1 names for 2 classes"),
    ],
)
def test_what_cannot_be_meant_is_refused(keywords, message):
    with pytest.raises(reportgen.InputError, match=message):
        beside(**keywords)


@pytest.mark.parametrize(
    ("labels", "more", "expected"),
    [
        ([2, 0], {}, {"0": "a", "2": "c"}),
        ([10, 9, 100], {}, {"9": "a", "10": "b", "100": "c"}),
        (["z", "x", "y"], {}, {"x": "a", "y": "b", "z": "c"}),
        (["z", "x", "y"], {"classes": ["z", "y", "x"]}, {"z": "a", "y": "b", "x": "c"}),
    ],
)
def test_a_list_of_names_follows_the_sorted_labels(labels, more, expected):
    report = reportgen.evaluate(y_true=labels, y_pred=labels, names=np.array(list("abc")), **more)
    assert report.result.about.names == expected


def test_scikit_learns_multi_label_probabilities():
    features, truth = make_multilabel_classification(300, n_classes=4, random_state=0)
    model, old = (RandomForestClassifier(size, random_state=0).fit(features[:200], truth[:200]) for size in (10, 2))
    tables, said, old_said = (
        model.predict_proba(features[200:]),
        model.predict(features[200:]),
        old.predict(features[200:]),
    )
    report = reportgen.evaluate(y_true=truth[200:], y_pred=said, y_score=tables, baseline_prediction=old_said)
    assert report.metrics["roc_auc"].value == pytest.approx(roc_auc_score(truth[200:], np.array(tables)[:, :, 1].T))
    assert report.comparison.metrics["hamming_loss"].old == pytest.approx((old_said != truth[200:]).mean())


def test_several_models_share_their_slices():
    report = reportgen.compare(y_true=Y, y_pred={"new": NEW, "old": OLD}, slice=X["region"])
    assert set(report.slices["region"]) == {"north", "south"}


def test_tables_come_as_frames():
    report = reportgen.evaluate(counts(40, 10, 5, 45))
    assert report.to_frame().set_index("metric").loc["recall", "value"] == 0.8
    assert report.to_frame("matrix").size and report.to_frame("slices").empty
    with pytest.raises(reportgen.InputError, match="Choose from 'metrics'"):
        report.to_frame("metric")


def test_flat_metrics_are_plain_numbers_under_plain_names():
    flat = reportgen.evaluate(y_true=Y, y_pred=0 * NEW, baseline_prediction=OLD, gate="recall>=0.5").flat_metrics()
    assert (flat["cases"], flat["recall"], flat["gates_met"]) == (400, 0, 0) and "precision" not in flat
    assert flat["recall_change"] == pytest.approx(-OLD[Y == 1].mean()) and flat["recall_high"] > 0
    assert all(name.isidentifier() and type(value) is float and np.isfinite(value) for name, value in flat.items())
