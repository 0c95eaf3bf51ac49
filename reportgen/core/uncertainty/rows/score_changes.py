"""Paired changes in the metrics of scores."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from scipy import special

from reportgen.core.data.cases import ENOUGH_SHARED, Cases, Pair
from reportgen.core.data.moments import Moments
from reportgen.core.data.ranking import Ranking
from reportgen.core.data.tally import Bools, Floats
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.score_kinds import OfRanking, OfScores
from reportgen.core.result import Change
from reportgen.core.uncertainty.changes import Changes, tested
from reportgen.core.uncertainty.intervals import Z
from reportgen.core.uncertainty.rows.mean_changes import mean_change

ENOUGH_FOR_DELONG = 30
MILD_PSEUDO_CASE = 0.25
"""How far one added case moves in rank between releases. Without it, coverage is 90% at 40 positives and AUC 0.98."""


def score_changes(whole: Pair, metrics: Sequence[Metric]) -> Changes:
    """Of means over cases, and of the AUC. No other metric of scores has a paired test."""
    pair = scored_by_both(whole)
    if pair is None:
        return {}
    shared = [metric for metric in metrics if metric.applies_to(pair.new) and metric.applies_to(pair.old)]
    means = {metric.id: _mean_change(metric, pair) for metric in shared if isinstance(metric, OfScores)}
    return means | _auc_changes(pair, shared)


def scored_by_both(pair: Pair) -> Pair | None:
    """None unless both releases score the same classes, on enough of the cases."""
    new, old = pair.new, pair.old
    if not (new.scores and old.scores and new.scores.of) or set(new.scores.of) != set(old.scores.of):
        return None
    unscored = [rows for rows in (new.unscored, old.unscored) if rows is not None]
    if not unscored:
        return pair
    rows = np.flatnonzero(~np.any(unscored, axis=0))
    return Pair(new.take(rows), old.take(rows)) if len(rows) >= ENOUGH_SHARED * new.mass.size else None


def _mean_change(metric: OfScores, pair: Pair) -> Change:
    old_values = np.concatenate([values for values, _ in metric.case_values(pair.old)])
    largest = max(0.0, float(old_values.max()))
    new, differences = Moments(), Moments()
    start = 0
    for values, mass in metric.case_values(pair.new):
        new += Moments.of(values, mass)
        differences += Moments.of(values - old_values[start : start + mass.size], mass)
        largest = max(largest, float(values.max()))
        start += mass.size
    return mean_change(metric, new.mean, new.mean - differences.mean, differences, metric.ceiling(pair.new, largest))


class _PairedAuc(Struct, frozen=True):
    """Both releases' AUC, or their mean AUC over the classes."""

    new: float
    old: float
    standard_error: float
    smallest_class: float
    classes: int


def _auc_changes(pair: Pair, metrics: Sequence[Metric]) -> Changes:
    areas = [metric for metric in metrics if isinstance(metric, OfRanking) and metric.varies_as == "placement"]
    auc = _paired_auc(pair) if areas else None
    return {metric.id: _delong(metric, auc) for metric in areas} if auc else {}


def _placements(cases: Cases, label: int, truly: Bools) -> Floats:
    assert cases.scores
    scores = cases.scores.values[cases.scores.of.index(label)]
    return Ranking(scores, truly.__getitem__, cases.mass, cases.known(label)).placements(scores, truly)


def _paired_auc(pair: Pair) -> _PairedAuc | None:
    """DeLong's variance of the change is that of the mean move in placement, among positives and among negatives.

    It is summed as Σw² influence² over the rows, so that the classes of a mean can share their cases.
    """
    assert pair.new.scores
    mass = pair.new.mass
    influences = np.zeros(mass.size)
    aucs, sizes = [], []
    for label in pair.new.scores.of:
        truly = pair.new.truly(label)
        known = pair.new.known(label)
        truly_not = ~truly if known is None else ~truly & known
        if not truly_not.any() or not truly.any() or label == pair.new.background:
            continue
        new, old = _placements(pair.new, label, truly), _placements(pair.old, label, truly)
        for side in (truly, truly_not):
            moves = new[side] - old[side]
            moments = Moments.of(moves, mass.take(side))
            unbiased = math.sqrt(moments.effective_size / max(moments.effective_size - 1, 1))
            influences[side] += (moves - moments.mean) / moments.weight * unbiased
            sizes.append(moments.effective_size)
        aucs.append([Moments.of(placements[truly], mass.take(truly)).mean for placements in (new, old)])
    if not aucs:
        return None
    new_auc, old_auc = np.mean(aucs, axis=0).tolist()
    standard_error = math.sqrt((mass.squares * influences**2).sum()) / len(aucs)
    return _PairedAuc(new_auc, old_auc, standard_error, min(sizes), len(aucs))


def _delong(metric: Metric, auc: _PairedAuc) -> Change:
    """DeLong's z test. The interval is ± (1.96 √(error² + s²) + s), where s is what a pseudo-case shifts the change.

    The normal interval fails in a small class, and has no width when the two rankings agree. There the pseudo-case
    moves the whole way, and enters the p-value too.
    """
    change = auc.new - auc.old
    error = auc.standard_error
    is_regular = auc.smallest_class >= ENOUGH_FOR_DELONG and error > 1e-12
    shift = (MILD_PSEUDO_CASE if is_regular else 1.0) / (auc.smallest_class + 1) / auc.classes
    margin = Z * math.hypot(error, shift) + shift
    z = abs(change) / error if is_regular else max(abs(change) - shift, 0) / math.hypot(error, shift)
    p = 2 * special.ndtr(-z)
    return tested(metric, auc.new, auc.old, max(change - margin, -1), min(change + margin, 1), p, "delong")
