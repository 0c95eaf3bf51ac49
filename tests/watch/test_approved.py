import pandas as pd

import reportgen
from reportgen.cli import main
from tests.support import words
from tests.watch.frames import month, saved


def release(version, found, *more):
    data = saved(month(1, found), "in.csv")
    settings = ["--history", "history", "--model-version", str(version), "--date", f"2026-0{version}-01"]
    status = main(["report", data, *settings, "-o", "out.json", *more])
    return status, reportgen.open_result("out.json")


STEP = ("--baseline-approved", "--gate", "recall.change>=-0.05")


def test_a_slow_decline_cannot_pass_step_by_step():
    release(1, 90, "--gate", "recall>=0.8")
    assert release(2, 84, *STEP)[0] == 3
    status, report = release(3, 82, *STEP)
    assert (status, report.result.comparison.metrics["recall"].old) == (3, 0.9)
    assert [one.verdict for one in report.result.trend] == ["pass", "fail", "fail"]
    assert "the last approved release" in words(report)


def test_a_rerun_is_compared_with_neither_itself_nor_a_later_release():
    for version, found in enumerate((90, 88, 86), 1):
        release(version, found, "--gate", "recall>=0.8")
    assert release(2, 88, *STEP)[1].result.comparison.metrics["recall"].old == 0.9


def test_with_none_approved_a_gate_on_a_change_is_not_met():
    release(1, 90)
    status, report = release(2, 90, *STEP)
    assert (status, report.result.gates[0].why) == (3, "no_baseline")


def test_a_bad_month_in_use_does_not_undo_an_approval():
    release(1, 90, "--gate", "recall>=0.8")
    in_use = saved(pd.concat([month(2, 50), month(3, 50)]), "use.csv")
    settings = ["--history", "history", "--model-version", "1", "--date", "2026-01-20", "--gate", "recall>=0.8"]
    assert main(["report", in_use, "--time", "day", *settings, "--baseline-approved", "-o", "use.json"]) == 3
    assert reportgen.open_result("use.json").comparison.metrics["recall"].old == 0.9
    assert release(2, 88, *STEP)[1].result.comparison.metrics["recall"].old == 0.9
