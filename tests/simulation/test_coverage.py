"""A quick slice of the simulation behind docs/statistics.md."""

from statistics import fmean

import pytest

from tests.simulation import clusters, decisions, periods
from tests.simulation.scenarios import SCENARIOS, simulate

MACRO = ("macro_precision", "macro_recall", "macro_f1", "macro_f_beta")
# The runs, the share of them that may lack an interval, and the metrics that may lack one in any number.
QUICK = {
    # Most of these tests have no false alarm.
    "50 cases, 99% right": (100, 0, ("positive_likelihood_ratio",)),
    # 22% have no positive case, and the rest have under ten.
    "50 cases, 3% prevalence": (120, 0.35, MACRO),
    "400 cases, unflagged weighted 25": (150, 0, ()),
    "20 classes of 15": (120, 0.2, ()),
    "1,000 classes of 50": (25, 0, ()),
    "5 labels, 100 cases": (100, 0, ()),
    "2,000 cases, ample cells": (150, 0, ()),
    "scores, 200 cases, 3% prevalence, AUC 0.99": (200, 0.02, ()),
    "scores, 300 cases, overconfident": (200, 0, ()),
    "scores, 3,000 cases, ample": (200, 0, ()),
}


def assert_covers(records, most_withheld, excused):
    """So few runs cannot hold each metric to 93%, so each is held to 90% and their mean to 93%."""
    judged = {metric: one for metric, one in records.items() if metric not in excused}
    assert [metric for metric, one in judged.items() if not one or one.withheld > most_withheld] == []
    assert {metric: one for metric, one in records.items() if one and one.coverage < 0.9} == {}
    assert fmean(one.coverage for one in judged.values()) >= 0.93


def assert_fits(records):
    """Looser than the full simulation's 1.25, since so few runs measure the real range only roughly."""
    assert {metric: one for metric, one in records.items() if metric != "ece" and not 0.85 < one.width < 1.35} == {}


@pytest.mark.parametrize("name", QUICK)
def test_intervals_are_given_cover_and_are_no_wider_than_ample_cases_need(name):
    (scenario,) = (one for one in SCENARIOS if one.name == name)
    runs, most_withheld, excused = QUICK[name]
    records = simulate(scenario, runs)
    assert_covers(records, most_withheld, excused)
    if scenario.ample:
        assert_fits(records)


def test_paired_intervals_are_given_and_cover():
    assert_covers(decisions.paired_coverage(100, 0.5, 4.5, 60), 0, ("positive_likelihood_ratio",))


@pytest.mark.parametrize("name", [name for name, (_, cost) in decisions.BY_CHANCE.items() if cost == 1])
def test_findings_are_seldom_raised_by_chance(name):
    runs = 100
    assert decisions.rate(decisions.BY_CHANCE[name][0], runs) <= 0.05 + 2 * (0.05 * 0.95 / runs) ** 0.5


def test_steady_periods_seldom_raise_a_decline():
    assert decisions.rate(periods.raised("decline", periods.STEADY, 200), 30) <= 0.1


@pytest.mark.parametrize("move", [0.0, 0.3, 1.5])
def test_the_interval_of_psi_covers_and_is_not_too_wide(move):
    record = periods.psi_coverage(1000, move, 400)
    assert record.holds and record.width < 1.25


def test_a_planted_segment_is_found():
    assert decisions.rate(decisions.planted_segment_found, 40) >= 0.9


@pytest.mark.parametrize(
    "design", [clusters.Design(30, True, 1, 3.3), clusters.Design(30, False, 1, 2.0, classes=4)], ids=str
)
def test_intervals_cover_where_a_clusters_rows_are_all_alike(design, monkeypatch):
    monkeypatch.setattr(clusters, "WHOLE_POPULATION", 20_000)
    records = clusters.coverage(design, 50)
    assert {"accuracy", "log_loss", "brier", "ece", "change in accuracy"} <= set(records)
    assert {figure: one for figure, one in records.items() if one.coverage < 0.88} == {}
    assert fmean(one.coverage for one in records.values()) >= 0.93


def test_clusters_seldom_make_a_weak_group_by_chance():
    assert clusters.false_weak_groups(clusters.Design(30, False, 1), 100) <= 0.05
