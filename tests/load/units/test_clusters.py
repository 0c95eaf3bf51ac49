"""Finding which rows belong together, and judging one answer for each cluster."""

import msgspec
import numpy as np
import pandas as pd
import pytest
from pytest import approx

import reportgen
from tests.support import figures, of_text, refusal, values, write


def images(seed=0, skill=2.0):
    """Of 60 patients, in no order. A patient's images are easy or hard together."""
    random = np.random.default_rng(seed)
    patient = random.permutation(np.repeat(np.arange(60), random.integers(1, 10, 60)))
    truth = patient % 2
    margin = skill * (truth - 0.5) + random.normal(size=60)[patient] + 0.5 * random.normal(size=len(patient))
    names = {"image_id": [f"i{row}" for row in range(len(patient))], "patient_id": [f"MRN{own}" for own in patient]}
    return pd.DataFrame(
        names | {"y_true": truth, "score": 1 / (1 + np.exp(-margin)), "site": np.where(patient < 30, "a", "b")}
    )


def result_of(data, **settings):
    return reportgen.evaluate(data, **settings).result


def saved(frame, name):
    return write(frame.to_csv(index=False), name)


def width(estimate):
    return estimate.high - estimate.low


def test_a_column_named_like_a_unit_is_the_cluster_unless_turned_off():
    frame = images()
    inferred, told, off = (result_of(frame, cluster=name) for name in (None, "patient_id", "none"))
    assert (inferred.clusters.count, inferred.clusters.noun, off.clusters) == (60, "patient", None)
    assert figures(inferred) == figures(told)
    assert figures(off) == figures(result_of(frame.drop(columns="patient_id")))
    assert values(inferred.metrics) == approx(values(off.metrics))
    assert width(inferred.metrics["accuracy"]) > 1.3 * width(off.metrics["accuracy"])


@pytest.mark.parametrize("name", ["PatientID", "speaker", "doc_id", "id_user", "subject_id"])
def test_names_of_units(name):
    assert result_of(images().rename(columns={"patient_id": name})).clusters.column == name


@pytest.mark.parametrize("name", ["subject", "document_type", "patient_age", "model_id"])
def test_names_of_other_things(name):
    assert result_of(images().rename(columns={"patient_id": name})).clusters is None


@pytest.mark.parametrize(
    "users", [lambda size: range(size), lambda size: ["me"] * size, lambda size: ["me", *[None] * (size - 1)]]
)
def test_a_column_that_never_repeats_or_never_varies_changes_nothing(users):
    frame = images()[["y_true", "score"]]
    result = result_of(frame.assign(user_id=users(len(frame))))
    assert (result.clusters, figures(result)) == (None, figures(result_of(frame)))


@pytest.mark.parametrize("blank", ["", " ", "NA"])
def test_each_row_without_a_patient_stands_alone(blank):
    frame = images()
    is_known = frame.site == "a"
    result = result_of(saved(frame.assign(patient_id=frame.patient_id.where(is_known, blank)), "in.csv"))
    assert (result.cases, result.clusters.count) == (len(frame), 30 + (~is_known).sum())


@pytest.mark.parametrize("settings", [{}, {"cluster": "patient_id"}, {"combine": "max"}])
def test_the_names_of_clusters_are_never_kept(settings):
    frame = images()
    old = saved(images(skill=1), "old.csv")
    result = result_of(frame, slice="site", examples=5, baseline=old, gate="recall.low>=0.5", **settings)
    assert result.examples and b"MRN" not in msgspec.json.encode(result)


def test_examples_are_not_told_apart_by_the_cluster():
    pairs = images().drop(columns="image_id").groupby("patient_id").head(2)
    examples = of_text(pairs.to_csv(index=False), examples=3).examples
    assert [(bool(example.row), example.shown) for example in examples] == [(True, {})] * 3


@pytest.mark.parametrize("cluster", [None, "patient_id"])
@pytest.mark.parametrize("key", ["image_id", "patient_id"])
def test_the_cluster_may_be_in_the_truth_file_or_be_its_key(key, cluster):
    frame = images()
    truths = saved(frame[list({key: 0, "patient_id": 0, "y_true": 0})].drop_duplicates(), "t.csv")
    result = result_of(frame[[key, "score"]], truth_file=truths, cluster=cluster)
    assert (figures(result), result.reading.duplicate_ids) == (figures(result_of(frame)), 0)


@pytest.mark.parametrize("combine", [None, "mean"])
@pytest.mark.parametrize("cluster", [None, "patient_id"])
def test_a_baseline_is_compared_alike_wherever_it_is(cluster, combine):
    new, old = images(), images(skill=1)
    settings = {"cluster": cluster, "combine": combine}
    in_column = result_of(new.assign(before=old.score), baseline_score="before", **settings).comparison.metrics[
        "accuracy"
    ]
    assert in_column.old == approx(result_of(old, **settings).metrics["accuracy"].value)
    for file in (old[::-1], old[["image_id", "score"]]):
        assert result_of(new, baseline=saved(file, "old.csv"), **settings).comparison.metrics["accuracy"] == in_column


def test_gates_and_slices_respect_the_clusters():
    lows = [result_of(images(), cluster=name).metrics["recall"].low for name in (None, "none")]
    gate = f"recall.low>={np.mean(lows):.3f}"
    clustered, rows = (result_of(images(), cluster=name, gate=gate, slice="site") for name in (None, "none"))
    assert (clustered.gates[0].met, rows.gates[0].met) == (False, True)
    assert width(clustered.slices["site"]["a"].metrics["accuracy"]) > width(
        rows.slices["site"]["a"].metrics["accuracy"]
    )


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("how", ["max", "mean"])
def test_combined_scores_are_those_of_a_table_of_patients(how, seed):
    frame = images(seed)
    patients = frame.groupby("patient_id").agg({"y_true": "max", "score": how, "site": "first"})
    settings = {"threshold": 0.6, "slice": "site"}
    ours, theirs = result_of(frame, combine=how, **settings), result_of(patients.reset_index(drop=True), **settings)
    assert (figures(ours), ours.clusters.rows) == (figures(theirs), len(frame))
    assert values(ours.slices["site"]["a"].metrics) == approx(values(theirs.slices["site"]["a"].metrics))


def votes(*patients):
    rows = [(place, truth, answer) for place, (truth, answers) in enumerate(patients) for answer in answers]
    return pd.DataFrame(rows, columns=["patient_id", "y_true", "y_pred"])


def test_a_vote_goes_to_the_commonest_answer_and_a_tie_to_the_positive_one():
    frame = votes(("a", "aab"), ("a", "abb"), ("b", "ab"), ("b", [None, None, "b"]), ("b", [None]))
    cells = result_of(frame, combine="vote", positive="a").matrix.cells
    assert set(cells) == {("a", "a", 1), ("a", "b", 1), ("b", "a", 1), ("b", "b", 1), ("b", None, 1)}


def test_the_highest_grade_stands_for_its_cluster():
    frame = pd.DataFrame({"patient_id": [*"aabbcc"], "y_true": [0, 2, 10, 2, 0, 0], "y_pred": [2, 0, 2, 0, 0, 10]})
    assert set(result_of(frame, combine="max", ordered=True).matrix.cells) == {
        ("2", "2", 1),
        ("10", "2", 1),
        ("0", "10", 1),
    }


@pytest.mark.parametrize(
    ("text", "how", "named"),
    [
        ("y_true,y_pred\n0,0\n1,1\n", "max", "--cluster"),
        ("patient,y_true,y_pred\np,0,0\np,1,1\nq,1,1\n", "vote", "one truth for each"),
        ("patient,y_true,y_pred\np,0,0\np,0,1\nq,1,1\n", "mean", "needs a score"),
        ("patient,y_true,y_pred\np,a,a\np,a,b\nq,c,c\n", "max", "--ordered"),
    ],
)
def test_what_cannot_be_combined(text, how, named):
    assert named in refusal(text, combine=how)


def test_answers_made_from_mean_scores_are_not_said_to_be_kept():
    result = result_of(images().assign(y_pred=lambda frame: 1 * (frame.score > 0.5)), combine="mean", threshold=0.7)
    notes = {note.id for note in result.reading.notes}
    assert "predictions_derived" in notes and "predictions_kept" not in notes


@pytest.mark.parametrize(
    ("stored", "now"), [({"cluster": "none"}, {"combine": "max"}), ({}, {"combine": "max"}), ({"combine": "max"}, {})]
)
def test_patients_are_not_compared_with_stored_images(stored, now):
    reportgen.evaluate(images(), **stored).save("old.json")
    with pytest.raises(reportgen.InputError, match="only one of the two was made with"):
        reportgen.evaluate(images(), baseline="old.json", **now)
    assert result_of(images(1), baseline="old.json", **stored).comparison


def perfect(patients):
    rows = [f"p{patient},{patient % 2},{patient % 2}\n" * 10 for patient in range(patients)]
    return "patient_id,label,pred\n" + "".join(rows)


def test_a_model_may_be_right_about_every_image_of_a_few_patients():
    assert result_of(write(perfect(29))).metrics["accuracy"].value == 1
    assert "model's own answer" in refusal(perfect(30))


@pytest.mark.parametrize("name", ["old.csv", "old.json"])
def test_an_unpaired_baseline_without_clusters_is_taken_to_be_as_clustered(name):
    def scans(first, missed):
        patient = np.repeat(np.arange(first, first + 60), 20)
        truth = patient % 2
        said = np.where(patient < first + 2 * missed, 0, truth)
        return pd.DataFrame(
            {"id": first * 20 + np.arange(1200), "patient_id": patient, "y_true": truth, "y_pred": said, "site": "a"}
        )

    with_clusters = result_of(scans(0, 5), baseline=saved(scans(100, 6), "known.csv"), slice="site").comparison
    reportgen.evaluate(saved(scans(100, 6).drop(columns="patient_id"), "old.csv"), slice="site").save("old.json")
    without = result_of(scans(0, 5), baseline=name, slice="site").comparison
    assert not without.paired
    for changes in (lambda one: one.metrics, lambda one: one.slices["site"]["a"]):
        assert width(changes(without)["recall"]) == approx(width(changes(with_clusters)["recall"]), rel=0.1)


def test_the_trend_keeps_patients_apart_from_their_images():
    def trend(version, **settings):
        report = reportgen.evaluate(images(version), model="m", model_version=version, history="past", **settings)
        report.save()
        return [release.version for release in report.result.trend]

    assert [trend(1), trend(2, combine="mean"), trend(3)] == [[], [], ["1", "3"]]
