"""A metric is one `register` call and one template. Each made-up one here is followed through a whole report."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics as sk

import reportgen
from reportgen.core.data.arithmetic import ratio
from reportgen.core.metrics import catalogue
from reportgen.core.metrics.definition import PERCENTAGE, THREE_DECIMALS, TWO_DECIMALS, Metric
from reportgen.core.metrics.label_kinds import OfLabelSets, OfTotals, Share
from reportgen.core.metrics.score_kinds import OfRanking, OfScores
from reportgen.core.metrics.shares import RECALL, SPECIFICITY
from tests.support import words, write

WORDING = """
{% set title = "Made-up title" %}
{% set term = "made-up term" %}
{% set plain = "made-up plain words" %}
{% set question = "What does the made-up metric ask?" %}
{% set advice = "Made-up advice." %}
{% set formula = "Made-up formula" %}
{% macro answer(figure) %}The made-up answer is {{ figure }}.{% endmacro %}
"""


class MadeUp(NamedTuple):
    metric: Metric
    expected: Callable
    """Its value, from one release's truth, answers and scores."""
    printed: str


def odds_ratio(truth, answers, scores):
    tn, fp, fn, tp = sk.confusion_matrix(truth, answers).ravel()
    return tp * tn / (fp * fn)


def g_mean(truth, answers, scores):
    return np.sqrt(sk.recall_score(truth, answers, average=None).prod())


def kappa_of_two_classes(totals):
    """With two classes every weighting of kappa is the same."""
    by_chance = (totals.actual * totals.predicted).sum(-1, keepdims=True) / totals.total
    return ratio(totals.right - by_chance, totals.total - by_chance)


def found_before_false_alarms(truth, answers, scores):
    return np.mean([np.mean(scores[truth == 0] >= score) <= 0.1 for score in scores[truth == 1]])


def label_overlap(truth, answers, scores):
    label_sets = [(set(true.split("|")), set(given.split("|"))) for true, given in zip(truth, answers, strict=True)]
    return np.mean([len(true & given) / len(true | given) for true, given in label_sets])


MADE_UP = [
    MadeUp(
        Share(id="threat_score", template="threat_score", top=("tp",), rest={"fn": 1, "fp": 1}, of_class=True),
        lambda truth, answers, scores: sk.jaccard_score(truth, answers),
        "{:.1%}",
    ),
    MadeUp(
        Share(id="error_rate", template="error_rate", top=("wrong",), rest={"right": 1}, higher_is_better=False),
        lambda truth, answers, scores: sk.zero_one_loss(truth, answers),
        "{:.1%}",
    ),
    MadeUp(
        OfTotals(
            id="odds_ratio",
            template="odds_ratio",
            compute=lambda totals: ratio(totals.tp * totals.tn, totals.fp * totals.fn),
            unit=TWO_DECIMALS,
            most=np.inf,
            of_class=True,
        ),
        odds_ratio,
        "{:.2f}",
    ),
    MadeUp(
        OfTotals(
            id="g_mean",
            template="g_mean",
            compute=lambda totals: np.sqrt(RECALL.compute(totals) * SPECIFICITY.compute(totals)),
            unit=PERCENTAGE,
            most=1,
            of_class=True,
        ),
        g_mean,
        "{:.1%}",
    ),
    MadeUp(
        OfTotals(
            id="weighted_kappa",
            template="weighted_kappa",
            compute=kappa_of_two_classes,
            unit=TWO_DECIMALS,
            least=-1,
            most=1,
        ),
        lambda truth, answers, scores: sk.cohen_kappa_score(truth, answers, weights="quadratic"),
        "{:.2f}",
    ),
    MadeUp(
        OfRanking(
            id="early_recall",
            template="early_recall",
            compute=lambda steps: 1.0 * (steps.totals.fp / (steps.totals.fp + steps.totals.tn) <= 0.1),
            unit=PERCENTAGE,
            most=1,
        ),
        found_before_false_alarms,
        "{:.1%}",
    ),
    MadeUp(
        OfScores(
            id="absolute_error",
            template="absolute_error",
            compute=lambda probabilities, truly: np.abs(probabilities - truly).mean(0),
            unit=THREE_DECIMALS,
            most=1,
            higher_is_better=False,
        ),
        lambda truth, answers, scores: sk.mean_absolute_error(truth, scores),
        "{:.3f}",
    ),
    MadeUp(
        OfLabelSets(
            id="label_overlap",
            template="label_overlap",
            compute=lambda case: ratio(case.tp, case.actual + case.fp, 0.0),
            unit=PERCENTAGE,
            most=1,
        ),
        label_overlap,
        "{:.1%}",
    ),
]
OF_EACH_CLASS = [made_up for made_up in MADE_UP if made_up.metric.id in ("threat_score", "odds_ratio", "g_mean")]


def named(made_up):
    return made_up.metric.id


@pytest.fixture(autouse=True)
def registry_of_this_test(monkeypatch):
    monkeypatch.setattr(catalogue, "REGISTRY", list(catalogue.REGISTRY))


def add(metric):
    catalogue.register(metric)
    write(WORDING, f"own/metrics/{metric.template}.html")


def two_releases(metric):
    """The table and its settings. The new release is much the better."""
    random = np.random.default_rng(0)
    table = pd.DataFrame({"y_true": random.integers(2, size=600), "region": random.choice(["north", "south"], 600)})
    for prefix, skill in (("", 2.0), ("old_", 0.5)):
        table[f"{prefix}score"] = 1 / (1 + np.exp(-random.normal(skill * (table.y_true - 0.5))))
        table[f"{prefix}answer"] = (table[f"{prefix}score"] > 0.5).astype(int)
    settings = {"truth": "y_true", "prediction": "answer", "baseline_prediction": "old_answer"}
    if not isinstance(metric, OfLabelSets):
        return table, settings | {"score": "score", "baseline_score": "old_score"}
    for column in ("y_true", "answer", "old_answer"):
        table[column] = table[column].map({0: "a|b", 1: "b|c"})
    return table, settings | {"label_separator": "|"}


def expected_value(made_up, table, prefix=""):
    return made_up.expected(*(table[name].to_numpy() for name in ("y_true", f"{prefix}answer", f"{prefix}score")))


@pytest.mark.parametrize("made_up", MADE_UP, ids=named)
def test_it_is_measured_explained_sliced_and_compared_without_being_named(made_up):
    add(made_up.metric)
    name = made_up.metric.id
    table, settings = two_releases(made_up.metric)
    report = reportgen.evaluate(table, **settings, slice="region", templates="own")
    value = expected_value(made_up, table)

    estimate = report.result.metrics[name]
    assert estimate.low < estimate.value == approx(value) and estimate.value < estimate.high

    text = words(report)
    assert "What does the made-up metric ask?" in text
    assert f"The made-up answer is {made_up.printed.format(value)}." in text

    for region, rows in table.groupby("region"):
        assert report.result.slices["region"][region].metrics[name].value == approx(expected_value(made_up, rows))

    change = report.result.comparison.metrics[name]
    assert (change.value, change.outcome) == (approx(value - expected_value(made_up, table, "old_")), "better")


@pytest.mark.parametrize("made_up", MADE_UP, ids=named)
def test_it_is_gated_and_can_decide(made_up):
    add(made_up.metric)
    name = made_up.metric.id
    table, settings = two_releases(made_up.metric)
    value = expected_value(made_up, table)
    gain = ">0" if made_up.metric.higher_is_better else "<0"
    expected = {
        f"{name}>={value - 0.01}": True,
        f"{name}>={value + 0.01}": False,
        f"{name}.low>={value}": False,
        f"{name}@region>={value / 2}": True,
        f"{name}@region>={value + 0.01}": False,
        f"{name}.change{gain}": True,
        f"{name}.change@region{gain}": True,
    }
    report = reportgen.evaluate(table, **settings, gate=list(expected), primary=name, templates="own")
    assert {gate.rule: gate.met for gate in report.result.gates} == expected
    assert (report.result.primary, report.result.comparison.outcome) == (name, "better")
    assert f"The made-up answer is {made_up.printed.format(value)}." in words(report)


@pytest.mark.parametrize("made_up", OF_EACH_CLASS, ids=named)
def test_a_metric_of_one_class_is_measured_compared_and_gated_for_each(made_up):
    add(made_up.metric)
    name = made_up.metric.id
    random = np.random.default_rng(1)
    truth = random.integers(3, size=900)
    new, old = (np.where(random.random(900) < skill, truth, random.integers(3, size=900)) for skill in (0.7, 0.3))
    table = pd.DataFrame({"y_true": truth, "y_pred": new, "old": old})
    gates = [f"{name}[*]>=0.1", f"{name}[2].change_low>0"]
    report = reportgen.evaluate(table, baseline_prediction="old", gate=gates, templates="own")
    result = report.result
    for label in range(3):
        value, old_value = (made_up.expected(truth == label, answers == label, None) for answers in (new, old))
        estimate = result.per_class[str(label)][name]
        assert estimate.low < estimate.value == approx(value) and estimate.value < estimate.high
        change = result.comparison.per_class[str(label)][name]
        assert (change.value, change.outcome) == (approx(value - old_value), "better")
    assert result.verdict == "pass" and "made-up" in words(report).lower()


def test_an_id_cannot_be_registered_twice():
    with pytest.raises(ValueError, match="already a metric"):
        catalogue.register(RECALL)
