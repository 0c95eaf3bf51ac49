"""The test as it would be if every case had to be given one of the true classes.

A model that withholds its answer, by a blank or a stray one, spares the true classes a false alarm. That lifts
precision and F1. So a met gate or a clear change stands only if it also holds with a wrong class in each such place.
"""

from dataclasses import dataclass, replace

import msgspec
import numpy as np

from reportgen.core.data.cases import Baseline, Cases, Pair
from reportgen.core.data.tally import Bools
from reportgen.core.metrics.catalogue import GROUP_RATES, NO_ANSWER_RATE, Metric, catalogue, needs_scores
from reportgen.core.metrics.measure import groups, measure
from reportgen.core.metrics.score_metrics import class_weights
from reportgen.core.result import Doubt, Evaluation
from reportgen.core.review.comparison import Sides, compare, side_by_side
from reportgen.core.review.outcome import Deciding
from reportgen.core.review.rules import Rule
from reportgen.settings import Settings


@dataclass(frozen=True)
class Forced:
    """`result` has the figures that gates and the outcome rest on. `withheld` is this release's such cases."""

    result: Evaluation
    withheld: int


def _is_withheld(cases: Cases) -> Bools | None:
    """With several labels a case, no one answer is the wrong one."""
    if cases.prediction is None or cases.sets or len(cases.classes) < 2:
        return None
    is_true_class = class_weights(cases) > 0
    if is_true_class.all() and cases.prediction.min() >= 0:
        return None
    withheld: Bools = ~np.append(is_true_class | (len(cases.classes) == 2), False)[cases.prediction]
    return withheld


def _withheld_cases(cases: Cases) -> int:
    rows = _is_withheld(cases)
    return 0 if rows is None else cases.mass.take(rows).cases


def _forced(cases: Cases) -> Cases:
    """Each withheld answer becomes the commonest class that is wrong for its case. Scores play no part."""
    rows = _is_withheld(cases)
    if rows is None or cases.prediction is None:
        return replace(cases, scores=None)
    commonest, second = np.argsort(-class_weights(cases), kind="stable")[:2]
    wrong = np.where(cases.truth == commonest, second, commonest)
    return replace(cases, prediction=np.where(rows, wrong, cases.prediction), scores=None)


def _forced_baseline(baseline: Baseline, old: Cases | None) -> Baseline:
    """`old` is the baseline as cases, which a stored result cannot always give."""
    if baseline.pair:
        return replace(baseline, pair=Pair(_forced(baseline.pair.new), _forced(baseline.pair.old)))
    return replace(baseline, old=_forced(old)) if old else baseline


def _open_to_flattery(result: Evaluation, rules: list[Rule], settings: Settings) -> dict[str, Metric]:
    known = catalogue(settings.beta, settings.prevalence)
    deciding = [known[result.primary]] if result.comparison else []
    return {
        metric.id: metric
        for metric in (*deciding, *(rule.metric for rule in rules))
        if not needs_scores(metric) and metric not in (NO_ANSWER_RATE, *GROUP_RATES)
    }


def if_forced(
    result: Evaluation, cases: Cases, sides: Sides | None, rules: list[Rule], settings: Settings
) -> Forced | None:
    """None where forcing could change nothing."""
    metrics = _open_to_flattery(result, rules, settings)
    withheld = _withheld_cases(cases) if metrics else 0
    old = sides.old.cases if sides and metrics else None
    if not withheld and not (old and _withheld_cases(old)):
        return None
    cases, wanted = _forced(cases), list(metrics.values())
    figures = measure(cases, wanted).figures
    slices = {
        rule.column: groups(cases, cases.slices[rule.column], wanted, settings.min_group, by_class=True)
        for rule in rules
        if rule.column
    }
    comparison = None
    if sides:
        both = side_by_side(cases, figures, _forced_baseline(sides.baseline, old), sides.question, metrics)
        if deciding := next((Deciding(metric) for metric in metrics if metric in both.changes), None):
            comparison = compare(both, deciding, slices, metrics, settings)
    again = {"metrics": figures.metrics, "per_class": figures.per_class, "slices": slices, "comparison": comparison}
    return Forced(msgspec.structs.replace(result, **again), withheld)


def confirmed(result: Evaluation, forced: Forced | None) -> Evaluation:
    """With an outcome of better or worse only if the forced test agrees."""
    comparison, again = result.comparison, forced.result.comparison if forced else None
    if not (comparison and again and comparison.outcome in ("better", "worse") and result.primary in again.metrics):
        return result
    if again.metrics[result.primary].outcome == comparison.outcome:
        return result
    comparison = msgspec.structs.replace(comparison, outcome="unclear", doubt=Doubt("withheld"))
    return msgspec.structs.replace(result, comparison=comparison)
