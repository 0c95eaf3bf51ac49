"""The change in one metric between two releases, with its interval and p-value."""

import math
from collections.abc import Iterable
from itertools import product

import numpy as np
from msgspec.structs import replace
from scipy import special

from reportgen.core.data.cases import ENOUGH_SHARED, Cases, Pair
from reportgen.core.data.ranking import Ranking
from reportgen.core.data.table import Table, Totals
from reportgen.core.data.tally import Floats
from reportgen.core.metrics.catalogue import (
    ACCURACY,
    EVERY_METRIC,
    NO_ANSWER_RATE,
    Metric,
    OfLabelSets,
    OfScores,
    OfTotals,
    Share,
)
from reportgen.core.metrics.label_metrics import (
    applicable,
    bias_shift,
    equals_accuracy,
    evaluated,
    why_no_interval,
    worst_case_value,
)
from reportgen.core.metrics.score_metrics import averaged_metrics, case_values, worst_value
from reportgen.core.result import Change, Estimate, Outcome
from reportgen.core.uncertainty.intervals import TAIL, Draws, Moments, Z, draw_quantile, share_at_most_zero

SIGNIFICANT = 2 * TAIL
SIGNIFICANT_AMONG_MANY = 0.02
"""Chance then makes a release look worse overall in 2.5% of reports, and in some class or group in 1% more."""
ENOUGH_FOR_DELONG = 30
MILD_PSEUDO_CASE = 0.25
"""How far one added case moves in rank between releases. Without it, coverage is 90% at 40 positives and AUC 0.98."""


def _change(metric: Metric, new: float, old: float, low: float, high: float, p: float, method: str) -> Change:
    value, p = float(new - old), float(min(p, 1.0))
    low, high = float(min(low, value)), float(max(high, value))
    outcome: Outcome = "unclear"
    if p < SIGNIFICANT and (low > 0 or high < 0):
        outcome = "better" if (value > 0) == metric.higher_is_better else "worse"
    return Change(value, low, high, p, float(new), float(old), outcome, method)


def _untested(new: float | None, old: float | None, why: str | None) -> Change:
    new, old = (None if value is None or math.isnan(value) else float(value) for value in (new, old))
    value = None if new is None or old is None else new - old
    return Change(value, None, None, None, new, old, "unclear", "none", "undefined_change" if value is None else why)


def corrected(change: Change, level: float) -> Change:
    return change if change.p is not None and change.p < level else replace(change, outcome="unclear")


def unpaired(metric: str, new: Estimate, old: Estimate) -> Change:
    """Newcombe's method: each end of the change combines the matching ends of the two intervals."""
    if (
        new.value is None
        or old.value is None
        or new.low is None
        or new.high is None
        or old.low is None
        or old.high is None
    ):
        return _untested(new.value, old.value, new.why or old.why)
    value = new.value - old.value
    down = math.hypot(new.value - new.low, old.high - old.value)
    up = math.hypot(new.high - new.value, old.value - old.low)
    towards_zero = down if value > 0 else up
    p = 2 * special.ndtr(-Z * abs(value) / towards_zero) if towards_zero else 1.0
    return _change(EVERY_METRIC[metric], new.value, old.value, value - down, value + up, p, "newcombe")


def fixed_and_broken(new: Table, old: Table) -> tuple[int, int]:
    counts = new.mass.counts
    return round(counts[new.is_right & ~old.is_right].sum()), round(counts[old.is_right & ~new.is_right].sum())


def _from_draws(lower: Floats, upper: Floats) -> tuple[Floats, Floats, Floats]:
    p = 2 * np.minimum(share_at_most_zero(lower), share_at_most_zero(-upper))
    return draw_quantile(lower, TAIL), draw_quantile(upper, 1 - TAIL), p


def _drawn(metric: Share | OfTotals, tables: list[Table], draws: Draws) -> Change:
    positive, pseudo = tables[0].cases.positive, tables[0].pseudo_totals
    new, old = (float(evaluated(metric, table.totals, positive)) for table in tables)
    why = why_no_interval(metric, tables[0]) or why_no_interval(metric, tables[1])
    if math.isnan(new - old) or why:
        return _untested(new, old, why)
    moved = [evaluated(metric, table.totals.plus(pseudo), positive) for table in tables]
    truth = tables[0].pseudo_cases.truth
    # A pseudo-case has one truth and gets an answer from each release.
    answers = [(i, j) for i, j in product(range(len(truth)), repeat=2) if truth[i] == truth[j]]
    effects = [moved[0][i] - moved[1][j] for i, j in answers]
    shifts = [bias_shift(metric, value, own, positive) for value, own in zip((new, old), draws.totals, strict=True)]

    def drawn(choice: np.intp) -> Floats:
        ours, theirs = (
            evaluated(metric, own.plus(pseudo.row(row), draws.pseudo), positive) - shift
            for own, row, shift in zip(draws.totals, answers[choice], shifts, strict=True)
        )
        return ours - theirs

    low, high, p = map(float, _from_draws(drawn(np.nanargmin(effects)), drawn(np.nanargmax(effects))))
    method = "draws"
    if isinstance(metric, Share) and not metric.of_class and not tables[0].mass.weighted:
        fixed, broken = fixed_and_broken(*tables)
        p, method = (
            2 * special.betainc(max(fixed, broken), min(fixed, broken) + 1, 0.5) if fixed or broken else 1.0,
            "mcnemar",
        )
    span = metric.most - metric.least
    return _change(metric, new, old, max(low, -span), min(high, span), p, method)


def _of_means(metric: Metric, new: float, old: float, differences: Moments, worst: float) -> Change:
    estimate = differences.estimate(-worst, worst)
    assert estimate.low is not None and estimate.high is not None
    tails = []
    for (mean, variance), is_lower in zip(differences.ends(-worst, worst), (True, False), strict=True):
        size = mean * (1 - mean) / variance if variance else 0.0
        shapes = (size * mean, size * (1 - mean))
        tails.append(special.betainc(*(shapes if is_lower else shapes[::-1]), 0.5) if size > 0 else 1.0)
    return _change(metric, new, old, estimate.low, estimate.high, 2 * min(tails), "paired_means")


def label_changes(tables: list[Table], metrics: Iterable[Metric], draws: Draws) -> dict[str, Change]:
    """The rate of no answers is left out: no pseudo-case moves it, so it keeps the cautious unpaired method."""
    changes = {}
    for metric in applicable(metrics, tables[0]):
        if isinstance(metric, OfLabelSets):
            mass, (new, old) = tables[0].mass, (metric.compute(table.per_cell) for table in tables)
            now, before = (Moments.of(values, mass).mean for values in (new, old))
            changes[metric.id] = _of_means(
                metric, now, before, Moments.of(new - old, mass), worst_case_value(metric, *tables)
            )
        elif isinstance(metric, Share | OfTotals) and metric != NO_ANSWER_RATE:
            changes[metric.id] = _drawn(ACCURACY if equals_accuracy(metric, *tables) else metric, tables, draws)
    return changes


def class_changes(metric: Share, tables: list[Table], draws: Draws) -> list[Change]:
    """Every class at once, each with a pseudo-case of its own that one release gets right and the other wrong."""
    weights, zero = tables[0].pseudo_weights, np.zeros(1)

    def case(cell: str) -> Totals:
        tp, fn, fp, tn = (weights[cell] if cell == kind else zero for kind in ("tp", "fn", "fp", "tn"))
        return Totals.of_class(tp, fn, fp, tn)

    def difference(totals: list[Totals], cells: tuple[str, str], times: Floats | float) -> Floats:
        ours, theirs = (
            metric.compute(own.plus(case(cell), times), 0.0) for own, cell in zip(totals, cells, strict=True)
        )
        return ours - theirs

    options = [("tp", "fn"), ("fn", "tp"), ("fp", "tn"), ("tn", "fp")]
    effects = np.array([difference([table.totals for table in tables], cells, 1.0) for cells in options])
    drawn = [difference(draws.totals, cells, draws.pseudo) for cells in options]
    ends = _from_draws(np.choose(effects.argmin(0), drawn), np.choose(effects.argmax(0), drawn))
    columns = (*(metric.compute(table.totals) for table in tables), *ends)
    return [
        _untested(new, old, None)
        if math.isnan(new - old)
        else _change(metric, new, old, max(low, -1), min(high, 1), p, "draws")
        for new, old, low, high, p in zip(*(column.tolist() for column in columns), strict=True)
    ]


def _mean_change(metric: OfScores, new: Cases, old: Cases) -> Change:
    ours, differences, largest = Moments(), Moments(), 0.0
    values = np.concatenate([block for block, _ in case_values(metric, old)])
    start = 0
    for block, mass in case_values(metric, new):
        ours, largest = ours + Moments.of(block, mass), max(largest, float(block.max()))
        differences += Moments.of(block - values[start : start + mass.size], mass)
        start += mass.size
    worst = worst_value(metric, new, max(largest, float(values.max())))
    return _of_means(metric, ours.mean, ours.mean - differences.mean, differences, worst)


def _auc_change(new: Cases, old: Cases) -> Change | None:
    """DeLong's test. With several classes it is applied to the mean of their AUCs."""
    assert new.scores and old.scores
    metric, mass = EVERY_METRIC["roc_auc"], new.mass
    influences, aucs, sides = np.zeros(mass.size), [], []
    for label, values in zip(new.scores.of, new.scores.values, strict=True):
        truly = new.truly(label)
        if truly.all() or not truly.any() or label == new.background:
            continue
        earlier = old.scores.values[old.scores.of.index(label)]
        ours, theirs = (Ranking(own, truly.__getitem__, mass).placements(own, truly) for own in (values, earlier))
        for rows in (truly, ~truly):
            moved = ours[rows] - theirs[rows]
            side = Moments.of(moved, mass.take(rows))
            unbiased = math.sqrt(side.effective_size / max(side.effective_size - 1, 1))
            influences[rows] += (moved - side.mean) / side.weight * unbiased
            sides.append(side)
        aucs.append([Moments.of(own[truly], mass.take(truly)).mean for own in (ours, theirs)])
    if not aucs:
        return None
    now, before = np.mean(aucs, axis=0).tolist()
    error = math.sqrt((mass.squares * influences**2).sum()) / len(aucs)
    smallest = min(side.effective_size for side in sides)
    # The normal interval fails in a small class, and has no width when the two rankings agree.
    is_regular = smallest >= ENOUGH_FOR_DELONG and error > 1e-12
    pseudo = (MILD_PSEUDO_CASE if is_regular else 1.0) / (smallest + 1) / len(aucs)
    half = Z * math.hypot(error, pseudo) + pseudo
    z = abs(now - before) / error if is_regular else max(abs(now - before) - pseudo, 0) / math.hypot(error, pseudo)
    p = 2 * special.ndtr(-z)
    return _change(metric, now, before, max(now - before - half, -1), min(now - before + half, 1), p, "delong")


def score_changes(pair: Pair, metrics: Iterable[Metric]) -> dict[str, Change]:
    new, old, wanted = pair.new, pair.old, list(metrics)
    if not (new.scores and old.scores and new.scores.of) or set(new.scores.of) != set(old.scores.of):
        return {}
    if lacking := [rows for rows in (new.unscored, old.unscored) if rows is not None]:
        both = np.flatnonzero(~np.any(lacking, axis=0))
        new, old = new.take(both), old.take(both)
    if new.mass.size < ENOUGH_SHARED * pair.new.mass.size:
        return {}
    changes = {m.id: _mean_change(m, new, old) for m in averaged_metrics(old, averaged_metrics(new, wanted))}
    auc = _auc_change(new, old) if any(metric.id == "roc_auc" for metric in wanted) else None
    return changes | ({"roc_auc": auc} if auc else {})
