"""Frames that stay in their engine. `make test-cluster` runs the Dask and Spark cases."""

import json
from pathlib import Path

import duckdb
import msgspec
import numpy as np
import pandas as pd
import polars as pl
import pytest

import reportgen
from reportgen.load import limits
from tests.support import raised, values


@pytest.fixture(
    scope="module",
    params=["polars", "duckdb", *(pytest.param(name, marks=pytest.mark.cluster) for name in ("dask", "spark"))],
)
def in_engine(request):
    if request.param == "dask":
        import dask.dataframe
        from distributed import Client

        with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
            yield lambda frame: dask.dataframe.from_pandas(frame, npartitions=4)
    elif request.param == "spark":
        from pyspark.sql import SparkSession

        local = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1", "spark.ui.enabled": "false"}
        with SparkSession.builder.master("local[2]").config(map=local).getOrCreate() as session:
            yield session.createDataFrame
    else:
        yield duckdb.from_df if request.param == "duckdb" else lambda frame: pl.from_pandas(frame).lazy()


pytestmark = pytest.mark.expects_log


@pytest.fixture
def frame():
    random, size = np.random.default_rng(0), 5000
    truth = random.integers(2, size=size)
    score = random.beta(2 + 2 * truth, 4 - 2 * truth)
    columns = {"y_true": truth, "y_pred": np.where(random.random(size) < 0.01, np.nan, score > 0.5), "prob_1": score}
    return pd.DataFrame(
        columns | {"old": score > 0.6, "w": random.integers(4, size=size), "g": random.choice(["a", "b"], size)}
    )


def test_tallies_give_the_figures_that_rows_do(in_engine, frame):
    settings = {"weight": "w", "slice": "g", "baseline_prediction": "old"}
    theirs, ours = (reportgen.evaluate(data, **settings).result for data in (in_engine(frame), frame))
    assert (theirs.cases, theirs.matrix, theirs.reading.left_out) == (ours.cases, ours.matrix, ours.reading.left_out)
    assert values(theirs.metrics) == pytest.approx(values(ours.metrics))
    assert theirs.metrics["roc_auc"].low == pytest.approx(ours.metrics["roc_auc"].low)
    assert (theirs.slices["g"]["a"].cases, theirs.comparison.fixed) == (
        ours.slices["g"]["a"].cases,
        ours.comparison.fixed,
    )


def test_too_many_scores_are_refused_and_rounding_is_disclosed(in_engine, frame, monkeypatch):
    monkeypatch.setattr(limits, "ENGINE_ROWS", 1000)
    with pytest.raises(reportgen.InputError, match="round_scores"):
        reportgen.evaluate(in_engine(frame))
    report = reportgen.evaluate(in_engine(frame), round_scores=2)
    assert "assumed" in raised(report) and "rounded to 2 decimals" in report.documents.md().decode()


@pytest.mark.parametrize(
    ("settings", "message"), [({"show": "g"}, "single rows"), ({"count": "prob_1"}, "whole numbers")]
)
def test_what_tallies_cannot_give_is_refused(in_engine, frame, settings, message):
    with pytest.raises(reportgen.InputError, match=message):
        reportgen.evaluate(in_engine(frame), **settings)


def test_repeated_ids_meet_no_gate_in_an_engine_either(in_engine):
    frame = pd.DataFrame({"id": [*range(60), 1, 1], "y_true": [0, 1] * 31, "y_pred": [0, 1] * 31})
    (gate,) = reportgen.evaluate(in_engine(frame), gate="recall>=0.8").gates
    assert (gate.why, gate.affected) == ("repeated_ids", 2)


def test_dots_in_names(in_engine, frame):
    names = {"y_true": "y.true", "y_pred": ".pred_class", "prob_1": ".pred_1", "w": "case.weight", "g": "a.b"}
    dotted = frame.rename(columns=names).assign(**{"case.id": range(len(frame))})
    theirs, ours = (reportgen.evaluate(data, weight="case.weight", slice="a.b") for data in (in_engine(dotted), dotted))
    assert values(theirs.metrics) == pytest.approx(values(ours.metrics))


@pytest.mark.parametrize("lazy", [lambda frame: frame.lazy(), lambda frame: duckdb.from_arrow(frame.to_arrow())])
def test_vectors_of_scores(lazy):
    frame = pl.DataFrame({"label": [0, 1, 1, 1], "probability": [[0.8, 0.2], [0.3, 0.7], [0.3, 0.7], [0.6, 0.4]]})
    assert values(reportgen.evaluate(lazy(frame)).metrics) == pytest.approx(values(reportgen.evaluate(frame).metrics))


@pytest.mark.parametrize("in_engine", [pytest.param("spark", marks=pytest.mark.cluster)], indirect=True)
def test_the_output_of_spark_ml(in_engine):
    from pyspark.ml.classification import NaiveBayes
    from pyspark.ml.linalg import Vectors

    rows = [(float(row % 3), Vectors.sparse(5000, {row % 3 if row > 5 else 0: 1.0})) for row in range(30)]
    cases = in_engine(rows, ["label", "features"])
    output = NaiveBayes().fit(cases).transform(cases)
    output.write.parquet(str(Path("out").absolute()))
    in_spark, saved = (values(reportgen.evaluate(data).metrics) for data in (output, "out"))
    assert in_spark == pytest.approx(saved)
    assert in_spark["accuracy"] == 26 / 30 and "log_loss" in in_spark


@pytest.fixture
def of_patients(frame):
    patient = np.arange(1500) // 10
    # With few distinct scores, a patient's rows are tallied together.
    frame = frame.sort_values("y_true").iloc[np.r_[:750, -750:0]].round({"prob_1": 1})
    return frame.assign(patient_id=[f"p{own}" for own in patient]).reset_index(drop=True)


def judged(data, **settings):
    result = reportgen.evaluate(data, **settings).result
    parts = [result.clusters, result.matrix, result.metrics, result.slices, result.comparison, result.weak_groups]
    return json.loads(msgspec.json.encode(parts), parse_float=lambda text: round(float(text), 8))


@pytest.mark.parametrize(
    "settings",
    [
        {"slice": "g", "baseline_prediction": "old"},
        {"cluster": "patient_id", "weight": "w"},
        {"combine": "mean", "weight": "w"},
        {"combine": "vote", "baseline_prediction": "old"},
    ],
)
def test_clusters_give_the_result_that_rows_do(in_engine, of_patients, settings):
    ours = judged(of_patients, **settings)
    assert ours[0]["count"] == 150 and judged(in_engine(of_patients), **settings) == ours


def test_rows_without_a_cluster_are_not_taken_for_one(in_engine, of_patients):
    some_blank = of_patients.assign(patient_id=of_patients.patient_id.where(of_patients.g == "a", ""))
    with pytest.raises(reportgen.InputError) as error:
        reportgen.evaluate(in_engine(some_blank))
    assert "is blank in" in error.value.with_flags and "--cluster none" in error.value.with_flags
    assert judged(in_engine(some_blank), cluster="none") == judged(some_blank, cluster="none")


def test_too_many_clusters_are_refused_unless_they_never_repeat(in_engine, of_patients, monkeypatch):
    monkeypatch.setattr(limits, "ENGINE_ROWS", 100)
    with pytest.raises(reportgen.InputError) as error:
        reportgen.evaluate(in_engine(of_patients))
    assert "same 'patient_id' belong together" in error.value.with_flags and "--cluster none" in error.value.with_flags
    each_once = of_patients.assign(patient_id=range(len(of_patients)))
    assert judged(in_engine(each_once)) == judged(each_once)


def test_tallied_tags_are_not_passed_off_as_entities(in_engine):
    tags = {"gold": ["B-PER", "I-PER", "O"] * 20, "pred": ["B-PER", "O", "O"] * 20}
    tokens = in_engine(pd.DataFrame(tags | {"sentence_id": np.arange(60) // 3}))
    report = reportgen.evaluate(tokens)
    assert "entity_f1" not in report.metrics and "assumed" in raised(report)
    assert "tokens_only" in [note.id for note in report.result.reading.notes]
    with pytest.raises(reportgen.InputError, match="lists of tags"):
        reportgen.evaluate(in_engine(pd.DataFrame({name: [" ".join(own)] * 4 for name, own in tags.items()})))


def test_repeated_runs_on_one_item_are_a_cluster(in_engine, frame):
    items = frame.head(100)[["y_true"]].rename_axis("question_id").reset_index()
    runs = pd.concat(
        [items.assign(run=run, y_pred=items.y_true ^ (items.index % 7 == run)) for run in range(3)], ignore_index=True
    )
    assert judged(in_engine(runs)) == judged(runs)


@pytest.mark.parametrize("as_text", [False, True])
def test_periods_hold_in_an_engine_that_tallies_by_day(in_engine, frame, as_text, monkeypatch):
    moments = pd.Series(pd.date_range("2026-01-01", periods=len(frame), freq="41min"))
    dated = frame[["y_true"]].assign(y_pred=frame.old.astype(int), at=moments.astype(str) if as_text else moments)
    ours = reportgen.evaluate(dated, time="at").result.periods
    monkeypatch.setattr(limits, "ENGINE_ROWS", 1000)
    assert reportgen.evaluate(in_engine(dated), time="at").result.periods == ours and len(ours) == 5
