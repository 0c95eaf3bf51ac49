import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.cli import main
from tests.support import raised, refusal, words
from tests.watch.frames import month, saved, scored


def textbook_psi(before, after):
    return float(np.sum((np.array(after) - before) * np.log(np.array(after) / before)))


def by_deciles(old, new):
    edges = np.r_[-np.inf, np.sort(old)[len(old) // 10 :: len(old) // 10], np.inf]
    return textbook_psi(*(np.histogram(scores, edges)[0] / len(scores) for scores in (old, new)))


@pytest.mark.parametrize("form", ["old.csv", "old.json", "old.pdf"])
@pytest.mark.parametrize("truth", ["absent", "blank"])
def test_psi_uses_the_baselines_deciles_however_that_is_kept(form, truth):
    old, new = scored(), scored(3000, 0.8, seed=1)
    reportgen.evaluate(saved(old, "old.csv")).save(form.replace(".csv", ".md"))
    answers = new.assign(y_true=None) if truth == "blank" else new.assign(y_true=new.index % 2).add_prefix("x")
    answers = answers.rename(columns={"xy_true": "is_mobile", "xy_score": "y_score"})
    report = reportgen.evaluate(saved(answers, "new.csv"), baseline=form)
    assert report.metrics["psi"].value == pytest.approx(by_deciles(old.y_score, new.y_score))
    assert report.metrics["selection_rate"].value == pytest.approx((new.y_score >= 0.5).mean())
    assert raised(report) == {"shift"} and "does not show whether the model got worse" in words(report)
    assert set(report.metrics) == {"psi", "selection_rate"} and not report.result.matrix.cells


@pytest.mark.parametrize(("size", "move"), [(2000, 0), (200_000, 0.1), (60, 0.3)], ids=["none", "slight", "unclear"])
def test_a_shift_is_clear_and_material(size, move):
    new = scored(size, move, seed=1).drop(columns="y_true")
    assert "shift" not in raised(reportgen.evaluate(new, baseline=saved(scored(size), "old.csv")))


def test_a_rare_flag_that_triples_is_a_shift_though_psi_is_small():
    old = pd.DataFrame({"y_true": [1, 0], "y_pred": [1, 0], "count": [200, 19_800]})
    report = reportgen.evaluate(
        pd.DataFrame({"y_pred": [1, 0], "count": [600, 19_400]}), baseline=saved(old, "a.csv"), count="count"
    )
    assert report.metrics["psi"].value < 0.05 and "shift" in raised(report)


def test_without_scores_it_is_the_mix_of_answers_that_moves():
    old = pd.DataFrame({"y_true": list("abc"), "y_pred": list("abc"), "count": [600, 300, 100]})
    new = pd.DataFrame({"y_pred": list("abc"), "count": [200, 350, 450]})
    report = reportgen.evaluate(new, baseline=saved(old, "old.csv"), count="count")
    assert report.metrics["psi"].value == pytest.approx(textbook_psi([0.6, 0.3, 0.1], [0.2, 0.35, 0.45]))
    assert "answered “a” went from 60%" in words(report)


def test_with_several_labels_a_case_shares_are_of_the_labels():
    old = pd.DataFrame({"y_true": ["a|b", "a"], "y_pred": ["a|b", "a"], "count": [100, 200]})
    new = pd.DataFrame({"y_pred": ["a|b", "b"], "count": [100, 200]})
    report = reportgen.evaluate(new, baseline=saved(old, "old.csv"), label_separator="|", count="count")
    assert "of its labels that are “a” went from 75%" in words(report)


def test_only_gates_that_need_no_truth_can_be_met(capsys):
    saved(scored(), "old.csv")
    saved(scored(seed=1).drop(columns="y_true"), "new.csv")
    command = ["report", "new.csv", "--baseline", "old.csv", "-o", "out.json", "--gate", "psi<=0.1"]
    assert main(command) == 0
    assert main([*command, "--gate", "recall>=0", "--gate", "accuracy.change>=-1"]) == 3
    gates = reportgen.open_result("out.json").result.gates
    assert [(gate.met, gate.why) for gate in gates] == [(True, None), (False, "no_truth"), (False, "no_truth")]


def test_the_first_period_is_the_reference_without_a_baseline():
    frame = pd.concat([month(1), month(2), month(3, false_alarms=160)]).drop(columns="y_true")
    report = reportgen.evaluate(frame, time="day")
    assert report.metrics["psi"].value == pytest.approx(textbook_psi([0.24, 0.76], [0.48, 0.52]))
    assert [one.metrics["psi"].value for one in report.result.periods.values()][:2] == [None, 0]


def test_a_flag_that_could_be_the_truth_is_asked_about_and_a_region_is_not():
    text = "day,score,{}\n2026-01-01,0.9,{}\n2026-02-01,0.2,{}\n"
    message = refusal(text.format("defaulted", 1, 0), time="day")
    assert "--truth defaulted" in message and "--truth none" in message
    frame = pd.DataFrame({"day": ["2026-01-01", "2026-02-01"], "score": [0.9, 0.2], "region": ["north", "south"]})
    assert not reportgen.evaluate(frame, time="day").result.has_truth


def test_with_nothing_to_follow_a_truth_is_still_needed():
    assert "--baseline or --time" in refusal("y_pred\n1\n0\n", truth="none")
    assert "No row has both a truth" in refusal("y_true,y_pred\n,1\n,0\n")


def test_blank_scores_are_told_as_such_and_are_no_fall_in_flags():
    new = scored(seed=1).drop(columns="y_true").assign(id=range(2000))
    new.loc[:799, "y_score"] = None
    report = reportgen.evaluate(new, baseline=saved(scored(), "old.csv"))
    assert report.metrics["selection_rate"].value == pytest.approx((new.y_score.dropna() >= 0.5).mean())
    assert raised(report) == {"no_answer"} and "Serious It gave no valid answer for 800 cases" in words(report)


def test_a_stored_baseline_lends_its_cut_and_its_direction():
    old, new = (frame.assign(y_score=700 - 200 * frame.y_score) for frame in (scored(), scored(seed=1)))
    reportgen.evaluate(old, score_direction="low", threshold=600).save("old.json")
    report = reportgen.evaluate(new.drop(columns="y_true"), baseline="old.json", tables="tables")
    assert report.metrics["selection_rate"].value == pytest.approx((new.y_score <= 600).mean()) and not raised(report)
    report.save("new.json")
    assert pd.read_csv("tables/move.csv").up_to[0] == pytest.approx(old.y_score.quantile(0.1), abs=0.5)


def test_a_model_that_answered_nothing_still_gets_its_report_by_group():
    new = pd.DataFrame({"id": range(40), "y_score": None, "region": ["north", "south"] * 20})
    report = reportgen.evaluate(
        saved(new, "new.csv"), baseline=saved(scored(), "old.csv"), slice="region", score="y_score"
    )
    assert "It gave no valid answer for 40 cases" in words(report) and not report.slices
