"""Comparisons, gates, slices, splits, folds and the trend."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fair
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as sk
from statsmodels.stats.contingency_tables import mcnemar

import reportgen
from tests.support import counts, raised, repeated, words, write


@pytest.fixture
def people():
    random, size = np.random.default_rng(0), 3000
    truth = (random.random(size) < 0.3).astype(int)
    frame = pd.DataFrame({"id": np.arange(size), "y_true": truth, "score": random.beta(2 + 3 * truth, 5 - 3 * truth)})
    return frame.assign(
        y_pred=(frame.score >= 0.5).astype(int),
        region=random.choice(["N", "S", "E"], size),
        age=random.integers(18, 90, size),
    )


def against(new, old, **settings):
    old.to_csv("old.csv", index=False)
    return reportgen.evaluate(new, baseline="old.csv", **settings)


@given(st.integers(0, 40), st.integers(0, 40))
def test_accuracy_change_has_the_exact_mcnemar_p(fixed, broken):
    frame = pd.DataFrame(
        {"y_true": [1, 1, 1, 0], "new": [1, 0, 1, 0], "old": [0, 1, 1, 0], "n": [fixed, broken, 30, 30]}
    )
    comparison = reportgen.evaluate(frame, prediction="new", baseline_prediction="old", count="n").comparison
    assert (comparison.paired, comparison.fixed, comparison.broken) == (True, fixed, broken)
    assert comparison.metrics["accuracy"].p == pytest.approx(mcnemar([[60, fixed], [broken, 0]], exact=True).pvalue)


def test_auc_change_has_delongs_p(people):
    frame = people[:400].assign(old=lambda f: (f.score + np.random.default_rng(1).normal(0, 0.1, 400)).round(1))
    truly = frame.y_true.to_numpy() == 1
    new, old = (
        (np.sign(s[truly][:, None] - s[~truly]) + 1) / 2 for s in (frame.score.to_numpy(), frame.old.to_numpy())
    )
    moved = new - old
    error = np.hypot(stats.sem(moved.mean(0)), stats.sem(moved.mean(1)))
    change = reportgen.evaluate(frame, score="score", baseline_score="old").comparison.metrics["roc_auc"]
    assert (change.value, change.p) == pytest.approx((moved.mean(), 2 * stats.norm.sf(abs(moved.mean()) / error)))


def test_lower_accuracy_can_be_better_and_page_one_says_what_was_traded(people):
    new = people.assign(y_pred=(people.score >= 0.2).astype(int))
    report = against(new, people.assign(y_pred=0).rename(columns={"score": "prob_1"}).sample(frac=1, random_state=0))
    _, fp, _, tp = sk.confusion_matrix(new.y_true, new.y_pred).ravel()
    assert report.comparison.outcome == "better" and report.comparison.metrics["accuracy"].outcome == "worse"
    summary = report.documents.md().decode()
    assert f"It finds {tp:,} more cases of class 1 than the last release, but raises {fp:,} more false" in summary
    assert f"flagged no case at all. Each extra find brings about {fp / tp:.1f} extra false alarms" in summary
    assert f"the last would have found {tp:,} against" in words(report)


def test_classes_may_come_and_go():
    truth = list("abc") * 40
    report = against(
        pd.DataFrame({"y_true": truth, "y_pred": truth}), pd.DataFrame({"y_true": truth, "y_pred": list("abz") * 40})
    )
    assert (report.comparison.removed, report.comparison.fixed, report.result.classes) == (["z"], 40, ["a", "b", "c"])
    assert "No longer present: “z”" in words(report)


def test_a_regression_in_one_slice_is_found_under_an_overall_gain(people):
    perfect, blind = people.y_true, people.y_true * (people.id % 3 > 0)
    report = against(
        people.assign(y_pred=blind.where(people.region == "N", perfect)),
        people.assign(y_pred=perfect.where(people.region == "N", blind)),
        slice="region",
    )
    assert (
        report.comparison.outcome == "better"
        and "It is clearly worse than the last release where region is “N”" in words(report)
    )


def test_multi_label_releases_are_compared_gated_and_sliced():
    new = pd.DataFrame(
        {"y_true": [["a", "b"], ["c"], []] * 40, "y_pred": [["b", "a"], ["c"], []] * 40, "g": ["x", "y"] * 60}
    )
    old = new.assign(y_pred=[["a"], ["d", "c"], []] * 40)
    report = against(
        new, old, gate=["recall[*]>=1", "micro_f1@g>=1", "hamming_loss.change<0", "recall[b].change_low>0.5"]
    )
    assert report.verdict == "pass"
    assert report.comparison.fixed == 80 and report.comparison.metrics["micro_f1"].outcome == "better"
    assert "fixed 80" in words(report)


GROUPS = pd.concat([counts(90, 10, 40, 60, g="A"), counts(60, 40, 10, 90, g="B"), counts(0, 2, 2, 0, g="tiny")])


@pytest.mark.parametrize(
    ("rule", "met"),
    [
        ("precision>=0.7", True),
        ("recall >= 80%", False),
        ("recall[0]>=0.7", True),
        ("recall[*]>=0.743", False),
        ("recall[absent]>=0", False),
        ("recall@g>=0.6", True),
        ("recall@g>0.6", False),
        ("recall[0]@G>=0.6", True),
        ("false_positive_rate.gap@g<=0.3", True),
        ("selection_rate.gap@g<=0.1", False),
        ("recall.low>=0.7", False),
        ("roc_auc>=0", False),
    ],
)
def test_gates(rule, met):
    report = reportgen.evaluate(GROUPS, count="count", gate=rule)
    assert ([gate.met for gate in report.gates], report.status) == ([met], 0 if met else 3)
    assert report.gates[0].not_judged == (["tiny"] if "@" in rule else [])
    assert ("not meet its release" in words(report)) != met


def test_gates_fail_closed():
    assert (
        reportgen.evaluate(GROUPS, count="count", gate="recall@g>=0", min_group=1000).gates[0].why == "no_group_judged"
    )
    assert reportgen.evaluate(counts(0, 5, 0, 5), gate="precision>=0").gates[0].why == "never_predicted"
    arrays = {"y_true": [1, 0, 1, 1], "y_pred": [1, 0, 1, None], "gate": "accuracy>=0.7", "min_group": 1}
    verdicts = [reportgen.evaluate(**arrays, max_missing=allowed).verdict for allowed in (0, 0.1, 0.25, 1)]
    assert verdicts == ["fail", "fail", "pass", "pass"]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("recal>=0.5", "Did you mean 'recall'"),
        ("recall=0.5", "no rule"),
        ("recall>=80", "80%"),
        ("f1.change>=0", "baseline"),
        ("recall.gap<=0.1", "groups"),
        ("mcc[a]>0", "single classes"),
    ],
)
def test_a_misspelt_gate_is_refused_before_any_file_is_read(rule, message):
    with pytest.raises(reportgen.InputError, match=message):
        reportgen.evaluate("absent.csv", gate=rule)


@pytest.mark.parametrize("setting", [{"gate": "recall>=0.5"}, {"cost_fn": 3}, {"prevalence": 0.1}])
def test_nothing_decisive_rests_on_a_guessed_positive_class(setting):
    with pytest.raises(reportgen.InputError, match="positive="):
        reportgen.evaluate(y_true=list("aab"), y_pred=list("aab"), **setting)


def test_a_failed_gate_never_shows_equal_figures():
    text = words(reportgen.evaluate(counts(79_999, 20_001, 5, 5), gate="recall>=0.8"))
    assert "is 79.999%. The rule is: at least 80%" in text and "The test leaves doubt" in text


def test_slices_equal_fairlearn(people):
    people["w"] = 1 + people.id % 4
    theirs = {"recall": sk.recall_score, "precision": sk.precision_score, "accuracy": sk.accuracy_score}
    theirs |= {name: getattr(fair, name) for name in ("selection_rate", "false_positive_rate", "false_negative_rate")}
    expected = fair.MetricFrame(
        metrics=theirs,
        y_true=people.y_true,
        y_pred=people.y_pred,
        sensitive_features=people.region,
        sample_params={name: {"sample_weight": people.w} for name in theirs},
    )
    report = reportgen.evaluate(people, slice="region", weight="w", gate="recall.gap@region<=0.5")
    for value, row in expected.by_group.iterrows():
        assert {name: report.slices["region"][value].metrics[name].value for name in theirs} == pytest.approx(dict(row))
    assert report.gates[0].measured == pytest.approx(expected.difference()["recall"])


def test_numbers_are_binned_as_named_and_blanks_are_a_group(people):
    people.loc[:9, "age"] = None
    groups = reportgen.evaluate(people, slice="age").slices["age"]
    assert len(groups) == 6 and (groups["(blank)"].cases, groups["(blank)"].small) == (10, True)
    name = list(groups)[1]
    assert groups[name].cases == people.age.between(*map(float, name.split(" to under ")), inclusive="left").sum()


def test_opposite_mistakes_are_a_weakness_and_another_base_rate_is_not():
    weak = reportgen.evaluate(GROUPS, count="count", slice="g").result.weak_groups
    assert {(one.conditions["g"], one.kind) for one in weak} == {("A", "false_alarm"), ("B", "miss")}
    mixed = pd.concat([counts(70, 30, 100, 1900, g="A"), counts(1400, 600, 5, 95, g="B")])
    assert "weak_slice" not in raised(reportgen.evaluate(mixed, count="count", slice="g"))


def test_a_segment_may_span_several_ranges(people):
    people.loc[(people.region == "N") & (people.age < 47), "y_pred"] = 0
    (segment,) = reportgen.evaluate(people, slice=["region", "age"]).result.segments
    assert segment.conditions["region"] == "N" and segment.conditions["age"] in ("under 46", "under 47", "under 48")


def test_the_headline_is_the_held_out_split_without_being_told():
    frame = pd.concat(
        [counts(990, 10, 0, 1000, part="Train"), counts(150, 100, 50, 200, part="test"), counts(1, 1, 1, 1, part="val")]
    )
    report = reportgen.evaluate(frame, count="count")
    assert report.metrics["accuracy"].value == 0.7 and "overfitting" in raised(report)
    assert report.result.reading.left_out == {"training": 2000, "other_split": 4}
    assert reportgen.evaluate(frame, count="count", held_out="val").result.cases == 4
    assert reportgen.evaluate(frame, count="count", split="none").result.cases == 2504


def test_folds_are_pooled_and_their_spread_is_given():
    result = reportgen.evaluate(
        pd.concat([counts(8, 2, 1, 9, k=1), counts(6, 4, 1, 9, k=2)]), count="count", fold="k"
    ).result
    spread = result.folds.spread["recall"]
    assert (result.metrics["recall"].value, spread.least, spread.most, spread.deviation) == pytest.approx(
        (0.7, 0.6, 0.8, 0.02**0.5)
    )


def test_a_rerun_adds_no_point_to_the_trend_and_keeps_its_place():
    def release(version, day):
        report = reportgen.evaluate(
            counts(day, 5, 5, 50), model="m", model_version=version, date=f"2026-01-{day:02}", history="past"
        )
        report.save("out.json")
        return [one.version for one in report.result.trend]

    assert [release("1", 1), release("2", 2), release("2", 3), release("1", 4)] == [[], ["1", "2"], ["1", "2"], []]
    assert release("3", 5) == ["1", "2", "3"] and len(list(Path("past").iterdir())) == 3


def test_ids_and_cells_appear_only_when_asked_for(people):
    people["id"], people["note"] = "person-" + people.id.astype(str), "private"
    report = reportgen.evaluate(people, id="id")
    assert b"person-" not in report.documents.json() + report.documents.html()
    report = reportgen.evaluate(people, examples=2)
    worst_miss = people[people.y_true == 1].nsmallest(1, "score").id.item()
    assert {"id": worst_miss} in [
        one.shown for one in report.result.examples
    ] and b"private" not in report.documents.json()
    assert "private" in words(reportgen.evaluate(people, show="note"))


@pytest.mark.parametrize(
    "settings",
    [
        {"score": "prob_0", "baseline_score": "old_prob_0"},
        {"score": "prob_*", "baseline_score": "was_*"},
        {"confidence": "sure", "baseline_prediction": "old", "baseline_score": "old_sure"},
    ],
)
def test_a_baselines_scores_are_read_as_this_releases_are(people, settings):
    ours = {"prob_0": 1 - people.score, "prob_1": people.score, "sure": np.maximum(people.score, 1 - people.score)}
    theirs = dict(zip(("was_0", "was_1", "old_sure"), ours.values(), strict=True))
    frame = people.assign(**ours, **theirs, old_prob_0=ours["prob_0"], old=people.y_pred)
    assert reportgen.evaluate(frame, **settings).comparison.metrics["roc_auc"].value == 0


def test_a_baseline_is_never_scored_against_its_own_answers(people):
    old = pd.DataFrame({"id": people.id, "label": people.y_pred, "prob": people.score})
    with pytest.raises(reportgen.InputError, match=r"baseline_prediction=.label"):
        against(people, old)
    assert against(people, old, baseline_prediction="label").comparison.broken == 0


def test_a_baseline_that_answered_few_cases_is_not_paired_on_those_alone(people):
    few = people.assign(old=people.y_pred.where(people.id < 100), was=people.score.where(people.id < 100))
    with pytest.raises(reportgen.InputError, match="'old' is blank for 2,900 of the 3,000"):
        reportgen.evaluate(few, baseline_prediction="old")
    assert not reportgen.evaluate(few, baseline_prediction="old", blank="skip").comparison.paired
    scores = reportgen.evaluate(few.assign(old=people.y_pred), baseline_prediction="old", baseline_score="was")
    assert scores.comparison.metrics["roc_auc"].method == "newcombe"


def test_page_one_counts_the_cases_that_only_the_baseline_has(people):
    assert "leaving out 2,000 of the last" in against(people[:1000], people).documents.md().decode()


@pytest.mark.parametrize("baseline", [{"baseline_prediction": "old"}, {"baseline": "other.csv"}])
@pytest.mark.parametrize("rows", [("1,1,0", "0,0,1"), ("1,0,1", "0,1,0"), ("1,1,0", "0,1,0"), ("1,1,1", "0,0,0")])
def test_a_named_baseline_is_never_called_the_last_release(baseline, rows):
    write(repeated("y_true,y_pred", {"1,1": 70, "1,0": 20, "0,0": 90, "0,1": 10}), "other.csv")
    write(repeated("y_true,y_pred,old,g", {"1,1,1,a": 90, "0,0,0,b": 90, f"{rows[0]},a": 40, f"{rows[1]},b": 30}))
    report = reportgen.evaluate("in.csv", **baseline, baseline_name="Dr <b>A</b> & co", slice="g", gate="f1.change>=0")
    text = words(report) + repr(report)
    assert "Dr <b>A</b> & co" in text and "<b>" not in report.documents.html().decode() and "&amp;" not in text
    assert not re.search(r"(?i)last|this release|went from|rose from|\bnow\b", text)


def test_groups_hold_only_the_figures_of_classes_that_a_gate_needs():
    text = "y_true,y_pred,shop\n" + "a,a,x\nb,a,x\nc,c,x\na,a,y\nb,b,y\n" * 20
    result = reportgen.evaluate(write(text), gate="recall[c]@shop>=0.5").result
    assert {
        shop: {name: list(own) for name, own in group.per_class.items()}
        for shop, group in result.slices["shop"].items()
    } == {"x": {"c": ["recall"]}, "y": {}}
    assert (result.gates[0].met, result.gates[0].worst, result.gates[0].why) == (False, ["y"], "no_true_cases")


def test_a_group_with_few_of_very_many_classes_has_the_figures_that_it_has_among_all(monkeypatch):
    random = np.random.default_rng(0)
    truth = random.integers(300, size=6000)
    said = np.where(random.random(6000) < 0.3, random.integers(300, size=6000), truth).astype(str).astype(object)
    said[::50] = None
    arrays = {"y_true": truth.astype(str), "y_pred": said, "slice": truth // 30}
    quick = reportgen.evaluate(**arrays).slices["slice"]["3"]
    monkeypatch.setattr("reportgen.core.measurement.groups.MANY_CLASSES", 1000)
    whole = reportgen.evaluate(**arrays).slices["slice"]["3"]
    assert quick.mistakes == whole.mistakes and quick.metrics.keys() == whole.metrics.keys()
    for name, one in whole.metrics.items():
        own = quick.metrics[name]
        assert own.value == pytest.approx(one.value) and (own.low, own.high) == pytest.approx(
            (one.low, one.high), abs=0.01
        )
