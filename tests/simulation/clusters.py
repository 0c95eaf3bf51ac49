"""Tests whose rows come in clusters: how often intervals cover, and how often a fall or a weak group is raised."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy import special

from reportgen.core.data.cases import Baseline, Pair
from reportgen.core.data.table import Table
from reportgen.core.metrics.catalogue import catalogue
from reportgen.core.review.weaknesses import weaknesses
from reportgen.core.uncertainty.choice import uncertainty_of
from tests.core.build import cases_of, column
from tests.simulation.decisions import raised, rate
from tests.simulation.scenarios import record

METRICS = list(catalogue().values())
PAIRED = [catalogue()[name] for name in ("accuracy", "recall", "f1", "macro_f1", "roc_auc", "log_loss")]
EFFORT = 0.02
WHOLE_POPULATION = 200_000


class Design(NamedTuple):
    clusters: int
    is_skewed: bool
    correlation: float
    """Of the noise in the scores of one cluster."""
    separation: float = 1.5
    """Of the classes' scores. 1.5 gives an AUC of 0.86, and 3.3 one of 0.99."""
    classes: int = 2

    def __str__(self):
        sizes = "skewed" if self.is_skewed else "equal"
        model = f"separation {self.separation}, {self.classes} classes"
        return f"{self.clusters:,} {sizes}, correlation {self.correlation}, {model}"


DESIGNS = [Design(*traits) for traits in product((10, 30, 100, 1000), (False, True), (0, 0.5, 1), (1.5, 3.3))]
DESIGNS += [Design(*traits, 2.0, classes=4) for traits in product((30, 300), (False, True), (0, 0.5, 1))]
ALARM_DESIGNS = [
    Design(10, True, 0.5),
    Design(30, False, 1),
    Design(100, False, 0),
    Design(100, True, 1, 3.3),
    Design(300, True, 1, 2.0, classes=4),
    Design(1000, True, 0.5),
]


def draw(random, design, separations):
    """One Cases for each release, whose noise is partly shared. Most rows of a cluster have one truth."""
    sizes = np.ceil(random.lognormal(1.5, 1.1, design.clusters)).astype(int) if design.is_skewed else 8
    cluster = np.repeat(np.arange(design.clusters), sizes)
    shares = [0.6, 0.4] if design.classes == 2 else np.arange(2, 6) / 14
    of_cluster, of_row = (random.choice(design.classes, size, p=shares) for size in (design.clusters, len(cluster)))
    truth = np.where(random.random(len(cluster)) < design.correlation**0.25, of_cluster[cluster], of_row)

    def noise():
        shared, own = (random.standard_normal((size, design.classes)) for size in (design.clusters, len(cluster)))
        return design.correlation**0.5 * shared[cluster] + (1 - design.correlation) ** 0.5 * own

    def release(separation, common):
        signal = (truth[:, None] == np.arange(design.classes)) * separation + 0.8 * common + 0.6 * noise()
        if design.classes > 2:
            scores = special.softmax(separation * signal, axis=1)
            return cases_of(truth, scores.argmax(1), classes=design.classes, scores=scores, clusters=cluster)
        scores = special.expit(1.5 * separation * (signal[:, 1] - separation / 2))
        return cases_of(truth, scores >= 0.5, classes=2, scores=scores, clusters=cluster)

    common = noise()
    return [release(separation, common) for separation in separations]


def figures(new, old):
    """Each estimate, and each paired change as "change in ..."."""
    uncertainty = uncertainty_of(new)
    found = uncertainty.label_estimates(Table.of(new), METRICS, False, EFFORT).metrics
    found |= uncertainty.score_estimates(METRICS).metrics
    return found | {f"change in {name}": one for name, one in uncertainty.against(old, EFFORT).changes(PAIRED).items()}


def _separations(design):
    return design.separation, 0.9 * design.separation


@cache
def _true_values(design):
    new, old = (replace(cases, clusters=None) for cases in draw(np.random.default_rng(1), design, _separations(design)))
    return {name: figure.value for name, figure in figures(new, old).items()}


def coverage(design, runs, first_run=0):
    """A Record for each figure that has an interval often enough."""
    true = _true_values(design._replace(clusters=WHOLE_POPULATION))
    seeds = (np.random.default_rng([2, run]) for run in range(first_run, first_run + runs))
    tests = [figures(*draw(random, design, _separations(design))) for random in seeds]
    records = {name: record([test[name] for test in tests if name in test], value) for name, value in true.items()}
    return {name: one for name, one in records.items() if one}


def false_falls(design, runs):
    """The share of reports that raise a fall between equal releases."""

    def once(random):
        new, old = (replace(cases, scores=None) for cases in draw(random, design, [design.separation] * 2))
        return "regression" in raised(new, Baseline("old", "id", old, Pair.of(new, old)))

    return rate(once, runs)


def false_weak_groups(design, runs):
    """The share of reports that name a weak group or segment. One column divides the clusters, and one their rows."""

    def once(random):
        (cases,) = draw(random, design, [design.separation])
        site, view = random.integers(4, size=design.clusters)[cases.clusters], random.integers(3, size=cases.mass.size)
        return any(weaknesses(replace(cases, slices={"site": column(site), "view": column(view)})))

    return rate(once, runs)
