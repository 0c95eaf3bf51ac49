"""Earlier results, as a baseline and in the trend: like is compared with like, or not at all."""

import pytest
from pytest import approx

from tests.core.review.studies import (
    InputError,
    Note,
    Past,
    approved_before,
    averaged_over_every_answer,
    comparison,
    first_run,
    review,
    trend,
)

GOOD = "40 yy, 10 yn, 5 ny, 45 nn"
SCORED = "40 yy 0.9, 10 yn 0.4, 5 ny 0.6, 45 nn 0.1"
GROUPED = "40 yy @north, 10 yn @north, 5 ny @north, 45 nn @north"
PETS = "20 aa, 10 bb, 10 bc, 60 cc"
SKIPPED = {"left_out": {"no_prediction": 5}}


def old_figures(found):
    return {metric: change.old for metric, change in found.metrics.items()}


def release(version=None, day=1, text="20 y? 0.9, 20 n? 0.1", **given):
    return review(text, model_version=version, day=day, **given)


def versions(result, *stored):
    return [one.version for one in trend(result, stored)]


def test_a_result_made_the_same_way_is_taken_as_it_was_stored():
    found = comparison(GOOD, old=review(GOOD))
    assert (found.restated, found.metrics["recall"].old, found.old_cases) == (False, 0.8, 100)
    assert (found.replaced, found.trade.old_found) == (None, 40)


@pytest.mark.parametrize(
    ("text", "then", "now", "metric", "value"),
    [
        (GOOD, {"positive": "n"}, {}, "recall", 40 / 50),
        (f"{GOOD}, 10 y_", {"positive": "n"}, {}, "precision", 40 / 45),
        (PETS, {}, {"background": "c"}, "micro_recall", 30 / 40),
        (PETS, {"background": "c"}, {}, "micro_recall", 90 / 100),
        (GOOD, {"beta": 0.5}, {"beta": 2}, "f_beta", 200 / 245),
        (GOOD, {"prevalence": 0.5}, {"prevalence": 0.1}, "precision_at_prevalence", 0.08 / 0.17),
    ],
)
def test_a_result_made_with_other_settings_is_worked_out_again(text, then, now, metric, value):
    found = comparison(text, old=review(text, primary=metric, **then), primary=metric, **now)
    assert (found.restated, found.metrics[metric].old) == (True, approx(value))


def test_a_class_figure_is_worked_out_again_for_another_beta():
    found = comparison(GOOD, "f_beta.change[y]>=0", old=review(GOOD, beta=0.5), beta=2)
    assert found.per_class["y"]["f_beta"].old == approx(200 / 245)


def test_figures_from_scores_are_kept_unless_they_depend_on_what_differs():
    found = comparison(SCORED, old=review(SCORED, beta=2))
    assert found.metrics["roc_auc"].old == approx(1 - 10 * 5 / 2500)
    kept = old_figures(comparison(SCORED, old=review(SCORED, positive="n")))
    assert "roc_auc" in kept and "average_precision" not in kept


def test_a_class_keeps_its_figures_from_scores():
    found = comparison(SCORED, "roc_auc.change[y]>=0", old=review(SCORED, beta=2))
    assert found.per_class["y"]["roc_auc"].old == approx(0.98)


def test_a_result_with_weights_is_not_worked_out_again():
    found = comparison(GOOD, old=review(GOOD, positive="n", weight=2))
    assert (found.restated, "recall" in found.metrics, found.metrics["accuracy"].old) == (False, False, 0.85)
    assert found.per_class["y"]["recall"].old == 0.8


def test_a_result_with_several_labels_a_case_is_not_worked_out_again():
    labels, shown = "20 a/a, 20 ab/b", {"headline": ("micro_f_beta",)}
    kept = old_figures(comparison(labels, old=review(labels, beta=1, **shown), beta=2, **shown))
    assert "micro_f1" in kept and "micro_f_beta" not in kept


def test_a_groups_figures_are_compared_only_if_they_mean_the_same():
    found = comparison(GROUPED, "accuracy.change@region>=0", old=review(GROUPED, positive="n"))
    assert list(found.slices["region"]["north"]) == ["accuracy"]


def test_an_average_that_counted_a_stray_answer_as_a_class_is_worked_out_again():
    stray = "20 aa, 15 bb, 5 bx"
    stored = averaged_over_every_answer(
        review(stray, primary="macro_recall"), macro_recall=1.75 / 3, balanced_accuracy=0.8
    )
    found = comparison(stray, old=stored, primary="macro_recall")
    assert (found.restated, found.metrics["macro_recall"].old) == (True, 1.75 / 2)
    assert found.metrics["balanced_accuracy"].old == 0.8
    assert not comparison(stray, old=review(stray)).restated


def test_without_a_stray_answer_both_definitions_of_an_average_agree():
    assert not comparison(PETS, old=averaged_over_every_answer(review(PETS))).restated


def test_a_groups_average_by_the_other_definition_is_not_compared():
    def compared(stored):
        rules = (f"{metric}.change@region>=0" for metric in ("macro_f1", "balanced_accuracy"))
        return set(comparison(GROUPED, *rules, old=stored).slices["region"]["north"]) - {"recall", "specificity"}

    stored = review(GROUPED, headline=("macro_f1", "balanced_accuracy"))
    assert compared(stored) == {"f1", "macro_f1", "balanced_accuracy"}
    assert compared(averaged_over_every_answer(stored)) == {"f1", "balanced_accuracy"}


def test_labels_are_not_compared_where_one_side_skipped_blanks_and_the_other_counted_them():
    counted = f"{GOOD}, 5 y_"
    with pytest.raises(InputError, match="treated blank predictions otherwise"):
        review(counted, old=review(GOOD, **SKIPPED))
    with pytest.raises(InputError, match="treated blank predictions otherwise"):
        review(GOOD, old=review(counted), **SKIPPED)


def test_scores_are_still_compared_there():
    result = review(f"{SCORED}, 5 y_ 0.5", "recall.change[y]>=-1", old=review(SCORED, **SKIPPED))
    assert (result.primary, result.comparison.restated, result.gates[0].why) == ("roc_auc", False, "not_measured")


def test_blanks_on_one_side_alone_do_not_prevent_a_comparison():
    assert "f1" in comparison(f"{GOOD}, 5 y_", old=review(GOOD)).metrics
    assert "f1" in comparison(GOOD, old=review(GOOD), **SKIPPED).metrics


def test_a_stored_result_is_narrowed_to_the_shared_classes_by_its_matrix():
    found = comparison("20 aa, 20 bb, 20 dd", old=review(PETS))
    assert (found.old_cases, found.metrics["accuracy"].old) == (40, 30 / 40)


@pytest.mark.parametrize(
    ("new", "old", "given"),
    [("20 aa, 20 bb, 20 dd", PETS, {"weight": 2}), ("20 a/a, 20 ab/ab, 20 d/d", "20 a/a, 20 ab/ab, 20 c/c", {})],
    ids=["weights", "several labels"],
)
def test_a_result_that_cannot_be_narrowed_gives_no_mean_over_classes(new, old, given):
    kept = old_figures(comparison(new, old=review(old, **given)))
    assert "micro_f1" in kept and "macro_f1" not in kept


def test_the_trend_gives_each_releases_headline_and_deciding_figures():
    first, last = trend(release("2", 5, GOOD, primary="accuracy"), [release("1", 3, "10 yy, 10 yn, 20 nn")])
    assert (first.version, first.date.day, first.cases, first.current) == ("1", 3, 40, False)
    assert (last.version, last.date.day, last.cases, last.current) == ("2", 5, 100, True)
    assert set(first.metrics) == {"recall", "precision", "false_positive_rate", "accuracy"}
    assert (first.metrics["recall"].value, last.metrics["recall"].value) == (0.5, 0.8)


def test_one_release_is_no_trend():
    assert trend(release("1"), []) == []
    assert trend(release("1", 2), [release("1")]) == []


def test_releases_stand_in_order_of_date_and_then_of_version():
    stored = [release("V10", 2), release("v9", 2), release("z", 1), release("v9b", 2), release(None, 2, checksum="ab")]
    assert versions(release("a", 3), *stored) == ["z", None, "v9", "v9b", "V10", "a"]


def test_the_trend_shows_the_last_12_releases():
    stored = [release(str(day), day) for day in range(1, 13)]
    assert versions(release("13", 13), *stored) == [str(day) for day in range(2, 14)]


def test_the_trend_holds_only_the_same_model_positive_class_and_kind_of_task():
    stored = [release("1", model="m"), release("2", model="other"), release("3", model="m", positive="n")]
    assert versions(release("4", 2, model="m"), *stored) == ["1", "4"]
    one, several = "20 aa, 20 bb, 20 cc", "20 a/a, 20 ab/b"
    stored = [release("1", text=one), release("2", text=several)]
    assert versions(release("3", 2, one), *stored) == ["1", "3"]
    assert versions(release("3", 2, several), *stored) == ["2", "3"]


def test_a_rerun_keeps_its_place_and_later_releases_are_not_shown():
    points = trend(release("2", 9), [release("3", 3), release("2", 2), release("1", 1)])
    assert [(one.version, one.date.day, one.current) for one in points] == [("1", 1, False), ("2", 2, True)]


def test_a_release_stored_twice_has_its_newest_figures_under_its_first_date():
    first, _ = trend(release("2", 9), [release("1", 5, "30 y? 0.9, 30 n? 0.1"), release("1", 1)])
    assert (first.date.day, first.cases) == (1, 60)


def test_without_a_version_a_release_is_its_checksum_or_else_its_date():
    assert len(trend(release(day=3, checksum="ab"), [release(checksum="cd"), release(day=2, checksum="ab")])) == 2
    assert len(trend(release(day=3), [release(day=1), release(day=2), release(day=3)])) == 3


@pytest.mark.parametrize(
    ("text", "now", "metric", "value"),
    [
        (PETS, {"background": "c"}, "micro_recall", 30 / 40),
        (GOOD, {"beta": 2}, "f_beta", 200 / 245),
        (GOOD, {"prevalence": 0.1}, "precision_at_prevalence", 0.08 / 0.17),
    ],
)
def test_the_trend_works_earlier_figures_out_again(text, now, metric, value):
    first, _ = trend(release("2", 2, text, primary=metric, **now), [release("1", 1, text)])
    assert first.metrics[metric].value == approx(value)


def test_the_trend_leaves_out_figures_that_cannot_be_compared():
    first, last = trend(release("2", 2, f"{GOOD}, 5 y_"), [release("1", 1, GOOD, **SKIPPED)])
    assert (first.metrics, "f1" in last.metrics) == ({}, True)


def test_the_history_keeps_a_releases_newest_figures_under_its_first_date():
    kept = first_run(release("1", 5, GOOD, model="m"), release("1", 2))
    assert (kept.about.date.day, kept.about.model, kept.cases, kept.trend) == (2, "m", 100, [])
    assert first_run(release("1", 5), release("1", 7)).about.date.day == 5
    assert first_run(release("1", 5), None).about.date.day == 5


def test_an_evaluation_has_the_trend_and_the_notes_of_its_past():
    rows = "40 yy, 10 yn, 50 nn"
    first = review(rows, model_version="1")
    second = review(rows, model_version="2", day=2, notes=[Note("of_input")], past=Past([first], [Note("of_past")]))
    assert [(release.version, release.current) for release in second.trend] == [("1", False), ("2", True)]
    assert second.trend == trend(second, [first])
    assert second.reading.notes == [Note("of_input"), Note("of_past")]


@pytest.mark.parametrize(
    ("version", "is_in_use", "approved"),
    [
        ("5", False, ["3", "1"]),
        (None, False, ["3", "1"]),
        ("3", False, ["1"]),
        ("3", True, ["3", "1"]),
        ("2", True, ["1"]),
    ],
)
def test_approved_releases_are_this_models_earlier_ones_that_met_their_gates(version, is_in_use, approved):
    def release(version, day, bound=0.5, model="m"):
        return review("40 yy, 10 yn, 50 nn", f"recall>={bound}", day=day, model=model, model_version=version)

    stored = [release("3", 3), release("1", 1), release("2", 2, bound=0.9), release("4", 4, model="other")]
    found = approved_before(stored, release(version, 9).about, is_in_use)
    assert [run.about.model_version for run in found] == approved
