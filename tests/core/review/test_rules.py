"""How release criteria and the names of metrics are read."""

import re

import pytest

from tests.core.review.studies import InputError, check_settings, gate, review, rule

GOOD = "40 yy, 10 yn, 5 ny, 45 nn"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("recall>=0.8", ("recall", "value", None, None, ">=", 0.8)),
        ("recall > 80 %", ("recall", "value", None, None, ">", 0.8)),
        ("brier<=.35", ("brier", "value", None, None, "<=", 0.35)),
        ("recall[ big cat ]<1", ("recall", "value", "big cat", None, "<", 1)),
        ("roc_auc[*]>=0.5", ("roc_auc", "value", "*", None, ">=", 0.5)),
        ("recall.low[cat]@ region >=0.7", ("recall", "low", "cat", "region", ">=", 0.7)),
        ("recall[cat].high>=0.7", ("recall", "high", "cat", None, ">=", 0.7)),
        ("recall.gap[cat]@region<=0.1", ("recall", "gap", "cat", "region", "<=", 0.1)),
        ("selection_rate@region<=1e-1", ("selection_rate", "value", None, "region", "<=", 0.1)),
        ("f1.change_low[cat]>=-0.02", ("f1", "change_low", "cat", None, ">=", -0.02)),
        ("f1.change@region>=-1", ("f1", "change", None, "region", ">=", -1)),
        ("mcc.change_high>=-2", ("mcc", "change_high", None, None, ">=", -2)),
        ("log_loss<=40", ("log_loss", "value", None, None, "<=", 40)),
    ],
)
def test_a_rule_is_read_into_its_parts(text, parts):
    read = rule(f" {text} ", baseline="old.csv")
    assert (read.metric.id, read.part, read.label, read.column, read.operator, read.bound) == parts
    assert (read.text, read.is_change) == (text, ".change" in text)


@pytest.mark.parametrize(
    ("name", "metric"),
    [
        ("sensitivity", "recall"),
        ("PPV", "precision"),
        ("ROC-AUC", "roc_auc"),
        ("rocauc", "roc_auc"),
        ("log loss", "log_loss"),
    ],
)
def test_a_metric_answers_to_its_usual_names_in_any_spelling(name, metric):
    assert rule(f"{name}>=0.5").metric.id == metric


def test_f_beta_and_restated_figures_exist_once_asked_for():
    assert rule("f_beta>=0.5", beta=2).metric.id == "f_beta"
    assert rule("ppv_at_prevalence>=0.5", prevalence=0.1).metric.id == "precision_at_prevalence"


@pytest.mark.parametrize(
    "baseline", [{"baseline": "old.csv"}, {"baseline_prediction": "old"}, {"baseline_score": ("old",)}]
)
def test_any_kind_of_baseline_allows_a_change(baseline):
    assert rule("f1.change>=0", **baseline).part == "change"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            "recall=0.8",
            "is no rule. Write it like 'recall>=0.8', 'recall[cat]>=0.7', 'recall@region>=0.7' or 'f1.change>=-0.01', in quotes.",
        ),
        ("recall.low[cat].high>=0.8", "is no rule"),
        ("recal>=0.8", "there is no metric 'recal'. Did you mean 'recall'"),
        ("base_rate>=0.1", "base_rate is measured for groups, as in 'base_rate@region>=0.1'."),
        ("f_beta>=0.8", "'f_beta'. It needs --beta."),
        ("npv_at_prevalence>=0.8", "'npv_at_prevalence'. It needs --prevalence."),
        ("recall.lov>=0.8", "there is no .lov. Did you mean 'low'? Choose from low, high, gap, ratio, change,"),
        ("recall.gap<=0.1", "a gap is between the groups of one column"),
        ("recall.gap[*]@region<=0.1", "a gap is between the groups of one column"),
        ("accuracy[cat]>=0.8", "accuracy is not measured for single classes"),
        ("macro_f1[cat]>=0.8", "macro_f1 is not measured for single classes"),
        ("recall.change[cat]@region>=0", "of one class or of each group, not both"),
        ("base_rate.change@region>=0", "of one class or of each group, not both"),
        ("recall>=80", "recall is at most 1. For a percentage, write 80%."),
        ("recall.change>=-1.01", "recall is at most 1"),
        ("mcc.change>=-2.01", "mcc is at most 1"),
    ],
)
def test_a_faulty_rule_is_refused_by_name_with_its_reason(text, reason):
    with pytest.raises(InputError, match=f"^The gate '{re.escape(text)}'.*{re.escape(reason)}"):
        rule(text, baseline="old.csv")


def test_a_change_needs_a_baseline():
    with pytest.raises(InputError, match="needs a baseline"):
        rule("f1.change_low>=0")


@pytest.mark.parametrize(("name", "meant"), [("f_betaa", "f_beta"), ("npv_at_prevalencee", "npv_at_prevalence")])
def test_a_slip_is_not_blamed_on_a_setting_that_was_given(name, meant):
    with pytest.raises(InputError, match=f"Did you mean '{meant}'"):
        rule(f"{name}>=0.5", beta=2, prevalence=0.1)


@pytest.mark.parametrize(
    ("flag", "setting"), [("--primary", {"primary": "recal"}), ("--headline", {"headline": ("recal",)})]
)
def test_a_misspelt_metric_in_another_setting_is_refused_before_any_work(flag, setting):
    with pytest.raises(InputError, match=f"^{flag}: there is no metric 'recal'"):
        check_settings(**setting)


def test_the_deciding_and_pinned_metrics_take_usual_names():
    result = review(GOOD, primary="sensitivity", headline=("tnr",))
    assert (result.primary, result.headline[0]) == ("recall", "specificity")


@pytest.mark.parametrize("typed", ["region", "REGION"])
def test_a_column_is_found_in_any_letter_case(typed):
    assert gate("20 yy @north, 20 nn @north", f"recall@{typed}>=0.5").column == "region"


def test_letter_case_tells_two_columns_apart_and_extra_spaces_do_not():
    assert rule("recall@G>=0.5").among(["g", "G"]).column == "G"
    assert rule("recall@age   band>=0.5").among(["g", "Age band"]).column == "Age band"
    assert rule("recall>=0.5").among(["g"]).column is None
