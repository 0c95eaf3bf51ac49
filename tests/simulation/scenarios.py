"""Populations with known metrics, and seeded tests drawn from them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace
from scipy.special import expit, softmax

from reportgen.core.data.cases import Cases, LabelSets, Scores
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Mass
from reportgen.core.measurement.validation.separation import score_estimates
from reportgen.core.metrics.catalogue import catalogue
from reportgen.core.tasks.task import BINARY, MULTICLASS, MULTILABEL
from reportgen.core.uncertainty.choice import uncertainty_of

# Every case of these populations gets an answer, so the rate of those without is always 0.
METRICS = [metric for metric in catalogue(beta=2.0, prevalence=0.1).values() if not metric.counts_unanswered]


def estimates(cases):
    uncertainty = uncertainty_of(cases)
    of_scores = score_estimates(cases, METRICS).metrics
    table = Table.of(cases)
    if table is None:
        return of_scores
    return of_scores | uncertainty.label_estimates(table, METRICS, by_class=False, effort=0.25).metrics


@dataclass(frozen=True)
class Scenario:
    """`draw(random, size)` makes a test. `ample` means that every cell expects 100 cases or more."""

    name: str
    draw: Callable
    size: int
    population: int = 10**13
    ample: bool = False
    cost: int = 1

    @cached_property
    def truth(self):
        return {
            metric: e.value for metric, e in estimates(self.draw(np.random.default_rng(0), self.population)).items()
        }


def coded(classes, truth, prediction, mass, **more):
    task, positive = (BINARY, 1) if classes == 2 else (MULTICLASS, None)
    return Cases(task, [str(label) for label in range(classes)], truth, prediction, mass, positive, **more)


def from_cells(shares, weights=None):
    """With weights, a cell is sampled in inverse proportion to its weight."""
    truth, prediction = np.nonzero(shares)
    each = np.ones(len(truth)) if weights is None else weights[truth, prediction]
    chances = shares[truth, prediction] / each

    def draw(random, size):
        count = random.multinomial(size, chances / chances.sum()).astype(float)
        mass = Mass(len(count), count, *(() if weights is None else (count * each, count * each**2)))
        return coded(len(shares), truth, prediction, mass)

    return draw


def two_by_two(prevalence, recall, specificity):
    return np.array([[specificity, 1 - specificity], [1 - recall, recall]]) * [[1 - prevalence], [prevalence]]


def many_classes(classes, accuracy, skew=0.0, confusions=8):
    random, shares = np.random.default_rng(classes), np.zeros((classes, classes))
    recalls = random.beta(10 * accuracy / (1 - accuracy) / 4, 10 / 4, classes)
    for label, recall in enumerate(recalls):
        others = (label + 1 + random.permutation(classes - 1)[:confusions]) % classes
        shares[label, others] = (1 - recall) * random.dirichlet(np.full(len(others), 2.0))
        shares[label, label] = recall
    return shares / np.arange(1, classes + 1)[:, None] ** skew


def binormal(prevalence, separation, overconfidence=1.0, weighted=False):
    def draw(random, size):
        # With weights, four in five negatives were left out of the test.
        sampled = prevalence / (prevalence + (1 - prevalence) / 5) if weighted else prevalence
        truth = (random.random(size) < sampled).astype(np.int8)
        log_odds = separation * (random.normal(size=size) + separation * (truth - 0.5)) + np.log(
            prevalence / (1 - prevalence)
        )
        weight = np.where(truth, 1.0, 5.0)
        mass = Mass(size, None, weight, weight**2) if weighted else Mass(size)
        return coded(2, truth, None, mass, scores=Scores(expit(overconfidence * log_odds)[None], (1,), "probability"))

    return draw


def class_scores(classes, separation):
    def draw(random, size):
        truth = random.integers(classes, size=size)
        logits = random.normal(size=(classes, size)) + separation * (truth == np.arange(classes)[:, None])
        scores = Scores(softmax(separation * logits, axis=0), tuple(range(classes)), "probability")
        return coded(classes, truth, None, Mass(size), scores=scores)

    return draw


def dependent_labels(labels, error):
    """Some cases are hard, and get many labels wrong at once."""
    sets = LabelSets([tuple(np.flatnonzero(code >> np.arange(labels) & 1).tolist()) for code in range(2**labels)])

    def draw(random, size):
        truly = random.random((size, labels)) < random.beta(2, 4, (size, 1))
        said = truly ^ (random.random((size, labels)) < error * random.exponential(size=(size, 1)) ** 2 / 2)
        truth, prediction = (marked @ 2 ** np.arange(labels) for marked in (truly, said))
        return replace(coded(labels, truth, prediction, Mass(size), sets=sets), task=MULTILABEL)

    return draw


def with_background(draw):
    return lambda random, size: replace(draw(random, size), background=0)


RARE_NEGATIVES, FEW_UNFLAGGED = np.array([[20.0, 20], [1, 1]]), np.array([[25.0, 1], [25, 1]])
ROWS = 2_000_000
SCENARIOS = [
    Scenario("50 cases, balanced, 80% right", from_cells(two_by_two(0.5, 0.8, 0.8)), 50),
    Scenario("50 cases, 99% right", from_cells(two_by_two(0.5, 0.99, 0.99)), 50),
    Scenario("50 cases, 3% prevalence", from_cells(two_by_two(0.03, 0.7, 0.95)), 50),
    Scenario("200 cases, 3% prevalence, 99% right", from_cells(two_by_two(0.03, 0.9, 0.993)), 200),
    Scenario("1,000 cases, 3% prevalence", from_cells(two_by_two(0.03, 0.67, 0.98)), 1000),
    Scenario("1,000 cases, 99% right", from_cells(two_by_two(0.5, 0.99, 0.99)), 1000),
    Scenario("300 cases, no skill", from_cells(two_by_two(0.3, 0.4, 0.6)), 300),
    Scenario("2,000 cases, ample cells", from_cells(two_by_two(0.3, 0.8, 0.9)), 2000, ample=True),
    Scenario("300 cases, negatives weighted 20", from_cells(two_by_two(0.03, 0.8, 0.97), RARE_NEGATIVES), 300),
    Scenario("400 cases, unflagged weighted 25", from_cells(two_by_two(0.05, 0.8, 0.97), FEW_UNFLAGGED), 400),
    Scenario("5,000 weighted, ample cells", from_cells(two_by_two(0.05, 0.8, 0.9), RARE_NEGATIVES), 5000, ample=True),
    Scenario("3 classes, 50 cases", from_cells(many_classes(3, 0.8)), 50),
    Scenario("3 classes, 150 cases, 99% right", from_cells(many_classes(3, 0.99)), 150),
    Scenario("3 classes, ample cells", from_cells(np.eye(3) * 7 + 1), 4000, ample=True),
    Scenario("5 classes with a background", with_background(from_cells(many_classes(5, 0.85, skew=2))), 1000),
    Scenario("20 classes of 15", from_cells(many_classes(20, 0.8)), 300),
    Scenario("100 classes, long tail", from_cells(many_classes(100, 0.8, skew=1)), 7000, cost=2),
    Scenario("1,000 classes of 50", from_cells(many_classes(1000, 0.73)), 50_000, cost=3),
    Scenario("1,000 classes of 50, 99% right", from_cells(many_classes(1000, 0.99)), 50_000, cost=3),
    Scenario("5 labels, 100 cases", dependent_labels(5, 0.08), 100, ROWS),
    Scenario("5 labels, 100 cases, 99% right", dependent_labels(5, 0.01), 100, ROWS),
    Scenario("5 labels, 3,000 cases", dependent_labels(5, 0.1), 3000, ROWS, ample=True, cost=2),
    Scenario("scores, 50 cases, AUC 0.80", binormal(0.5, 1.19), 50, ROWS),
    Scenario("scores, 50 cases, AUC 0.99", binormal(0.5, 3.29), 50, ROWS),
    Scenario("scores, 50 cases, 3% prevalence", binormal(0.03, 1.8), 50, ROWS),
    Scenario("scores, 200 cases, 3% prevalence, AUC 0.99", binormal(0.03, 3.29), 200, ROWS),
    Scenario("scores, 1,000 cases, 3% prevalence", binormal(0.03, 1.19), 1000, ROWS),
    Scenario("scores, 300 cases, overconfident", binormal(0.3, 1.8, overconfidence=3), 300, ROWS),
    Scenario("scores, 500 cases, weighted", binormal(0.1, 1.8, weighted=True), 500, ROWS),
    Scenario("scores, 3,000 cases, ample", binormal(0.3, 1.5), 3000, ROWS, ample=True),
    Scenario("scores, 3,000 cases, overconfident, ample", binormal(0.3, 1.5, 2), 3000, ROWS, ample=True),
    Scenario("scores, 3 classes, 60 cases", class_scores(3, 2), 60, ROWS),
    Scenario("scores, 6 classes, ample", class_scores(6, 1), 12_000, ROWS, ample=True, cost=2),
    Scenario("scores, 100 classes of 50", class_scores(100, 3), 5000, 500_000, cost=4),
]


@dataclass(frozen=True)
class Record:
    given: int
    covered: int
    withheld: float
    width: float
    """The mean width of the interval over the real 95% range of the estimate."""

    @property
    def coverage(self):
        return self.covered / self.given

    @property
    def holds(self):
        return self.coverage >= 0.93 - 2 * (0.93 * 0.07 / self.given) ** 0.5


def record(figures, truth):
    given = [e for e in figures if e.low is not None]
    if len(given) < 20:
        return None
    spread = np.ptp(np.quantile([e.value for e in given], [0.025, 0.975]))
    width = np.mean([e.high - e.low for e in given]) / spread if spread else np.inf
    return Record(len(given), sum(e.low <= truth <= e.high for e in given), 1 - len(given) / len(figures), width)


def simulate(scenario, runs):
    random = np.random.default_rng(1)
    tests = [estimates(scenario.draw(random, scenario.size)) for _ in range(runs)]
    return {metric: record([test[metric] for test in tests], truth) for metric, truth in scenario.truth.items()}
