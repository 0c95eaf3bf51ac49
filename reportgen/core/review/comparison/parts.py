"""The changes in each class, and in each group of a slice column."""

from collections.abc import Collection

from reportgen.core.data.cases import Pair
from reportgen.core.measurement.groups import groups
from reportgen.core.metrics.definition import Metric
from reportgen.core.result import Evaluation, Group, Slices
from reportgen.core.review.comparison import unclustered
from reportgen.core.review.comparison.sides import Sides
from reportgen.core.uncertainty.changes import Changes, unpaired_changes
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.core.uncertainty.interface import GROUP_EFFORT

PartChanges = dict[str, Changes]
"""By class, or by group."""


def class_changes(sides: Sides, wanted: Collection[str]) -> PartChanges:
    new, old = sides.new.per_class, sides.old.figures.per_class
    per_class = {name: unpaired_changes(new[name], old[name], wanted) for name in new if name in old}
    if sides.paired_tests:
        for metric in _among(sides, wanted):
            for name, change in sides.paired_tests.class_changes(metric).items():
                per_class.setdefault(name, {})[metric.id] = change
    return {name: changes for name, changes in per_class.items() if changes}


def slice_changes(sides: Sides, slices: Slices, wanted: Collection[str]) -> dict[str, PartChanges]:
    """By column. One that the baseline lacks is left out."""
    metrics = _among(sides, wanted)
    pair = sides.baseline.pair
    by_column = {}
    for column, new in slices.items():
        if pair:
            by_column[column] = _paired_groups(pair, column, new, metrics)
        else:
            old = _old_groups(sides, column, metrics)
            if unclustered.lacks_clusters(sides.baseline.old, sides.cases):
                old = unclustered.widened_groups(old, new)
            by_column[column] = _unpaired_groups(new, old, metrics)
    return {column: changes for column, changes in by_column.items() if changes}


def _among(sides: Sides, wanted: Collection[str]) -> list[Metric]:
    return [metric for metric in sides.metrics.values() if metric.id in wanted]


def _old_groups(sides: Sides, column: str, metrics: list[Metric]) -> dict[str, Group]:
    old = sides.baseline.old
    if isinstance(old, Evaluation):
        return sides.old.slices.get(column, {})
    return groups(old, old.slices[column], metrics, min_group=0) if column in old.slices else {}


def _unpaired_groups(new: dict[str, Group], old: dict[str, Group], metrics: list[Metric]) -> PartChanges:
    wanted = [metric.id for metric in metrics]
    return {value: unpaired_changes(new[value].metrics, old[value].metrics, wanted) for value in new if value in old}


def _paired_groups(pair: Pair, column: str, new: dict[str, Group], metrics: list[Metric]) -> PartChanges:
    """Some metrics of scores have no paired test, so the old release's groups are measured for those."""
    values = pair.new.slices[column]
    old = groups(pair.old, values, [metric for metric in metrics if metric.needs_scores], min_group=0)
    changes = _unpaired_groups(new, old, metrics)
    for (value, new_cases), (_, old_cases) in zip(pair.new.by(values), pair.old.by(values), strict=True):
        changes[value] |= uncertainty_of(new_cases).against(old_cases, GROUP_EFFORT).changes(metrics)
    return changes
