"""The Gini coefficient and the Kolmogorov-Smirnov statistic, each with its interval."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.arithmetic import amount
from reportgen.core.data.cases import Cases
from reportgen.core.data.ranking import Ranking
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Mass
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.of_scores import GINI, KS, ROC_AUC
from reportgen.core.metrics.shares import FALSE_POSITIVE_RATE, RECALL
from reportgen.core.result import Change, Estimate, Metrics, Separation, undefined
from reportgen.core.uncertainty.changes import Changes, unpaired
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.core.uncertainty.interface import GROUP_EFFORT, ScoreEstimates
from reportgen.core.uncertainty.intervals import bounded

FOR_THE_SEARCH = 1.39
"""The best cut is lucky. Without skill, Smirnov's 97.5% point is so many times that of one cut in the middle."""


def score_estimates(cases: Cases, metrics: Sequence[Metric]) -> ScoreEstimates:
    """Those of the Uncertainty object, and the two that follow from them."""
    wanted = [metric for metric in (GINI, KS) if metric in metrics and metric.applies_to(cases)]
    estimates = uncertainty_of(cases).score_estimates(list(dict.fromkeys([*metrics, ROC_AUC])) if wanted else metrics)
    if not wanted or estimates.ranking is None:
        return estimates
    more: Metrics = {}
    if GINI in wanted:
        more[GINI.id] = _gini(estimates.metrics[ROC_AUC.id])
    if KS in wanted:
        more[KS.id] = _ks(cases, estimates.ranking)
    return ScoreEstimates(estimates.metrics | more, estimates.per_class, estimates.ranking, estimates.calibration)


def _stretched(figure: float | None, start: float = -1.0) -> float | None:
    return None if figure is None else start + 2 * figure


def _gini(auc: Estimate) -> Estimate:
    """2 AUC - 1"""
    return Estimate(_stretched(auc.value), _stretched(auc.low), _stretched(auc.high), auc.why, _stretched(auc.no_skill))


def with_gini(changes: Changes) -> Changes:
    """Its change is the AUC's, doubled, and so has the same test."""
    if GINI.id not in changes or ROC_AUC.id not in changes:
        return changes
    auc = changes[ROC_AUC.id]
    value, low, high = (_stretched(figure, 0.0) for figure in (auc.value, auc.low, auc.high))
    gini: Change = replace(auc, value=value, low=low, high=high, new=_stretched(auc.new), old=_stretched(auc.old))
    return changes | {GINI.id: gini}


def separation(ranking: Ranking) -> Separation:
    totals = ranking.at(np.array([ranking.separating_score]))
    return Separation(*map(amount, (totals.tp[0], ranking.positives.weight, totals.fp[0], ranking.negatives.weight)))


def _answered_at(cases: Cases, ranking: Ranking, cut: float) -> Cases:
    """Plain rows need no second pass: their four counts stand for them."""
    assert cases.scores and cases.positive is not None
    yes, no = cases.positive, 1 - cases.positive
    if cases.clusters is None and not cases.mass.weighted:
        totals = ranking.at(np.array([cut]))
        counts = np.concatenate([totals.tp, totals.fn, totals.fp, totals.tn])
        cells = Cases(cases.task, cases.classes, np.array([yes, yes, no, no]), np.array([yes, no] * 2), Mass(4, counts))
        return replace(cells.take(np.flatnonzero(counts)), positive=yes)
    scored = cases.bare().scored()
    assert scored.scores
    return replace(scored, prediction=np.where(scored.scores.values[0] >= cut, yes, no).astype(np.int8), scores=None)


def _ks(cases: Cases, ranking: Ranking) -> Estimate:
    """Newcombe's interval for the two shares at the best cut, with its lower reach stretched."""
    if not ranking.has_both_classes:
        return undefined(KS.why_undefined)
    answered = _answered_at(cases, ranking, ranking.separating_score)
    table = Table.of(answered)
    assert table
    shares = uncertainty_of(answered).label_estimates(table, [RECALL, FALSE_POSITIVE_RATE], False, GROUP_EFFORT).metrics
    lead = unpaired(KS.id, shares[RECALL.id], shares[FALSE_POSITIVE_RATE.id])
    if lead.value is None or lead.low is None or lead.high is None:
        return Estimate(lead.value, None, None, lead.why)
    low = lead.value - FOR_THE_SEARCH * (lead.value - lead.low)
    return bounded(max(lead.value, 0.0), max(low, 0.0), min(lead.high, 1.0), no_skill=0.0)
