"""The methods of docs/statistics.md, written plainly: a row for each case, every pair compared, many draws."""

from itertools import product

import numpy as np
from pytest import approx
from scipy import special

Z = special.ndtri(0.975)
DRAWS = 30_000


def clopper_pearson(hits, misses):
    low = special.betaincinv(hits, misses + 1, 0.025) if hits else 0.0
    return low, special.betaincinv(hits + 1, misses, 0.975) if misses else 1.0


def typical(weights):
    """The weight of the case that a random unit of weight belongs to."""
    return np.average(weights, weights=weights)


def effective_size(weights):
    return np.sum(weights) / typical(weights)


def mean_and_variance(values, weights):
    """Of a weighted mean, by linearisation."""
    mean = np.average(values, weights=weights)
    return mean, np.sum((weights * (values - mean)) ** 2) / np.sum(weights) ** 2


def with_case(values, weights, value, weight=None):
    return mean_and_variance(np.append(values, value), np.append(weights, weight or typical(weights)))


def beta_shapes(mean, variance):
    size = mean * (1 - mean) / variance
    return size * mean, size * (1 - mean)


def beta_end(mean, variance, share):
    return special.betaincinv(*beta_shapes(mean, variance), share) if variance > 1e-20 else mean


def mean_interval(values, weights=None, least=0.0, most=1.0, pseudo=(None, None)):
    """`pseudo` holds the weights of the cases added at each end."""
    weights = np.ones(len(values)) if weights is None else weights
    scaled = (np.asarray(values) - least) / (most - least)
    low = beta_end(*with_case(scaled, weights, 0, pseudo[0]), 0.025)
    high = beta_end(*with_case(scaled, weights, 1, pseudo[1]), 0.975)
    return least + (most - least) * low, least + (most - least) * high


def mean_change(differences, weights, worst):
    """The ends, and twice the smaller of the two Betas' tails beyond no change."""
    scaled = (differences + worst) / (2 * worst)
    under = special.betainc(*beta_shapes(*with_case(scaled, weights, 0)), 0.5)
    over = special.betainc(*beta_shapes(*with_case(scaled, weights, 1))[::-1], 0.5)
    return *mean_interval(differences, weights, -worst, worst), min(1, 2 * under, 2 * over)


def placements(truly, scores, weights):
    """DeLong's: for each case, the share of the other class that it is rightly ranked against. Ties count half."""
    wins = (1 + np.sign(scores[truly, None] - scores[~truly])) / 2
    placed = np.empty(len(scores))
    placed[truly] = np.average(wins, axis=1, weights=weights[~truly])
    placed[~truly] = np.average(wins, axis=0, weights=weights[truly])
    return placed


def simulated(figure, counts, added, weights=1.0, unbiased=False):
    """The ends of a figure of a table's cells, and the p-value for 0. `added` lists tables of one pseudo-case each."""
    random, counts = np.random.default_rng(0), np.asarray(counts, float)
    draws = random.standard_gamma(counts, (DRAWS, *counts.shape)) * weights
    shift = 2 * (figure(draws).mean() - figure(counts * weights)) if unbiased else 0
    by_effect = sorted(added, key=lambda case: figure(counts * weights + case))
    lower, upper = (
        figure(draws + np.multiply.outer(random.standard_exponential(DRAWS), case)) - shift
        for case in (by_effect[0], by_effect[-1])
    )
    p = 2 * min(np.mean(lower <= 0), np.mean(upper >= 0), 0.5)
    return np.quantile(lower, 0.025), np.quantile(upper, 0.975), p


def single_cases(shape, weights=1.0):
    """Every table of this shape that holds one case."""
    return [
        np.eye(np.prod(shape))[np.ravel_multi_index(cell, shape)].reshape(shape) * weights
        for cell in product(*map(range, shape))
    ]


def near(low, high, within=0.05):
    """Ends from 10,000 draws stray by about a hundredth of the width."""
    return approx((low, high), abs=within * (high - low))


def diagonal(matrix):
    return np.einsum("...ii->...i", matrix)


def recalls(matrix):
    return diagonal(matrix) / matrix.sum(-1)


def precisions(matrix):
    return diagonal(matrix) / matrix.sum(-2)


def f1_scores(matrix):
    return 2 * diagonal(matrix) / (matrix.sum(-1) + matrix.sum(-2))


def accuracy(matrix):
    return diagonal(matrix).sum(-1) / matrix.sum((-1, -2))


def kappa(matrix):
    by_chance = (matrix.sum(-1) * matrix.sum(-2)).sum(-1) / matrix.sum((-1, -2)) ** 2
    return (accuracy(matrix) - by_chance) / (1 - by_chance)


OF_MATRIX = {
    "accuracy": accuracy,
    "kappa": kappa,
    "recall": lambda matrix: recalls(matrix)[..., 1],
    "f1": lambda matrix: f1_scores(matrix)[..., 1],
    "false_positive_rate": lambda matrix: 1 - recalls(matrix)[..., 0],
    "positive_likelihood_ratio": lambda matrix: recalls(matrix)[..., 1] / (1 - recalls(matrix)[..., 0]),
    "balanced_accuracy": lambda matrix: recalls(matrix).mean(-1),
    "macro_precision": lambda matrix: precisions(matrix).mean(-1),
    "macro_f1": lambda matrix: f1_scores(matrix).mean(-1),
    "weighted_f1": lambda matrix: (f1_scores(matrix) * matrix.sum(-1)).sum(-1) / matrix.sum((-1, -2)),
}
"""Functions of confusion matrices, which may be stacked."""


def is_average(metric):
    return metric.startswith(("macro", "weighted", "balanced"))
