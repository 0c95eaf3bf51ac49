"""The methods for clusters, against really leaving out each cluster and the formulas in docs/statistics.md."""

import numpy as np
import pytest
from msgspec.structs import replace
from pytest import approx
from scipy import stats
from scipy.special import expit, softmax
from sklearn import metrics as sk

from reportgen.core.data.ranking import Ranking
from reportgen.core.data.table import Table
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.core.uncertainty.clusters import labels
from reportgen.core.uncertainty.clusters.scores import ScoreSpreads, _influence_on_average_precision
from reportgen.core.uncertainty.clusters.spread import ClusteredValues, Spread, bounds, widened_change
from tests.core.build import (
    analysis,
    cases_of,
    changes_by_class,
    changes_of_labels,
    column,
    ends,
    estimate,
    figures,
    metric_named,
    of_label_sets,
)
from tests.core.references import Z

RANDOM = np.random.default_rng(1)
CLUSTERS = np.repeat(np.arange(24), RANDOM.integers(4, 24, size=24))
ROWS = len(CLUSTERS)
TRULY = RANDOM.random(ROWS) < 0.45
WEIGHTS = RANDOM.uniform(0.5, 2, ROWS)


def scores_with_good_and_bad_clusters():
    skill = RANDOM.normal(1, 2, 24)[CLUSTERS]
    return expit(skill * (2 * TRULY - 1) + RANDOM.normal(size=ROWS))


SCORES, OLD_SCORES = scores_with_good_and_bad_clusters(), scores_with_good_and_bad_clusters()
SAID, OLD_SAID = SCORES >= 0.5, OLD_SCORES >= 0.5
NEW, OLD = (cases_of(TRULY, own >= 0.5, scores=own, weight=WEIGHTS, clusters=CLUSTERS) for own in (SCORES, OLD_SCORES))


def kish(among=True):
    sizes = np.bincount(CLUSTERS, WEIGHTS * among)
    return sizes.sum() ** 2 / (sizes**2).sum()


def left_out(figure):
    """The figure of some weights, and how it moves without each cluster."""
    whole = figure(WEIGHTS)
    return whole, np.array([whole - figure(WEIGHTS * (cluster != CLUSTERS)) for cluster in range(24)])


def of_answers(score, said=SAID, **options):
    return left_out(lambda weights: score(TRULY, said, sample_weight=weights, **options))


def degrees_of(moves, clusters):
    squares = moves**2
    return min(2 * squares.sum() ** 2 / ((squares - squares.mean()) ** 2).sum(), clusters - 1)


def korn_graubard(share, moves, clusters, tail=0.025):
    def shrunk(size, degrees):
        return size * (stats.norm.ppf(tail) / stats.t.ppf(tail, degrees)) ** 2

    seen = share * (1 - share) / (moves**2).sum()
    size = max(shrunk(seen, degrees_of(moves, clusters)), shrunk(min(seen, clusters), clusters - 1))
    hits, others = share * size, (1 - share) * size
    return stats.beta.ppf(tail, hits, others + 1), stats.beta.ppf(1 - tail, hits + 1, others)


def with_pseudo_cluster(share, moves, clusters, unseen):
    def end(value, level):
        mean = (share + unseen * value) / (1 + unseen)
        variance = ((moves**2).sum() + (unseen * (value - mean)) ** 2) / (1 + unseen) ** 2
        size = mean * (1 - mean) / variance
        return stats.beta.ppf(level, size * mean, size * (1 - mean))

    low, high = korn_graubard(share, moves, clusters)
    return min(low, end(0, 0.025)), max(high, end(1, 0.975))


def unseen_of(values, among=slice(None)):
    return ClusteredValues(CLUSTERS[among], values[among], WEIGHTS[among], WEIGHTS[among] ** 2).unseen


def test_shares_have_korn_and_graubards_interval(monkeypatch):
    monkeypatch.setattr(labels, "WORK_AT_ONCE", 150)
    found = figures(NEW)
    assert ends(found.metrics["accuracy"]) == approx(korn_graubard(*of_answers(sk.accuracy_score), kish()))
    assert ends(found.metrics["precision"]) == approx(korn_graubard(*of_answers(sk.precision_score), kish(SAID)))
    of_others = of_answers(sk.recall_score, pos_label=0)
    assert ends(found.per_class["0"]["recall"]) == approx(korn_graubard(*of_others, kish(~TRULY)))
    highs = uncertainty_of(NEW).upper_bounds(Table.of(NEW), metric_named("recall"), 0.01)
    assert highs[0] == approx(korn_graubard(*of_others, kish(~TRULY), 0.01)[1])


def test_other_figures_are_put_on_a_scale_from_0_to_1():
    mcc, moves = of_answers(sk.matthews_corrcoef)
    clusters = min(4 / (1 / kish(TRULY) + 1 / kish(~TRULY)), kish())
    stretched = 2 * np.array(korn_graubard((mcc + 1) / 2, moves / 2, clusters)) - 1
    assert ends(estimate(NEW, "mcc")) == approx(stretched)
    odds, moves = left_out(lambda weights: sk.class_likelihood_ratios(TRULY, SAID, sample_weight=weights)[0])
    shares = np.array(korn_graubard(odds / (1 + odds), moves / (1 + odds) ** 2, min(kish(TRULY), kish(~TRULY))))
    assert ends(estimate(NEW, "positive_likelihood_ratio")) == approx(shares / (1 - shares))


def test_a_mean_over_label_sets_leaves_out_clusters_too():
    truth, said = np.c_[TRULY, ~TRULY, TRULY], np.c_[SAID, ~SAID, TRULY]
    (cases,) = of_label_sets(truth, said, weight=WEIGHTS, clusters=CLUSTERS)
    loss = left_out(lambda weights: sk.hamming_loss(truth, said, sample_weight=weights))
    assert ends(estimate(cases, "hamming_loss")) == approx(korn_graubard(*loss, kish()))


def test_a_cluster_says_as_much_as_one_case_and_without_variance_no_more():
    def high_end(moves):
        return bounds(np.array([0.5]), Spread(np.array(moves)[:, None], np.array([8.0])), 0, 1)[1][0]

    size = 8 * (Z / stats.t.ppf(0.975, 7)) ** 2
    one_case_each = stats.beta.ppf(0.975, size / 2 + 1, size / 2)
    assert [high_end([0.0] * 8), high_end([0.17] + [0.0] * 7)] == approx([one_case_each] * 2)
    assert high_end([np.nan] + [0.0] * 7) == 1


def test_a_mean_of_scores_allows_for_a_pseudo_cluster():
    losses = (SCORES - TRULY) ** 2
    brier = left_out(lambda weights: np.average(losses, weights=weights))
    assert ends(estimate(NEW, "brier")) == approx(with_pseudo_cluster(*brier, kish(), unseen_of(losses)))
    table = Table.of(NEW)
    cost = uncertainty_of(NEW).mean_estimate(table, 3.0 * ~table.is_right, 3)
    wrong = 1.0 * (SAID != TRULY)
    share = left_out(lambda weights: np.average(wrong, weights=weights))
    assert ends(cost) == approx(3 * np.array(with_pseudo_cluster(*share, kish(), unseen_of(wrong))))


def test_the_pseudo_cluster_grows_with_the_intraclass_correlation():
    values = np.array([1, 2, 4, 6, 9, 10.0])
    alikeness = 1 - np.var(values.reshape(3, 2), axis=1, ddof=1).mean() / np.var(values, ddof=1)
    rows = ClusteredValues(np.repeat([0, 1, 2], 2), values, np.full(6, 2.0), np.full(6, 4.0))
    assert (rows.alikeness, rows.unseen) == approx((alikeness, 1 / 6 + alikeness * (1 / 3 - 1 / 6)))


def auc_moves(scores, truly):
    """DeLong's placements, and the sum of how their mean on each side moves."""
    beats = np.sign(scores[:, None] - scores) / 2 + 0.5
    placements = np.where(truly, np.average(beats, 1, WEIGHTS * ~truly), np.average(beats, 0, WEIGHTS * truly))
    sides = [
        left_out(lambda weights, side=side: np.average(placements, weights=weights * side)) for side in (truly, ~truly)
    ]
    unseen = max(unseen_of(placements, side) for side in (truly, ~truly)) / 4
    return sides[0][0], sides[0][1] + sides[1][1], min(kish(truly), kish(~truly)), unseen


def test_the_auc_sums_placements_by_cluster():
    assert ends(estimate(NEW, "roc_auc")) == approx(with_pseudo_cluster(*auc_moves(SCORES, TRULY)))


def test_a_mean_auc_averages_the_moves_of_its_classes():
    random = np.random.default_rng(0)
    truth = random.integers(3, size=ROWS)
    skill = random.normal(1, 2, 24)[CLUSTERS, None]
    scores = softmax(random.normal(size=(ROWS, 3)) + skill * np.eye(3)[truth], axis=1)
    found = figures(cases_of(truth, scores=scores, weight=WEIGHTS, clusters=CLUSTERS, background=0), "roc_auc")
    first, second = (auc_moves(scores[:, label], truth == label) for label in (1, 2))
    assert ends(found.per_class["2"]["roc_auc"]) == approx(with_pseudo_cluster(*second))
    auc, moves = ((first[part] + second[part]) / 2 for part in (0, 1))
    expected = with_pseudo_cluster(
        auc, moves, min(4 / (1 / first[2] + 1 / second[2]), 24), max(first[3], second[3]) / 2
    )
    assert ends(found.metrics["roc_auc"]) == approx(expected)


def test_a_rows_influence_on_average_precision_is_the_slope_in_its_weight():
    def slope(row):
        more, less = (WEIGHTS + step * (np.arange(ROWS) == row) for step in (1e-5, -1e-5))
        precisions = [sk.average_precision_score(TRULY, SCORES, sample_weight=weights) for weights in (more, less)]
        return (precisions[0] - precisions[1]) / 2e-5

    influences = _influence_on_average_precision(Ranking.of(NEW, 1), SCORES, TRULY, ~TRULY)
    rows = [*range(0, ROWS, 25), SCORES.argmin(), np.where(TRULY, SCORES, 2).argmin()]
    assert influences[rows] / (WEIGHTS @ TRULY) == approx(list(map(slope, rows)), abs=1e-8)
    moves = np.bincount(CLUSTERS, WEIGHTS * influences) / (WEIGHTS @ TRULY - np.bincount(CLUSTERS, WEIGHTS * TRULY))
    found = estimate(NEW, "average_precision")
    clusters, unseen = min(kish(TRULY), kish(~TRULY)), unseen_of(influences, TRULY) / 4
    assert ends(found) == approx(with_pseudo_cluster(found.value, moves, clusters, unseen))


def test_calibration_leaves_out_clusters_too():
    bins = np.ceil(SCORES * 10).astype(int) - 1
    top = left_out(lambda weights: np.average(TRULY, weights=weights * (bins == 9)))
    assert ends(analysis(NEW).calibration[-1].happened) == approx(korn_graubard(*top, kish(bins == 9)))

    def sums(values):
        return np.bincount(CLUSTERS * 10 + bins, WEIGHTS * values, 240).reshape(24, 10)

    gaps = sums(TRULY - SCORES)
    signed = (TRULY - SCORES) * np.sign(gaps.sum(0))[bins]
    error, moves = left_out(lambda weights: np.average(signed, weights=weights))
    rows = ClusteredValues(CLUSTERS, SCORES - TRULY, WEIGHTS, WEIGHTS**2)
    noise = np.sqrt(np.maximum((gaps**2).sum(0), rows.alikeness * (sums(SCORES) * sums(1 - SCORES)).sum(0)))
    added = noise[abs(gaps.sum(0)) <= 3 * noise].sum() * np.sqrt(2 / np.pi) / WEIGHTS.sum()
    spread, found_added = ScoreSpreads(NEW, CLUSTERS).of_calibration_error()
    assert (*spread.moves, spread.unseen, found_added) == approx((*moves, rows.unseen, added))
    low, high = with_pseudo_cluster(error, moves, kish(), rows.unseen)
    assert ends(estimate(NEW, "ece")) == approx((max(low - added, 0), high))


def t_test(new, old, clusters):
    change, moves = new[0] - old[0], new[1] - old[1]
    error, degrees = np.sqrt((moves**2).sum()), degrees_of(moves, clusters)
    margin = stats.t.ppf(0.975, degrees) * error
    return change - margin, change + margin, 2 * stats.t.sf(abs(change) / error, degrees)


def test_a_change_has_a_t_test_on_its_moves():
    found = changes_of_labels(NEW, OLD, "accuracy")["accuracy"]
    both = (of_answers(sk.accuracy_score, said) for said in (SAID, OLD_SAID))
    assert (*ends(found), found.p, found.method) == approx((*t_test(*both, kish()), "clusters"))
    found = changes_by_class(NEW, OLD, "recall")[0]
    both = (of_answers(sk.recall_score, said, pos_label=0) for said in (SAID, OLD_SAID))
    assert (*ends(found), found.p) == approx(t_test(*both, kish(~TRULY)))
    fixed_and_broken = [
        ((said == TRULY) & (other != TRULY)).sum() for said, other in ((SAID, OLD_SAID), (OLD_SAID, SAID))
    ]
    assert list(uncertainty_of(NEW).against(OLD).fixed_and_broken()) == fixed_and_broken


def test_a_change_in_scores_allows_for_a_pseudo_cluster():
    found = changes_of_labels(NEW, OLD, "roc_auc")["roc_auc"]
    new, old = auc_moves(SCORES, TRULY), auc_moves(OLD_SCORES, TRULY)
    _, high, p = t_test(new, old, new[2])
    shift = max(new[3], old[3]) / 4
    padded = found.value + Z * np.hypot(np.sqrt(((new[1] - old[1]) ** 2).sum()), shift) + shift
    assert (found.high, found.p) == approx((max(high, padded), p))


@pytest.mark.parametrize(("value", "p"), [(0.1, 2 / 2**6), (0.0, 1)])
def test_a_change_that_no_cluster_moves_has_a_sign_test(value, p):
    narrow = replace(
        changes_of_labels(NEW, OLD)["accuracy"], value=value, new=0.5 + value, old=0.5, low=value, high=value, p=0
    )
    found = widened_change(metric_named("accuracy"), narrow, Spread(np.zeros(6), np.array(6.0)))
    margin = 1 - 0.025 ** (1 / 6)
    assert (*ends(found), found.p) == approx((value - margin, value + margin, p))
    unknown = widened_change(metric_named("accuracy"), narrow, Spread(np.full(6, np.nan), np.array(6.0)))
    assert (*ends(unknown), unknown.p, unknown.outcome, unknown.why) == (None, None, None, "unclear", "few_clusters")


def test_a_groups_excess_of_misses_is_tested_on_each_clusters_part():
    is_bad = (np.bincount(CLUSTERS, SAID != TRULY) / np.bincount(CLUSTERS) > 0.4)[CLUSTERS]
    site = column(np.where(np.arange(ROWS) % 7 == 0, 2, is_bad))
    tests = uncertainty_of(replace(NEW, slices={"site": site})).group_tests()
    misses = next(excess for excess in tests.excesses({"site": [column(range(3))]}) if excess.kind == "miss")
    residuals = WEIGHTS * TRULY * (~SAID - np.average(~SAID, weights=WEIGHTS * TRULY))
    is_inside = site.codes == 1
    parts = np.bincount(CLUSTERS, residuals * (is_inside - np.average(is_inside, weights=WEIGHTS * TRULY)))
    z = residuals @ is_inside / np.sqrt((parts**2).sum())
    assert (misses.z[1], misses.p[1]) == approx((z, stats.norm.sf(z)))
    first, second = (set(half.cases.clusters) for half in tests.halves())
    assert first | second == set(range(24)) and not first & second and 6 < len(first) < 18


def test_too_many_clusters_are_left_out_in_bundles():
    assert labels.bundled(np.array([7, 3, 7, 90]), work=10).tolist() == [1, 0, 1, 2]
    assert labels.bundled(np.arange(1000), work=10**6).tolist() == [*range(200)] * 5
    assert labels.bundled(np.arange(1000), work=8000).max() == 499


def test_the_mistakes_of_a_cluster_count_as_one():
    size = kish(SAID != TRULY)
    low = (0.5 + Z**2 / size / 2 - Z * np.sqrt(0.25 / size + (Z / size / 2) ** 2)) / (1 + Z**2 / size)
    assert uncertainty_of(NEW).least_share_of_mistakes(Table.of(NEW), 0.5) == approx(low)
