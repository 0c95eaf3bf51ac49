import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import reportgen
from reportgen.cli import main
from tests.support import SAMPLES, raised, words
from tests.watch.frames import month, months, saved


def by_month(frame, **settings):
    return reportgen.evaluate(frame, time="day", **settings)


def finding(report, name):
    (found,) = (one for one in report.findings if one.id == name)
    return found


def test_each_period_has_its_own_counts_and_ranges():
    april = by_month(months(80, 80, 80, 60)).result.periods["2026-04"]
    shares = {name: april.metrics[name].value for name in ("selection_rate", "base_rate", "recall", "precision")}
    assert (april.cases, shares) == (500, {"selection_rate": 0.2, "base_rate": 0.2, "recall": 0.6, "precision": 0.6})
    assert 0.49 < april.metrics["recall"].low < 0.51


def test_a_sudden_fall_is_told_in_mistakes():
    report = by_month(months(80, 81, 79, 80, 82, 78, 50))
    assert finding(report, "decline").facts["latest"] == ["2026-07"]
    assert "clearly worse in July 2026" in words(report) and "rose to 50%, from 20% in the 6 months" in words(report)


def test_a_slow_fall_is_found_though_no_step_is_clear():
    assert "decline" in raised(by_month(months(*range(88, 64, -2))))


@pytest.mark.parametrize(
    "found",
    [(80, 81, 79, 80, 82, 74), (50, 50, 50, 80), (80, 80, 50, 80, 80, 80), (95, 55, 95, 55, 95, 55, 95, 55)],
    ids=["luck", "a gain", "a past dip", "the usual swing"],
)
def test_what_is_no_decline(found):
    assert "decline" not in raised(by_month(months(*found)))


@pytest.mark.parametrize(("found", "is_raised"), [(79, False), (77, True)])
def test_a_clear_fall_must_also_add_a_tenth_to_the_mistakes(found, is_raised):
    report = by_month(months(80, 80, found).assign(times=1000), count="times")
    assert ("decline" in raised(report)) == is_raised


def test_a_period_that_waits_for_truths_is_marked_and_supports_no_verdict():
    frame = pd.concat([months(80, 80, 80), month(4, found=10, labelled=0.5), month(5, labelled=0)])
    report = by_month(frame, gate="recall>=0.79")
    result = report.result
    assert [(one.judged, one.is_complete) for one in result.periods.values()][2:] == [
        (500, True),
        (250, False),
        (0, False),
    ]
    assert (result.cases, result.reading.left_out, result.verdict) == (1500, {"pending": 1000}, "pass")
    assert "decline" not in raised(report) and result.periods["2026-05"].metrics["selection_rate"].value == 0.24
    assert "True labels for April 2026 and May 2026 are still arriving" in words(report)


def test_a_stray_row_does_not_show_that_truths_have_come():
    frame = pd.concat([months(80, 80, 80), month(4, found=10, labelled=0.5), month(5)[:1]])
    assert by_month(frame).result.reading.left_out == {"pending": 501}


def test_page_one_owns_up_to_rows_without_a_date():
    frame = pd.concat([months(80, 80), month(3).assign(day=None)])
    assert "January 2026 and February 2026, and also 500 cases without a date" in words(by_month(frame))


def test_a_gated_figure_is_shown_by_period():
    assert (
        "Matthews correlation" in words(by_month(months(80, 80), gate="mcc>=0.1")).partition("Month by month")[2][:200]
    )


def test_no_gate_is_met_while_every_period_waits():
    frame = pd.concat([month(1, labelled=0.5), month(2, labelled=0.5)])
    assert by_month(frame, gate="recall>=0.1").result.verdict == "fail"


def test_a_truth_file_may_lag_behind_the_answers():
    frame = months(80, 80, 80).reset_index(names="id")
    truths = saved(frame[["id", "y_true"]][:1000], "truths.csv")
    report = by_month(frame.drop(columns="y_true"), truth_file=truths)
    assert [(one.cases, one.judged) for one in report.result.periods.values()] == [(500, 500), (500, 500), (500, 0)]
    assert "where y_true" not in words(report)


def test_counts_give_the_periods_that_rows_do():
    frame = months(80, 70, 60)
    assert by_month(frame.value_counts().reset_index(), count="count").result.periods == by_month(frame).result.periods


def run_month(number, on, version="1", **month_is):
    data = saved(month(number, **month_is), "month.csv")
    settings = ["--time", "day", "--period", "month", "--history", "history", "--model-version", version]
    assert main(["report", data, *settings, "--date", f"2026-{on:02d}-28", "-o", "out.json"]) == 0
    return reportgen.open_result("out.json")


def test_the_history_keeps_each_period_and_restates_it_as_truths_arrive():
    for number in (1, 2, 3):
        run_month(number, number)
    assert "decline" not in raised(run_month(4, 4, found=40, labelled=0))
    restated = run_month(4, 5, found=40)
    assert finding(restated, "decline").facts["earlier"] == 3 and len(list(Path("history").glob("*.json"))) == 4
    periods = run_month(5, 5, labelled=0).result.periods
    assert [one.judged for one in periods.values()] == [500, 500, 500, 500, 0]
    assert periods["2026-04"].metrics["recall"].value == 0.4


@pytest.mark.expects_log
def test_a_rerun_with_fewer_truths_loses_none(caplog):
    run_month(1, 1)
    run_month(1, 2, labelled=0)
    assert run_month(2, 2).result.periods["2026-01"].judged == 500 and "more true labels" in caplog.text


def test_the_first_period_in_the_history_is_the_reference():
    run_month(1, 1)
    later = run_month(2, 2, false_alarms=200, labelled=0)
    assert "shift" in raised(later) and "from 24% in January 2026 to 56% in February 2026" in words(later)


def test_another_versions_periods_say_nothing_of_a_decline():
    run_month(1, 1)
    assert list(run_month(2, 2, version="2", found=40).result.periods) == ["2026-02"]


def test_the_sample_shows_its_decline_and_its_late_truths_again_from_its_pdf():
    settings = {"truth": "defaulted", "score": "points", "score_direction": "low", "threshold": 560, "time": "applied"}
    report = reportgen.evaluate(SAMPLES / "monthly.csv", **settings)
    assert finding(report, "decline").facts["latest"] == ["2026-08", "2026-09", "2026-10"]
    assert [one.is_complete for one in report.result.periods.values()] == [True] * 10 + [False] * 2
    report.save("monthly.pdf")
    assert words(reportgen.open_result("monthly.pdf")) == words(report)


def test_a_wide_table_of_weeks_stays_within_the_pdf_page():
    settings = {"truth": "defaulted", "score": "points", "score_direction": "low", "threshold": 560, "time": "applied"}
    more = {"period": "week", "unit": "application", "gate": ["gini>=0.5", "ks>=0.3"], "sections": "periods"}
    reportgen.evaluate(SAMPLES / "monthly.csv", **settings, **more).save("weeks.pdf")
    boxes = subprocess.check_output(["pdftotext", "-bbox", "weeks.pdf", "-"], text=True)
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < 560
