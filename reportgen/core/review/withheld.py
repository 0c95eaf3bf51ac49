"""The test as it would be if every case had to be given one of the true classes.

A model that withholds its answer, by a blank or a stray one, spares the true classes a false alarm. That lifts
precision and F1. So a met gate or a clear change stands only if it also holds with a wrong class in each such place.
"""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Baseline, Cases, Pair
from reportgen.core.data.tally import Bools
from reportgen.core.measurement.groups import groups
from reportgen.core.measurement.measure import measure
from reportgen.core.metrics.definition import Metric
from reportgen.core.metrics.of_entities import OfEntities
from reportgen.core.result import Comparison, Doubt, Measured, Slices
from reportgen.core.review.comparison.compare import compare
from reportgen.core.review.comparison.deciding import Deciding
from reportgen.core.review.comparison.sides import Sides, side_by_side
from reportgen.core.review.rules import Rule, of_classes_in
from reportgen.settings import Settings


class Forced(Struct, frozen=True):
    """The figures that the gates and the outcome rest on, with no answer withheld."""

    figures: Measured
    slices: Slices
    comparison: Comparison | None
    withheld: int
    """The answers of this release that were replaced."""


def if_forced(cases: Cases, sides: Sides | None, primary: str, rules: list[Rule], settings: Settings) -> Forced | None:
    """None where forcing could change nothing."""
    metrics = _open_to_flattery(sides, primary, rules)
    if not metrics:
        return None
    withheld = _withheld_cases(cases)
    if not withheld and not _baseline_withholds(sides):
        return None
    forced = _forced(cases)
    wanted = list(metrics.values())
    figures = measure(forced, wanted).figures
    slices = {
        rule.column: groups(
            forced, forced.slices[rule.column], wanted, settings.min_group, of_classes_in(rule.column, rules)
        )
        for rule in rules
        if rule.column
    }
    comparison = None
    if sides:
        forced_sides = side_by_side(forced, figures, _forced_baseline(sides), sides.question, metrics)
        comparison = _compared(forced_sides, slices, settings)
    return Forced(figures, slices, comparison, withheld)


def is_confirmed(outcome: str, primary: str, forced: Forced | None) -> bool:
    """An outcome of better or worse is, only if the forced test agrees."""
    if outcome not in ("better", "worse") or not forced or not forced.comparison:
        return True
    change = forced.comparison.metrics.get(primary)
    return change is None or change.outcome == outcome


def confirmed(comparison: Comparison, primary: str, forced: Forced | None) -> Comparison:
    if is_confirmed(comparison.outcome, primary, forced):
        return comparison
    return replace(comparison, outcome="unclear", doubt=Doubt("withheld"))


def _open_to_flattery(sides: Sides | None, primary: str, rules: list[Rule]) -> dict[str, Metric]:
    deciding = [sides.metrics[primary]] if sides else []
    return {
        metric.id: metric
        for metric in (*deciding, *(rule.metric for rule in rules))
        if not (metric.needs_scores or metric.counts_unanswered or metric.describes_cases)
        if not isinstance(metric, OfEntities)  # A token without a tag is outside, which is an answer.
    }


def _is_withheld(cases: Cases) -> Bools | None:
    """With several labels a case, no one answer is the wrong one."""
    if cases.prediction is None or cases.task.has_label_sets or len(cases.classes) < 2:
        return None
    is_true_class = cases.class_weights() > 0
    if is_true_class.all() and cases.prediction.min() >= 0:
        return None
    # Either of two classes is a real answer. The entry after the last class is the one that NO_ANSWER indexes.
    is_real_answer = np.append(is_true_class | (len(cases.classes) == 2), False)
    withheld: Bools = ~is_real_answer[cases.prediction]
    return withheld


def _withheld_cases(cases: Cases) -> int:
    rows = _is_withheld(cases)
    return 0 if rows is None else cases.mass.take(rows).cases


def _baseline_withholds(sides: Sides | None) -> bool:
    return bool(sides and sides.old.cases and _withheld_cases(sides.old.cases))


def _forced(cases: Cases) -> Cases:
    """Each withheld answer becomes the commonest class that is wrong for its case. Scores play no part."""
    rows = _is_withheld(cases)
    if rows is None or cases.prediction is None:
        return replace(cases, scores=None, spans=None)
    commonest, second = np.argsort(-cases.class_weights(), kind="stable")[:2]
    wrong = np.where(cases.truth == commonest, second, commonest)
    return replace(cases, prediction=np.where(rows, wrong, cases.prediction), scores=None, spans=None)


def _forced_baseline(sides: Sides) -> Baseline:
    """A stored result cannot always be turned back into cases, and then stays as it is."""
    baseline = sides.baseline
    if baseline.pair:
        return replace(baseline, pair=Pair(_forced(baseline.pair.new), _forced(baseline.pair.old)))
    return replace(baseline, old=_forced(sides.old.cases)) if sides.old.cases else baseline


def _compared(sides: Sides, slices: Slices, settings: Settings) -> Comparison | None:
    """Only its changes are read, so any metric that has one may decide."""
    shared = [metric for metric in sides.metrics if metric in sides.changes]
    return compare(sides, Deciding(shared[0]), slices, sides.metrics, settings) if shared else None
