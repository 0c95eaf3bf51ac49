"""Files, columns side by side and stacked rows all give the same ranking."""

import shlex

import duckdb
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit, softmax
from sklearn import metrics as sk

import reportgen
from tests.support import refusal, write

NAMES = ("good", "fair", "poor")


@pytest.fixture
def wide():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=600)
    frame = pd.DataFrame(
        {"id": [f"c{row}" for row in range(600)], "site": random.choice(["n", "s"], 600), "y_true": truth}
    )
    hardness = random.normal(size=600)
    for name, skill in zip(NAMES, (3, 2.97, 1), strict=True):
        frame[f"{name}_prob"] = expit(skill * (truth - 0.5) + hardness + 0.1 * random.normal(size=600)).round(4)
        frame[f"{name}_pred"] = (frame[f"{name}_prob"] >= 0.5) * 1
    return frame


def own(wide, name):
    return wide[["id", "site", "y_true"]].assign(y_pred=wide[f"{name}_pred"], score=wide[f"{name}_prob"])


def saved(frame, name):
    return write(frame.to_csv(index=False), name)


def shuffled(frame, seed):
    return frame.sample(frac=1, random_state=seed, ignore_index=True)


def stack(wide):
    return pd.concat([own(wide, name).assign(model=name) for name in NAMES], ignore_index=True)


def with_a_truth_file(wide):
    paths = [saved(shuffled(own(wide, name), len(name))[["id", "y_pred", "score"]], f"{name}.csv") for name in NAMES]
    return reportgen.compare(paths, truth_file=saved(wide[["id", "site", "y_true"]], "truth.csv"), slice="site")


def with_answers_alone_first(wide):
    tables = {name: own(wide, name)[["id", "y_pred", "score"]] for name in NAMES} | {"poor": own(wide, "poor")}
    return reportgen.compare(tables, slice="site")


FORMS = {
    "columns": lambda wide: reportgen.compare(saved(wide, "in.csv"), slice="site"),
    "columns and a truth file": lambda wide: reportgen.compare(
        saved(wide.drop(columns=["y_true", "site"]), "in.csv"),
        truth_file=saved(shuffled(wide[["id", "site", "y_true"]], 1), "truth.csv"),
        slice="site",
    ),
    "files in other orders": lambda wide: reportgen.compare(
        [saved(shuffled(own(wide, name), seed), f"{name}.csv") for seed, name in enumerate(NAMES[::-1])], slice="site"
    ),
    "files without ids": lambda wide: reportgen.compare(
        [saved(own(wide, name).drop(columns="id"), f"{name}.csv") for name in NAMES], slice="site"
    ),
    "a key of two columns": lambda wide: reportgen.compare(shuffled(stack(wide), 2), id=["site", "id"], slice="site"),
    "a truth file": with_a_truth_file,
    "answers alone": with_answers_alone_first,
    "stacked": lambda wide: reportgen.compare(
        shuffled(stack(wide), 3).rename(columns={"model": "who"}), by="who", slice="site"
    ),
    "stacked, by its name": lambda wide: reportgen.compare(saved(stack(wide), "in.csv"), slice="site"),
    "an engine": lambda wide: reportgen.compare(duckdb.from_df(wide), slice="site"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_each_model_its_own_figures(wide, form):
    report = FORMS[form](wide)
    models = {name.removesuffix("_pred"): model for name, model in report.models.items()}
    assert [(name, model.rank, model.tied_with_best) for name, model in models.items()] == [
        ("good", 1, True),
        ("fair", 2, True),
        ("poor", 3, False),
    ]
    north = wide[wide.site == "n"]
    for name, model in models.items():
        assert model.metrics["roc_auc"].value == approx(sk.roc_auc_score(wide.y_true, wide[f"{name}_prob"]))
        assert model.slices["site"]["n"].metrics["f1"].value == approx(sk.f1_score(north.y_true, north[f"{name}_pred"]))
    is_wrong = wide.filter(like="_pred").ne(wide.y_true, axis=0)
    assert (report.result.contest.all_wrong, report.result.contest.all_right) == (
        sum(is_wrong.all(axis=1)),
        sum(~is_wrong.any(axis=1)),
    )


def test_arrays_by_name(wide):
    report = reportgen.compare(y_true=wide.y_true, y_pred={"reader": wide.poor_pred}, y_score={"net": wide.good_prob})
    assert list(report.models) == ["net", "reader"] and list(report.result.contest.curves["1"]) == ["net"]


def test_numbers_that_name_models_are_not_taken_for_classes(wide):
    frame = wide[["y_true"]].assign(score_0=wide.good_prob, score_1=wide.poor_prob, score_2=wide.fair_prob)
    report = reportgen.compare(frame)
    assert list(report.models) == ["score_0", "score_2", "score_1"] and report.result.primary == "roc_auc"
    frame = frame.drop(columns="score_2")
    assert reportgen.compare(frame, score=["score_0", "score_1"]).metrics == report.metrics
    frame = frame.assign(pred_0=wide.good_pred, pred_1=wide.poor_pred)
    best = reportgen.compare(frame).models["pred_0"]
    assert best.metrics["roc_auc"].value == approx(sk.roc_auc_score(wide.y_true, wide.good_prob))


@pytest.mark.parametrize("pattern", ["{model}_prob_{label}", "prob_{label}_{model}"])
def test_each_model_has_a_score_for_each_class(pattern):
    random = np.random.default_rng(1)
    labels, truth = ["cat", "dog", "owl"], random.integers(3, size=300)
    scores = {
        name: softmax(skill * np.eye(3)[truth] + random.normal(size=(300, 3)), axis=1)
        for name, skill in (("m1", 1), ("m2", 2))
    }
    columns = {
        pattern.format(model=name, label=label): own[:, place]
        for name, own in scores.items()
        for place, label in enumerate(labels)
    }
    report = reportgen.compare(pd.DataFrame(columns).assign(truth=np.array(labels)[truth]))
    assert {name: model.metrics["log_loss"].value for name, model in report.models.items()} == approx(
        {name: sk.log_loss(truth, own) for name, own in scores.items()}
    )


def test_named_columns_choose_the_models_and_a_feature_is_none(wide):
    assert list(reportgen.compare(wide.assign(credit_score=range(600))).models) == [f"{name}_pred" for name in NAMES]
    plain = wide.rename(columns={"good_pred": "good", "poor_pred": "poor"})
    report = reportgen.compare(plain, prediction=["poor", "good"])
    assert list(report.models) == ["good", "poor"] and report.models["poor"].scores


def test_columns_that_hold_the_truths_words_are_models_and_numbers_get_a_hint(wide):
    frame = wide[["id", "site"]].assign(gold=wide.y_true, model_a=wide.good_pred, model_b=wide.poor_pred)
    with pytest.raises(reportgen.InputError, match=r"add prediction=\['model_a', 'model_b'\]"):
        reportgen.compare(frame)
    assert list(reportgen.compare(frame.replace({0: "ham", 1: "spam"})).models) == ["model_a", "model_b"]


def test_label_is_the_answer_only_in_a_file_that_has_no_other(wide):
    tables = {
        "a": wide[["id"]].assign(label=wide.y_true, pred=wide.good_pred),
        "b": wide[["id"]].assign(label=wide.poor_pred),
    }
    models = reportgen.compare(tables, prediction="label").models
    assert models["a"].metrics["accuracy"].value == approx(np.mean(wide.good_pred == wide.y_true))
    assert models["b"].metrics["accuracy"].value == approx(np.mean(wide.poor_pred == wide.y_true))


def test_a_case_without_labels_in_any_column_is_a_case():
    path = write("labels,a_pred,b_pred\n" + "x|y,x,y\n,,\ny,y,\n" * 20)
    assert reportgen.compare(path, label_separator="|").result.cases == 60
    assert reportgen.evaluate(path, label_separator="|", prediction="a_pred").result.cases == 60


def test_a_blank_in_one_model_does_not_shift_the_rows():
    rows = "1,1,1\n,,1\n0,0,1\n,0,\n1,0,0\n" * 20
    contest = reportgen.compare(write(f"y_true,pred_a,pred_b\n{rows}")).result.contest
    assert (contest.all_wrong, contest.all_right) == (20, 20)


def test_files_of_one_name_are_told_apart_by_their_folders(wide):
    paths = [saved(own(wide, name), f"runs/{name}/test.csv") for name in NAMES]
    assert list(reportgen.compare(paths).models) == [f"{name}/test.csv" for name in NAMES]


def test_each_model_is_renamed_only_if_it_needs_to_be(wide):
    tables = {"good": own(wide, "good"), "fair": own(wide, "fair").assign(y_pred=wide.fair_pred + 1)}
    report = reportgen.compare(tables, rename_prediction={"1": "0", "2": "1"})
    assert [model.metrics["accuracy"].value for model in report.models.values()] == approx(
        [np.mean(wide[f"{name}_pred"] == wide.y_true) for name in NAMES[:2]]
    )


def test_matrices_of_one_test_are_compared_unpaired():
    first, second = (
        write(f"Actual,a,b\na,{right},{200 - right}\nb,{200 - right},{right}\n", f"{right}.csv") for right in (190, 150)
    )
    report = reportgen.compare([first, second])
    assert not report.result.contest.paired and not report.models["150"].tied_with_best
    with pytest.raises(reportgen.InputError, match="classes differ in size"):
        reportgen.compare([first, write("Actual,a,b\na,5,1\nb,1,5\n")])


@pytest.mark.parametrize(
    ("data", "settings", "cause"),
    [
        (lambda wide: own(wide, "good"), {}, "one model at most"),
        (
            lambda wide: {"a": own(wide, "good"), "b": own(wide, "fair").assign(y_true=wide.good_pred)},
            {},
            "another truth",
        ),
        (lambda wide: stack(wide).query("model == 'good'"), {}, "in every row"),
        (lambda wide: stack(wide).replace({"model": {"fair": ""}}), {}, "row 601: 'model' is blank"),
        (lambda wide: wide, {"by": "id"}, "limit is 50"),
        (lambda wide: wide, {"mistakes": "m.csv"}, "for a report on one model"),
        (lambda wide: wide.drop(columns="poor_prob"), {"primary": "auc"}, "For the model 'poor_pred'"),
        (lambda wide: {"a": own(wide, "good"), "b": own(wide, "fair")}, {"score": "scor"}, "Did you mean 'score'"),
        (lambda wide: {"a": own(wide, "good"), "b": own(wide, "fair")[:400]}, {}, "'b' has the fewest"),
        (lambda wide: {"a": own(wide, "good")[:400], "b": own(wide, "fair")[200:]}, {}, "of their cases are in both"),
        (
            lambda wide: {name: shuffled(own(wide, name), ord(name[0])).drop(columns="id") for name in NAMES},
            {},
            "truths differ",
        ),
        (lambda wide: [saved(wide, "in.csv")] * 2, {}, "given twice"),
        (lambda wide: [wide, wide], {}, "Frames have no names"),
    ],
)
def test_what_cannot_be_ranked_is_refused_with_its_cause(wide, data, settings, cause):
    with pytest.raises(reportgen.InputError, match=cause):
        reportgen.compare(data(wide), **settings)


def test_a_report_on_several_models_points_to_compare(wide):
    assert "run reportgen compare" in refusal(wide.to_csv(index=False))
    assert "Run reportgen compare" in refusal(wide.to_csv(index=False), prediction=["good_pred", "fair_pred"])
    hint = refusal(stack(wide).to_csv(index=False)).partition("reportgen compare with ")[2].partition(".")[0]
    assert shlex.split(hint) == ["--by", "model"]
