"""A quick slice of the simulation behind docs/statistics.md."""

import pytest

from tests.simulation import decisions
from tests.simulation.scenarios import SCENARIOS, simulate

QUICK = {
    "50 cases, 99% right": 150,
    "50 cases, 3% prevalence": 150,
    "400 cases, unflagged weighted 25": 150,
    "20 classes of 15": 80,
    "1,000 classes of 50": 25,
    "5 labels, 100 cases": 100,
    "scores, 200 cases, 3% prevalence, AUC 0.99": 200,
    "scores, 300 cases, overconfident": 200,
}


@pytest.mark.parametrize("name", QUICK)
def test_intervals_cover(name):
    (scenario,) = (one for one in SCENARIOS if one.name == name)
    records = {metric: one for metric, one in simulate(scenario, QUICK[name]).items() if one}
    assert records and {metric: one for metric, one in records.items() if not one.holds} == {}


def test_paired_intervals_cover():
    assert [m for m, one in decisions.paired_coverage(100, 0.5, 4.5, 80).items() if one and not one.holds] == []


@pytest.mark.parametrize("name", [name for name, (_, cost) in decisions.BY_CHANCE.items() if cost == 1])
def test_findings_are_seldom_raised_by_chance(name):
    runs = 100
    assert decisions.rate(decisions.BY_CHANCE[name][0], runs) <= 0.05 + 2 * (0.05 * 0.95 / runs) ** 0.5


def test_a_planted_segment_is_found():
    assert decisions.rate(decisions.planted_segment_found, 40) >= 0.9
