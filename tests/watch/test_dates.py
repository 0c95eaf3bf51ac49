import datetime

import pandas as pd
import pytest

import reportgen
from tests.support import of_text, refusal


def table(*dates):
    return "y_true,y_pred,when\n" + "".join(f'1,1,"{date}"\n0,1,"{date}"\n' for date in dates)


def periods(*dates, **settings):
    return list(of_text(table(*dates), time="when", **settings).periods)


@pytest.mark.parametrize(
    "text",
    [
        "2026-04-15",
        "2026-04-15 23:59:59.123",
        "2026-04-15T23:30:00-08:00",
        "2026-04-15T00:10:00Z",
        "2026/4/15",
        "20260415",
        "15.04.2026",
        "15/4/26 09:30",
        "4/15/2026 9:30 PM",
        "15-Apr-2026",
        "15APR2026:10:00:00",
        "April 15, 2026",
        "Wed, 15 Apr 2026 10:00:00 GMT",
        "46127",
        "1776254400",
        "1776254400000",
    ],
)
def test_a_date_is_the_day_that_is_written(text):
    assert periods(text, period="day") == ["2026-04-15"]


@pytest.mark.parametrize("text", ["2026-04", "202604", "04/2026", "Apr 2026", "Apr-26", "2026Q2", "2026-W15"])
def test_a_longer_stretch_is_its_first_day(text):
    assert periods(text, period="month") == ["2026-04"]


def test_day_and_month_that_could_be_swapped_are_asked_about():
    assert "--date-order dmy" in refusal(table("03/04/2026", "05/04/2026"), time="when")
    assert periods("03/04/2026", "05/04/2026", date_order="mdy", period="month") == ["2026-03", "2026-05"]
    assert periods("03/04/2026", "05/04/2026", date_order="dmy", period="month") == ["2026-04"]
    assert periods("03/04/2026", "25/04/2026", period="month") == ["2026-04"]


@pytest.mark.parametrize("text", ["soon", "7", "2026-02-30", "April 15", "04/25/2026"])
def test_what_is_no_date_is_named(text):
    assert f"'{text}' in 'when' (--time) is no date" in refusal(table("25/04/2026", text), time="when")


@pytest.mark.parametrize(
    ("days", "step", "length"),
    [(20, 1, "day"), (90, 1, "week"), (400, 5, "month"), (1500, 20, "quarter"), (90, 31, "month")],
)
def test_the_period_fits_the_span_and_the_step(days, step, length):
    dates = [datetime.date(2024, 1, 1) + datetime.timedelta(day) for day in range(0, days, step)]
    assert of_text(table(*dates), time="when").watch.length == length


def test_a_week_belongs_to_its_iso_year():
    assert periods("2025-12-29", "2026-01-04", "2026-01-05", period="week") == ["2026-W01", "2026-W02"]


def test_rows_without_a_date_are_judged_and_in_no_period():
    result = of_text(table("2026-04-15", ""), time="when")
    assert (result.cases, [period.cases for period in result.periods.values()]) == (4, [2])
    assert "undated" in [note.id for note in result.reading.notes]


def test_a_timestamp_keeps_the_day_of_its_own_zone():
    when = pd.to_datetime(["2026-04-30 23:30", "2026-05-01 00:30"]).tz_localize("America/Los_Angeles")
    frame = pd.DataFrame({"y_true": [0, 1], "y_pred": [0, 1], "when": when})
    assert list(reportgen.evaluate(frame, time="when", period="month").result.periods) == ["2026-04", "2026-05"]


def test_too_many_periods_are_refused():
    assert "--period" in refusal(table(*pd.date_range("2024-01-01", periods=401).date), time="when", period="day")


@pytest.mark.parametrize("far", ["2062-04-15", "1970-01-01", "9999-12-31"])
def test_a_date_far_from_the_rest_is_refused_unless_it_stands_for_none(far):
    dates = [*["2026-03-15", "2026-04-15"] * 100, far]
    message = refusal(table(*dates), time="when")
    assert far in message and "--missing" in message
    assert periods(*dates, missing=far) == ["2026-03", "2026-04"]
