import math

import pandas as pd
import pytest
from msgspec.structs import replace

import reportgen
from reportgen.core.result import Change, Costs, Counts, Doubt, Estimate, Finding
from reportgen.core.review import judgements


def evaluated(truth, answers, **settings):
    return reportgen.evaluate(y_true=list(truth), y_pred=list(answers), **settings).result


def change(outcome, p=0.01):
    return Change(0.1, 0.0, 0.2, p, 0.6, 0.5, outcome, "test")


@pytest.fixture(scope="module")
def compared():
    frame = pd.DataFrame({"y_true": list("abc") * 40, "y_pred": list("abb") * 40, "old": list("acc") * 40})
    return reportgen.evaluate(frame, baseline_prediction="old").result


@pytest.mark.parametrize(("low", "is_ahead"), [(0.51, True), (0.5, False), (None, False)])
def test_clearly_ahead_needs_the_whole_range(low, is_ahead):
    assert judgements.is_clearly_ahead_of_no_skill(Estimate(0.9, low, 1.0, no_skill=0.5)) is is_ahead


@pytest.mark.parametrize(
    ("low", "high", "tendency"),
    [(0.51, 0.9, "higher"), (0.5, 0.9, "unclear"), (0.1, 0.5, "unclear"), (0.1, 0.49, "lower")],
)
def test_scores_tend_one_way_only_if_the_range_leaves_out_a_coin(compared, low, high, tendency):
    assert judgements.score_tendency(replace(compared, metrics={"roc_auc": Estimate(low, low, high)})) == tendency


def test_the_typical_chance_is_the_geometric_mean():
    result = reportgen.evaluate(y_true=[1, 0], y_score=[0.9, 0.6]).result
    assert judgements.typical_chance_of_the_truth(result) == pytest.approx(math.sqrt(0.9 * 0.4))


@pytest.mark.parametrize(
    ("low", "findings", "judgement"),
    [(0.0, [], "within_chance"), (0.01, [], "off"), (0.1, [Finding("miscalibrated", "caution", 1)], "clearly_off")],
)
def test_calibration(compared, low, findings, judgement):
    assert (
        judgements.calibration(replace(compared, metrics={"ece": Estimate(0.2, low, 0.3)}, findings=findings))
        == judgement
    )


@pytest.mark.parametrize(
    ("outcome", "p", "why"),
    [
        ("unclear", 0.001, "range_includes_zero"),
        ("unclear", 0.02, "one_of_many"),
        ("unclear", 0.05, None),
        ("unclear", None, None),
        ("worse", 0.001, None),
    ],
)
def test_why_a_small_p_value_is_not_clear(outcome, p, why):
    assert judgements.why_not_clear(change(outcome, p), clear_under=0.01) == why


@pytest.mark.parametrize(
    ("deciding", "fields", "standing"),
    [
        (change("better"), {"outcome": "better"}, "better"),
        (change("unclear"), {"outcome": "unclear"}, "unclear"),
        (change("unclear", None), {"outcome": "unclear"}, "untested"),
        (change("better"), {"outcome": "unclear", "doubt": Doubt("missing")}, "not_shown_better"),
        (change("better"), {"outcome": "mixed", "doubt": Doubt("opposed")}, "mixed"),
        (change("unclear"), {"outcome": "unclear", "same_input": True}, "same_input"),
    ],
)
def test_no_test_and_a_doubted_change_are_not_no_difference(compared, deciding, fields, standing):
    comparison = replace(compared.comparison, **{"doubt": None, "metrics": {compared.primary: deciding}} | fields)
    assert judgements.standing(compared, comparison) == standing


@pytest.mark.parametrize(
    ("outcome", "broken", "is_so"), [("better", 6, True), ("better", 5, False), ("worse", 6, False)]
)
def test_better_with_more_mistakes(compared, outcome, broken, is_so):
    comparison = replace(compared.comparison, outcome=outcome, fixed=5, broken=broken)
    assert judgements.is_better_with_more_mistakes(comparison) is is_so


def test_classes_are_ranked():
    result = evaluated("aabbbbccc", "abbbbbcaa")
    assert judgements.classes_by_size(result) == ["b", "c", "a"] and judgements.commonest_class(result) == "b"
    assert judgements.classes_by_share_found(result) == ["c", "a", "b"] and judgements.weakest_class(result) == "c"
    assert judgements.classes_mostly_missed(result) == 1 and judgements.confusions(result) == [
        ("a", "b", 1),
        ("c", "a", 2),
    ]
    assert judgements.right_by_commonest_answer(result, result.overall) == 4
    assert judgements.weakest_class(evaluated("a" * 10 + "b" * 10 + "c" * 9, "a" * 19 + "b" + "a" * 9)) == "b"
    assert judgements.weakest_class(evaluated("abc", "abc")) is None


def test_how_averages_treat_classes_without_a_figure():
    result = evaluated("aabbc", "aabbd", classes=list("abcde"))
    assert judgements.averaging(result) == (1, True, 1) and judgements.averaged_classes(result) == ["a", "b", "c"]
    assert judgements.averaging(evaluated("abc", "abc")) == (0, False, 0)


def test_micro_averages_equal_accuracy_only_without_a_background():
    plain, tagged = evaluated("abco", "baco"), evaluated("abco", "baco", background="o")
    assert [judgements.micro_averages_equal_accuracy(result, result.overall) for result in (plain, tagged)] == [
        True,
        False,
    ]


def test_label_decisions_pool_every_label():
    result = evaluated([["a", "b"], ["a"], ["c"]], [["a"], ["a", "b"], ["c"]])
    assert judgements.label_decisions(result, result.overall) == Counts(tp=3, fn=1, fp=1, tn=4, cases=3)


def test_f_score_terms_and_the_cheapest_fixed_answer():
    assert judgements.f_score_terms(Counts(tp=3, fn=2, fp=1, tn=0, cases=5), beta=2) == (15, 24)
    assert judgements.cheapest_fixed_answer(Costs(1, Estimate(1, 1, 1), {"a": 5, "b": 2})) == "b"
