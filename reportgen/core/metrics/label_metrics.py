"""The metrics that labels alone support, with their intervals and no-skill references."""

from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.table import Table, Totals, amount
from reportgen.core.data.tally import Floats
from reportgen.core.metrics.catalogue import (
    ACCURACY,
    NO_ANSWER_RATE,
    Metric,
    OfLabelSets,
    OfTotals,
    Share,
    needs_scores,
)
from reportgen.core.result import Counts, Estimate, Metrics, Overall, undefined
from reportgen.core.uncertainty.intervals import TAIL, Draws, Moments, bounded, draw_quantile, share_end

SMALL_CLASS = 10
MOST_LEANING = 0.1
"""An average gets no interval when more than this share of it comes from small classes."""


def share_bounds(metric: Share, table: Table, tail: float = TAIL) -> tuple[Floats, Floats]:
    """For every class at once. An F score is bounded through the plain proportion that it is a function of."""
    top, rest = metric.parts(table.totals)
    top_square, rest_square = metric.parts(table.squares, power=2)
    weights = table.pseudo_weights
    good = np.max([weights[cell] for cell in metric.top], axis=0)
    bad = np.max([times * weights[cell] for cell, times in metric.rest.items()], axis=0)
    low = share_end(top, rest + bad, top_square, rest_square + bad**2, tail)
    high = share_end(top + good, rest, top_square + good**2, rest_square, 1 - tail)
    return metric.gain * low / (1 + (metric.gain - 1) * low), metric.gain * high / (1 + (metric.gain - 1) * high)


def share_estimates(metric: Share, table: Table) -> list[Estimate]:
    columns = (metric.compute(table.totals), *share_bounds(metric, table), metric.compute(table.chance))
    return [
        bounded(value, low, high, chance) if value == value else undefined(metric.why)
        for value, low, high, chance in zip(*(column.tolist() for column in columns), strict=True)
    ]


def evaluated(metric: Share | OfTotals, totals: Totals, positive: int | None) -> Floats:
    """One value for each leading entry of the totals."""
    return metric.compute(totals.only(positive) if metric.of_class and positive is not None else totals)[..., 0]


def why_no_interval(metric: Metric, table: Table) -> str | None:
    is_average = isinstance(metric, OfTotals) and metric.average in ("macro", "weighted")
    sizes, is_balanced = table.counts.actual, metric.id == "balanced_accuracy"
    if (is_average or metric.id == "kappa") and table.cases.sets is None and np.count_nonzero(sizes) < 2:
        return "one_class"
    if not is_average or (is_balanced and table.cases.task.is_yes_or_no):
        return None
    included = sizes > 0 if is_balanced else table.averaged
    pull = included * (table.totals.actual if metric.id.startswith("weighted") else 1.0)
    return "small_classes" if pull[sizes < SMALL_CLASS].sum() > MOST_LEANING * pull.sum() else None


def bias_shift(metric: Share | OfTotals, value: float, draws: Totals, positive: int | None) -> float:
    """An average of many small ratios is biased, and draws around it are biased once more."""
    if not isinstance(metric, OfTotals) or metric.average not in ("macro", "weighted"):
        return 0.0
    return 2 * (float(evaluated(metric, draws, positive).mean()) - value)


def equals_accuracy(metric: Metric, *tables: Table) -> bool:
    cases = tables[0].cases
    if not isinstance(metric, OfTotals) or cases.sets or cases.background is not None:
        return False
    if metric.id in ("micro_recall", "weighted_recall"):
        return True
    return metric.average == "micro" and all(table.answers_only_true_classes for table in tables)


def _drawn_estimate(metric: OfTotals, table: Table, draws: Draws) -> Estimate:
    positive = table.cases.positive
    value, chance = (float(evaluated(metric, totals, positive)) for totals in (table.totals, table.chance))
    if np.isnan(value):
        lacks_a_class = metric.of_class and not 0 < table.totals.actual[positive] < table.totals.total[0]
        return undefined("one_class" if lacks_a_class else metric.why)
    if why := why_no_interval(metric, table):
        return Estimate(value, None, None, why, None if np.isnan(chance) else chance)
    moved = evaluated(metric, table.totals.plus(table.pseudo_totals), positive)
    shift = bias_shift(metric, value, draws.totals[0], positive)

    def end(pseudo_case: np.intp, share: float) -> float:
        padded = draws.totals[0].plus(table.pseudo_totals.row(int(pseudo_case)), draws.pseudo)
        bound = draw_quantile(evaluated(metric, padded, positive), share) - shift
        return float(np.clip(bound, metric.least, metric.most))

    return bounded(value, end(np.nanargmin(moved), TAIL), end(np.nanargmax(moved), 1 - TAIL), chance)


def worst_case_value(metric: OfLabelSets, *tables: Table) -> float:
    """With hundreds of labels no case gets them all wrong: the worst swaps the largest set for another."""
    if metric.higher_is_better or any(table.is_unanswered.any() for table in tables):
        return 1.0
    largest = max(float(max(table.per_cell.actual.max(), table.per_cell.predicted.max(), 1)) for table in tables)
    return min(1.0, 2 * largest / tables[0].classes)


def _label_set_estimate(metric: OfLabelSets, table: Table) -> Estimate:
    shares = table.totals.actual / table.totals.total
    no_skill = None if metric.higher_is_better else float(np.minimum(shares, 1 - shares).mean())
    return Moments.of(metric.compute(table.per_cell), table.mass).estimate(0, worst_case_value(metric, table), no_skill)


def applicable(metrics: Iterable[Metric], table: Table) -> list[Metric]:
    cases = table.cases
    return [
        metric
        for metric in metrics
        if cases.task.name in metric.tasks
        and not needs_scores(metric)
        and (cases.positive is not None or not metric.of_class)
    ]


def label_metrics(table: Table, metrics: Iterable[Metric], effort: float = 1.0) -> Metrics:
    wanted = applicable(metrics, table)
    draws = Draws.of(table, effort=effort) if any(isinstance(metric, OfTotals) for metric in wanted) else None
    exact = share_estimates(ACCURACY, table)[0]
    estimates = {}
    for metric in wanted:
        if equals_accuracy(metric, table):
            estimates[metric.id] = exact
        elif isinstance(metric, Share) and metric.of_class:
            estimates[metric.id] = share_estimates(metric, table)[table.cases.positive or 0]
        elif metric == NO_ANSWER_RATE:
            estimates[metric.id] = replace(share_estimates(NO_ANSWER_RATE, table)[0], no_skill=None)
        elif isinstance(metric, Share):
            commonest = np.bincount(table.truth, table.mass.weights).max() / table.totals.total[0]
            estimates[metric.id] = replace(exact, no_skill=min(float(commonest), 1.0))
        elif isinstance(metric, OfLabelSets):
            estimates[metric.id] = _label_set_estimate(metric, table)
        elif isinstance(metric, OfTotals) and draws:
            estimates[metric.id] = _drawn_estimate(metric, table, draws)
    return estimates


def class_metrics(table: Table, metrics: Iterable[Metric]) -> dict[str, Metrics]:
    columns = {m.id: share_estimates(m, table) for m in metrics if isinstance(m, Share) and m.of_class}
    return {
        name: {metric: column[label] for metric, column in columns.items()}
        for label, name in enumerate(table.cases.classes)
    }


def class_counts(table: Table) -> dict[str, Counts]:
    totals = table.totals
    own, others = (np.broadcast_to(part, table.classes) for part in (totals.own_unanswered, totals.others_unanswered))
    columns = (
        column.tolist() for column in (totals.tp, totals.fn, totals.fp, totals.tn, table.counts.actual, own, others)
    )
    return {
        name: Counts(amount(tp), amount(fn), amount(fp), amount(tn), round(cases), amount(own), amount(others))
        for name, tp, fn, fp, tn, cases, own, others in zip(table.cases.classes, *columns, strict=True)
    }


def overall(table: Table) -> Overall:
    pooled = table.totals.pooled()
    unlabelled = 0.0 if table.cases.sets is None else table.mass.weights[table.per_cell.actual == 0].sum()
    parts = (pooled.total, pooled.right, pooled.wrong, pooled.tp, pooled.fn, pooled.fp)
    total, right, wrong, tp, fn, fp = (amount(part[0]) for part in parts)
    unanswered = amount(np.sum(table.totals.unanswered))
    return Overall(total, right, wrong, tp, fn, fp, float(table.chance.right[0]), amount(unlabelled), unanswered)


def averages_over_every_answer(table: Table, estimates: Metrics, metrics: Iterable[Metric]) -> dict[str, float]:
    """scikit-learn's default macro averages, where they differ: each class that is never true adds a 0."""
    if table.cases.sets:
        strays = int(np.count_nonzero(~table.is_true_class))
    else:
        strays = len(np.setdiff1d(table.prediction, table.truth))
    if not strays or table.cases.background is not None:
        return {}
    dilution = table.averaged.sum() / (table.averaged.sum() + strays)
    macro = (m.id for m in metrics if isinstance(m, OfTotals) and m.average == "macro" and m.id != "balanced_accuracy")
    return {metric: float(value * dilution) for metric in macro if (value := estimates[metric].value) is not None}
