"""Who is best, tied and behind, and what the report and the exit status make of it."""

import json
from pathlib import Path

import pandas as pd
import pypdf
import pytest
from statsmodels.stats.contingency_tables import mcnemar

import reportgen
from reportgen.cli import main
from tests.simulation.decisions import equal_models
from tests.support import SAMPLES, pdf_pages, refusal, repeated, words, write

CLOSE = repeated(
    "id,y_true,pred_a,pred_b,pred_c",
    {"#,1,1,1,1": 300, "#,0,0,0,0": 300, "#,1,1,1,0": 60, "#,0,0,0,1": 60, "#,1,1,0,0": 11, "#,1,0,1,0": 10},
)
TRADING = repeated("y_true,pred_sure,pred_keen", {"1,1,1": 300, "0,0,0": 300, "1,0,1": 40, "0,0,1": 120})


def compared(text, **settings):
    return reportgen.compare(write(text), **settings)


def test_page_one_says_who_is_best_tied_and_behind():
    text = words(compared(CLOSE))
    assert "“pred_a” does best in this test, but cannot be told apart from “pred_b”." in text
    assert "“pred_c” is clearly behind." in text and "No case is answered wrongly by all 3 models." in text
    assert "“pred_a” is clearly better than “pred_c”." in words(compared(CLOSE, prediction=["pred_c", "pred_a"]))


@pytest.mark.parametrize(("extra", "is_tied"), [(0, False), (3, True)])
def test_a_lead_must_be_wider_among_more_models(extra, is_tied):
    frame = pd.read_csv(write(repeated("y_true,pred_a,pred_b", {"1,1,1": 400, "0,0,0": 400, "1,1,0": 62, "0,1,0": 39})))
    frame = frame.assign(**{f"pred_x{number}": 0 for number in range(extra)})
    second = reportgen.compare(frame, primary="accuracy").models["pred_b"]
    assert second.behind.p == pytest.approx(mcnemar([[0, 62], [39, 0]]).pvalue) and second.tied_with_best is is_tied


def test_equal_models_are_seldom_told_apart():
    assert max(equal_models(5, 400, 2, runs=40)) <= 0.05


def test_equal_figures_share_a_rank_and_lower_can_be_better():
    report = compared(
        repeated("y_true,pred_z,pred_a,pred_m", {"1,1,1,1": 50, "0,0,0,0": 50, "0,0,0,1": 30}), primary="fpr"
    )
    assert {name: model.rank for name, model in report.models.items()} == {"pred_a": 1, "pred_z": 1, "pred_m": 3}
    assert "“pred_a” and “pred_z” do equally well" in words(report) and "Lower is better" in words(report)


@pytest.mark.parametrize(
    ("gate", "status", "choice", "said"),
    [
        ("recall>=0.5", 0, "pred_sure", "Both meet the release criteria"),
        ("recall>=0.95", 0, "pred_keen", "Only “pred_keen” meets the release criteria"),
        ("accuracy>=0.99", 3, "pred_sure", "Neither model meets the release criteria"),
    ],
)
def test_gates_apply_to_each_and_fail_only_if_none_passes(gate, status, choice, said, capsys):
    assert main(["compare", write(TRADING), "--gate", gate, "-o", "r.json"]) == status
    assert json.loads(Path("r.json").read_text())["contest"]["choice"] == choice and said in capsys.readouterr().out


def test_a_model_gains_nothing_by_leaving_out_its_hard_cases():
    frame = pd.read_csv(
        write(repeated("id,y_true,a,b", {"#,1,1,1": 450, "#,0,0,0": 450, "#,1,1,0": 40, "#,1,0,1": 60}))
    )
    tables = {
        "shy": frame[frame.a == frame.y_true].rename(columns={"a": "y_pred"}),
        "whole": frame.rename(columns={"b": "y_pred"}),
    }
    for order in (tables, dict(reversed(tables.items()))):
        report = reportgen.compare(order, gate="recall>=0.9")
        shy, whole = report.models.values()
        assert (shy.verdict, shy.gates[0].why, shy.cases) == ("fail", "missing_predictions", 940)
        assert whole.tied_with_best and whole.doubt.why == "missing" and whole.reading.left_out == {"not_shared": 60}
        assert "“shy” could not be judged by the criteria: 60 cases have no prediction" in repr(report)


def test_page_one_names_a_cheaper_model_and_reversed_scores():
    assert "“pred_keen” is the cheapest: its mistakes cost 120, against 4,000" in repr(
        compared(TRADING, cost_fn=100, cost_fp=1)
    )
    text = repeated("y_true,a_prob,b_prob", {"1,0.1,0.8": 90, "0,0.9,0.2": 90, "1,0.2,0.1": 20})
    assert "about “a_prob”: Its scores point the wrong way" in repr(compared(text))


def test_a_cut_that_nobody_chose_puts_no_model_behind():
    text = repeated("y_true,reader_pred,net_prob", {"1,1,0.4": 180, "1,0,0.6": 20, "0,0,0.1": 200})
    net = compared(text).models["net_prob"]
    assert net.rank == 2 and net.tied_with_best and net.doubt.why == "default_cut"
    assert not compared(text, threshold=0.5).models["net_prob"].tied_with_best


def test_a_change_of_order_by_group_or_class_is_named():
    rows = {"big,a,a,a": 300, "big,b,b,b": 300, "big,a,a,b": 200, "small,c,c,c": 50, "small,c,a,c": 50}
    report = compared(repeated("site,y_true,pred_x,pred_z", rows), slice="site", primary="accuracy")
    assert {(one.model, one.column, one.value) for one in report.result.contest.reversals} == {
        ("pred_z", "site", "small"),
        ("pred_z", None, "c"),
    }
    assert "“pred_z” is clearly better than “pred_x” " in words(report)
    assert "“pred_z” where site is “small”: 100.0% against 50.0%." in words(report)
    assert not compared(CLOSE).result.contest.reversals


def test_a_serious_finding_of_a_tied_model_stands_on_page_one():
    report = reportgen.compare(SAMPLES / "readers.csv", positive="fracture", slice="machine", tables="t", charts="c")
    report.save("r.pdf", "r.md")
    assert (
        "A serious finding about “network_pred”" in pdf_pages("r.pdf")[0] and "The ranking" in Path("r.md").read_text()
    )
    assert sorted(path.name for path in Path("c").iterdir()) == ["precision_recall.svg", "roc.svg"]
    assert (
        list(pd.read_csv("t/ranking.csv").model)
        == list(pd.read_csv("t/metrics.csv").model.unique())
        == list(report.models)
    )


def test_a_stored_comparison_renders_again_and_is_no_release():
    report = reportgen.compare(SAMPLES / "readers.csv", slice="machine", sections="comparison")
    report.save("past/r.pdf")
    stored = json.loads(pypdf.PdfReader("past/r.pdf").attachments["result.json"][0])
    assert [model["slices"] for model in stored["models"].values()] == [{"machine": {}}] * 4
    assert reportgen.open_result("past/r.pdf").documents.pdf() == Path("past/r.pdf").read_bytes()
    assert "comparison of several models" in refusal(CLOSE, prediction="pred_a", baseline="past/r.pdf")
    assert not reportgen.evaluate(SAMPLES / "readers.csv", prediction="student_pred", history="past").result.trend


@pytest.mark.parametrize("audience", ["plain", "expert"])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("news.conll", {}),
        ("topics.csv", {"label_separator": "|"}),
        ("retinopathy.csv", {"ordered": True}),
        ("scans.csv", {"combine": "mean"}),
        ("digits.csv", {"min_confidence": 0.6}),
        ("products.csv", {}),
    ],
)
def test_every_kind_of_task_can_be_compared(name, settings, audience):
    alone = reportgen.evaluate(SAMPLES / name, **settings)
    report = reportgen.compare({"<b>": SAMPLES / name, "twin": SAMPLES / name}, audience=audience, **settings)
    assert report.models["twin"].metrics == alone.metrics and "“<b>” and “twin” do equally well" in words(report)


def test_twenty_long_names_fit_page_one():
    frame = pd.read_csv(write(CLOSE))
    answers = {
        f"a long name for the model that was trained with seed {seed}": frame.pred_c.shift(seed, fill_value=0)
        for seed in range(20)
    }
    reportgen.compare(y_true=frame.y_true, y_pred=answers, gate=["recall>=0.5", "precision>=0.5"]).save("r.pdf")
    first, second, *_ = pdf_pages("r.pdf")
    assert "These are 10 of the 20 models" in first and "The whole ranking" in second


def test_a_batch_compares_what_a_pattern_matches_and_notices_a_change(capsys):
    frame = pd.read_csv(write(CLOSE))
    for name in "abc":
        write(frame[["id", "y_true", f"pred_{name}"]].to_csv(index=False), f"models/{name}.csv")
    write('[[report]]\ninputs = ["models/*.csv"]\noutput = "{stem}.json"\ngate = "recall>=0.999"\n', "jobs.toml")

    def run():
        assert main(["batch", "jobs.toml", "--workers", "1"]) == 3
        return json.loads(Path("reports/summary.json").read_text())["reports"][0]

    assert not run()["skipped"] and run()["skipped"]
    write(Path("models/a.csv").read_text(), "models/c.csv")
    assert not run()["skipped"] and json.loads(Path("reports/comparison.json").read_text())["models"]["c"]["rank"] == 1
