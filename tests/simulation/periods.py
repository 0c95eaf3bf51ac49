"""A model in use: how often a steady one raises an alarm, and how often PSI and ratios cover."""

import datetime

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr, ndtri

import reportgen
from reportgen.core.watch.stability import psi
from tests.simulation.scenarios import record


def months(random, separations, size, prevalence=0.2, classes=2):
    """One separation for each month."""
    month = np.repeat(np.arange(len(separations)), size)
    days = np.array([datetime.date(2024 + number // 12, number % 12 + 1, 15) for number in range(len(separations))])
    separation = np.asarray(separations)[month]
    if classes > 2:
        truth = random.integers(classes, size=len(month))
        answer = np.where(random.random(len(month)) < ndtr(separation / 2), truth, (truth + 1) % classes)
        return pd.DataFrame({"day": days[month], "y_true": truth, "y_pred": answer})
    truth = random.random(len(month)) < prevalence
    score = expit(random.normal(size=len(month)) + separation * (truth - 0.5))
    return pd.DataFrame({"day": days[month], "y_true": truth, "y_pred": score > 0.5, "y_score": score})


def raised(finding, separations, size, **population):
    def once(random):
        report = reportgen.evaluate(months(random, separations, size, **population), time="day", period="month")
        return finding in {one.id for one in report.findings}

    return once


STEADY = [2.0] * 24
BY_CHANCE = {
    "`decline`, 24 periods of 100 cases": (raised("decline", STEADY, 100), 2),
    "`decline`, 24 periods of 2,000 cases": (raised("decline", STEADY, 2000), 2),
    "`decline`, 24 periods of 500, 3% prevalence": (raised("decline", STEADY, 500, prevalence=0.03), 2),
    "`decline`, 24 periods of 500, 5 classes": (raised("decline", STEADY, 500, classes=5), 2),
    "`decline`, 4 periods of 2,000 cases": (raised("decline", STEADY[:4], 2000), 2),
    "`shift`, periods of 50 cases": (raised("shift", STEADY[:2], 50), 1),
    "`shift`, periods of 300 cases": (raised("shift", STEADY[:2], 300), 1),
}
PLANTED = {
    "AUC 0.92 to 0.86 in the last 3 of 24 periods of 500": raised("decline", [2.0] * 21 + [1.5] * 3, 500),
    "AUC 0.92 to 0.86 evenly over 24 periods of 500": raised("decline", np.linspace(2, 1.5, 24), 500),
}
MOVES = [(size, move) for size in (200, 1000, 20_000) for move in (0.0, 0.3, 0.6, 1.5)]


def psi_coverage(size, move, runs):
    """Normal scores that move by so many standard deviations. The bins are the reference's true tenths."""
    random = np.random.default_rng(5)
    before, after = np.full(10, 0.1), np.diff(ndtr(ndtri(np.linspace(0, 1, 11)) - move))
    drawn = ([random.multinomial(size, shares) / size for shares in (before, after)] for _ in range(runs))
    truth = max(float((after - before) @ np.log(after / before)), 0.0) if move else 0.0
    return record([psi(*shares, (size, size)) for shares in drawn], truth)
