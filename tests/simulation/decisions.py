"""How often findings and paired intervals are wrong, and how often a planted fault is found."""

import datetime

import numpy as np

from reportgen.core.data.cases import Baseline, Coded, Pair, Rivals, Scores, Study
from reportgen.core.data.tally import Mass
from reportgen.core.evaluation import evaluate_study
from reportgen.core.models.contest import evaluate_rivals
from reportgen.core.result import About, Reading, Style
from reportgen.core.review.weaknesses import weaknesses
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.settings import Settings
from tests.simulation.scenarios import METRICS, binormal, coded, estimates, record


def answers(random, truth, classes, error):
    return np.where(
        random.random(len(truth)) < error, (truth + random.integers(1, classes, len(truth))) % classes, truth
    )


def column(codes):
    return Coded(codes, [str(code) for code in range(codes.max() + 1)])


def raised(cases, baseline=None):
    study = Study(cases, Reading([], cases.mass.cases, {}, []), baseline)
    result = evaluate_study(study, Settings(), [], About(datetime.date(2027, 1, 1), "case"))
    return {finding.id for finding in result.findings}


def regression_by_chance(size, classes=2, groups=0):
    def once(random):
        truth, difficulty = random.integers(classes, size=size), random.beta(0.5, 2.5, size)
        slices = {"group": column(random.integers(groups, size=size))} if groups else {}
        new, old = (
            coded(classes, truth, answers(random, truth, classes, difficulty), Mass(size), slices=slices) for _ in "12"
        )
        return "regression" in raised(new, Baseline("old", "id", old, Pair.of(new, old)))

    return once


def weak_slice_by_chance(size, columns, classes=2, weighted=False):
    """Groups differ in their mix of classes, and classes in their error rates. Neither is a weakness."""

    def once(random):
        slices = {f"column {place}": column(random.integers(groups, size=size)) for place, groups in enumerate(columns)}
        lean = 0.5 + 3 * slices["column 0"].codes / columns[0]
        truth = (random.random(size) ** lean * classes).astype(int)
        said = answers(random, truth, classes, np.linspace(0.03, 0.3, classes)[truth])
        weight = random.lognormal(0, 0.8, size)
        mass = Mass(size, None, weight, weight**2) if weighted else Mass(size)
        return any(weaknesses(coded(classes, truth, said, mass, slices=slices)))

    return once


def planted_segment_found(random, size=20_000):
    slices = {
        name: column(random.integers(groups, size=size)) for name, groups in zip("abcd", (4, 5, 3, 8), strict=True)
    }
    truth, inside = random.integers(2, size=size), (slices["a"].codes == 1) & (slices["b"].codes == 2)
    cases = coded(2, truth, answers(random, truth, 2, np.where(inside, 0.15, 0.05)), Mass(size), slices=slices)
    return any(segment.conditions == {"a": "1", "b": "2"} for segment in weaknesses(cases)[1])


def miscalibrated_by_chance(size):
    return lambda random: "miscalibrated" in raised(binormal(0.2, 1.5)(random, size))


BY_CHANCE = {
    "`regression`, 2 classes, 500 cases": (regression_by_chance(500), 1),
    "`regression`, 50 slices, 10,000 cases": (regression_by_chance(10_000, groups=50), 4),
    "`regression`, 100 classes, 10,000 cases": (regression_by_chance(10_000, classes=100), 4),
    "`weak_slice`, 2 groups, 2,000 cases": (weak_slice_by_chance(2000, [2]), 1),
    "`weak_slice`, 50 slices, 10,000 cases": (weak_slice_by_chance(10_000, [50]), 1),
    "`weak_slice`, 5 columns of 10, 20,000 cases": (weak_slice_by_chance(20_000, [10] * 5), 1),
    "`weak_slice`, 50 slices, 100 classes": (weak_slice_by_chance(10_000, [50], classes=100), 1),
    "`weak_slice`, 50 slices, weighted": (weak_slice_by_chance(10_000, [50], weighted=True), 1),
    "`miscalibrated`, 50 cases": (miscalibrated_by_chance(50), 1),
    "`miscalibrated`, 200,000 cases": (miscalibrated_by_chance(200_000), 4),
}


def equal_models(count, size, classes, runs):
    """How often one is called the clear best, and how often the first, as good as any, is called behind."""
    random = np.random.default_rng(4)
    wrongly = []
    for _ in range(runs):
        truth, difficulty = random.integers(classes, size=size), random.beta(0.5, 2.5, size)
        every = (coded(classes, truth, answers(random, truth, classes, difficulty), Mass(size)) for _ in range(count))
        studies = {str(place): Study(cases, Reading([], size, {}, [])) for place, cases in enumerate(every)}
        about = About(datetime.date(2027, 1, 1), "case")
        models = evaluate_rivals(Rivals(studies, "id", []), Settings(), [], about, Style()).models
        wrongly.append((sum(model.tied_with_best for model in models.values()) == 1, not models["0"].tied_with_best))
    return np.mean(wrongly, axis=0)


EQUAL_MODELS = [(2, 300, 2), (2, 5000, 2), (3, 2000, 2), (5, 2000, 4), (10, 2000, 2), (20, 2000, 2)]


def rate(once, runs):
    random = np.random.default_rng(2)
    return np.mean([once(random) for _ in range(runs)])


def two_releases(random, size, prevalence, separation):
    """The new one is a little worse, and errs on much the same cases."""
    truth = (random.random(size) < prevalence).astype(np.int8)
    old = random.normal(size=size) + separation * (truth - 0.5)
    releases = []
    for score in (old + 0.4 * random.normal(size=size), old):
        scores = Scores(1 / (1 + np.exp(-separation * score[None])), (1,), "probability")
        releases.append(coded(2, truth, (score > 0).astype(np.int8), Mass(size), scores=scores))
    return releases


def paired_coverage(size, prevalence, separation, runs):
    random = np.random.default_rng(3)
    new, old = map(estimates, two_releases(random, 2_000_000, prevalence, separation))
    tests = []
    for _ in range(runs):
        pair = Pair.of(*two_releases(random, size, prevalence, separation))
        tests.append(uncertainty_of(pair.new).against(pair.old, effort=0.2).changes(METRICS))
    return {m: record([test[m] for test in tests if m in test], new[m].value - old[m].value) for m in tests[0]}
