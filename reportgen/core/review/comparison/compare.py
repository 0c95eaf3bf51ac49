"""Puts a Comparison together."""

from collections.abc import Collection

from reportgen.core.data.ranking import Ranking
from reportgen.core.measurement.curves import curve_of
from reportgen.core.measurement.mistake_kinds import KINDS, counted, metrics_behind
from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.result import Comparison, Costs, Curve, Evaluation, Mistakes, Slices
from reportgen.core.review.comparison import differences
from reportgen.core.review.comparison.deciding import Deciding
from reportgen.core.review.comparison.outcome import outcome_of
from reportgen.core.review.comparison.parts import PartChanges, class_changes, slice_changes
from reportgen.core.review.comparison.sides import Sides
from reportgen.core.review.comparison.trade import trade_of
from reportgen.core.review.headline import mistake_kinds
from reportgen.core.uncertainty.changes import SIGNIFICANT_AMONG_MANY, corrected, fell
from reportgen.settings import Settings


def compare(
    sides: Sides,
    deciding: Deciding,
    slices: Slices,
    gated: Collection[str],
    settings: Settings,
    costs: Costs | None = None,
) -> Comparison:
    """`gated` metrics also get their change by class and by slice."""
    class_metric = sides.metrics[deciding.metric].watched_in_classes if sides.have_answers else ROC_AUC.id
    per_class = _class_changes(sides, class_metric, gated)
    of_mistakes = metrics_behind(mistake_kinds(sides.cases, sides.new))
    by_slice = slice_changes(sides, slices, {deciding.metric, *gated, *of_mistakes})
    level = _level_among_many(sides, per_class, by_slice)
    outcome, doubt = outcome_of(sides, deciding, settings)
    same_input = differences.is_same_input(sides)
    fixed, broken = _fixed_and_broken(sides)
    goes_by_ranking = sides.has_default_cut and deciding.metric == ROC_AUC.id
    return Comparison(
        paired=sides.baseline.pair is not None,
        fixed=fixed,
        broken=broken,
        outcome="unclear" if same_input else outcome,
        metrics=sides.changes,
        name=sides.baseline.name,
        basis=sides.baseline.basis,
        cases=sides.new.cases,
        old_cases=sides.old.figures.cases,
        class_metric=class_metric,
        clear_under=level,
        per_class=_corrected(per_class, level),
        slices={column: _corrected(changes, level) for column, changes in by_slice.items()},
        class_shares=differences.most_shifted_shares(sides),
        added=differences.added_classes(sides),
        removed=differences.removed_classes(sides),
        trade=None if goes_by_ranking or deciding.undercut else trade_of(sides, costs),
        mistakes=_mistakes(sides),
        old_curve=_old_curve(sides),
        only_in_old=differences.only_in_old(sides),
        missing=sides.baseline.missing,
        old_blank=sides.baseline.blank,
        vanished=sides.vanished,
        shared_classes=differences.shared_classes(sides),
        restated=sides.old.restated,
        same_input=same_input,
        default_cut=goes_by_ranking,
        replaced=deciding.replaced,
        doubt=doubt,
    )


def _class_changes(sides: Sides, class_metric: str, gated: Collection[str]) -> PartChanges:
    """A class that fell also gets the changes that say how: in its misses, or in its false alarms."""
    per_class = class_changes(sides, {class_metric, *gated})
    fallen = [name for name, changes in per_class.items() if fell(changes, class_metric)]
    if not fallen:
        return per_class
    how = class_changes(sides, metrics_behind(sides.cases.task.class_mistakes))
    return per_class | {name: how.get(name, {}) | per_class[name] for name in fallen}


def _mistakes(sides: Sides) -> dict[str, tuple[Mistakes, Mistakes]]:
    """Only those whose shares can be compared, so that two results made for other questions are never set together."""
    by_kind: dict[str, tuple[Mistakes, Mistakes]] = {}
    for kind in mistake_kinds(sides.cases, sides.new):
        new, old = (counted(kind, side, sides.question.positive) for side in (sides.new, sides.old.figures))
        if new and old and KINDS[kind].metric in sides.changes:
            by_kind[kind] = (new, old)
    return by_kind


def _old_curve(sides: Sides) -> Curve | None:
    """For a yes-or-no question."""
    change = sides.changes.get(ROC_AUC.id)
    positive = sides.question.positive
    if not sides.cases.task.is_yes_or_no or positive is None or change is None or change.value is None:
        return None
    old = sides.baseline.pair.old if sides.baseline.pair else sides.baseline.old
    if isinstance(old, Evaluation):
        return old.scores.curves.get(positive) if old.scores else None
    is_for_positive = old.scores and old.scores.of == (old.classes.index(positive),)
    return curve_of(Ranking.of(old.scored(), old.classes.index(positive))) if is_for_positive else None


def _fixed_and_broken(sides: Sides) -> tuple[int, int] | tuple[None, None]:
    counts = sides.paired_tests.fixed_and_broken() if sides.paired_tests else None
    return counts or (None, None)


def _level_among_many(sides: Sides, per_class: PartChanges, by_slice: dict[str, PartChanges]) -> float:
    """Bonferroni's, over all the classes and groups."""
    tests = sum(map(len, by_slice.values()))
    # Two classes are one question, which the overall change has already answered.
    if not sides.cases.task.is_yes_or_no:
        tests += len(per_class)
    return SIGNIFICANT_AMONG_MANY / max(tests, 1)


def _corrected(parts: PartChanges, level: float) -> PartChanges:
    return {
        name: {metric: corrected(change, level) for metric, change in changes.items()}
        for name, changes in parts.items()
    }
