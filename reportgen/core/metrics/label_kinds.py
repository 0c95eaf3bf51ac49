"""The three kinds of metric that need only predictions. The kind decides how an interval is found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.core.data.arithmetic import ratio
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Floats, Mass
from reportgen.core.data.totals import Totals
from reportgen.core.metrics.definition import PERCENTAGE, Metric, Unit
from reportgen.core.tasks.task import Family


@dataclass(frozen=True, kw_only=True, eq=False)
class Share(Metric):
    """A proportion, or an F score: boost * top / (boost * top + rest).

    `top` and `rest` name sums of Totals, and `rest` gives each a coefficient. Only an `of_class` share may name those
    of one class, such as tp.
    """

    top: tuple[str, ...]
    rest: dict[str, float]
    boost: float = 1.0
    unit: Unit = PERCENTAGE
    most: float = 1.0

    @property
    def is_share_right(self) -> bool:
        """It is the share of cases whose whole answer is right."""
        return self.top == ("right",) and self.rest == {"wrong": 1}

    @property
    def counts_unanswered(self) -> bool:
        return self.top == ("unanswered",)

    def parts(self, totals: Totals, power: int = 1) -> tuple[Floats, Floats]:
        """The top and the rest. Totals of squared weights need the coefficients to the power of 2."""
        top = sum(getattr(totals, name) for name in self.top)
        rest = sum(coefficient**power * getattr(totals, name) for name, coefficient in self.rest.items())
        return np.asarray(top), np.asarray(rest)

    def compute(self, totals: Totals, otherwise: float = np.nan) -> Floats:
        top, rest = self.parts(totals)
        return ratio(self.boost * top, self.boost * top + rest, otherwise)

    def no_skill(self, table: Table) -> Floats:
        """What always giving the commonest answer gets right. For other shares, what shuffled answers would score."""
        if self.counts_unanswered:
            return np.full(1, np.nan)
        if self.is_share_right:
            return np.minimum(table.right_with_commonest_answer / table.totals.total, 1.0)
        return self.compute(table.chance)


@dataclass(frozen=True, kw_only=True, eq=False)
class OfTotals(Metric):
    """Any other function of the totals, which is NaN where it is undefined.

    An `of_class` one works on each class apart. Any other sums over the classes, and keeps that axis with length 1.
    """

    compute: Callable[[Totals], Floats]
    positive_only: bool = False
    """Although `of_class`, it is given for the positive class alone."""
    needs_two_classes: bool = False
    """With one true class it has a value, which says nothing of other tests and so gets no interval."""
    averages_every_true_class: bool = False
    """It is a mean that takes in the background too."""
    equals_accuracy: Literal["never", "always", "without_stray_answers"] = "never"
    """With one label a case, and no background."""

    @property
    def has_per_class_form(self) -> bool:
        return self.of_class and not self.positive_only

    @property
    def is_mean_over_classes(self) -> bool:
        return self.average in ("macro", "weighted")

    def is_accuracy_in(self, tables: Sequence[Table]) -> bool:
        cases = tables[0].cases
        if self.equals_accuracy == "never" or cases.sets or cases.background is not None:
            return False
        return self.equals_accuracy == "always" or all(table.answers_only_pooled_classes for table in tables)


def whole_test_value(metric: Share | OfTotals, totals: Totals, positive: int | None) -> Floats:
    """One value for each version of the test in `totals`."""
    if metric.of_class and positive is not None:
        totals = totals.only(positive)
    return metric.compute(totals)[..., 0]


@dataclass(frozen=True, kw_only=True, eq=False)
class OfLabelSets(Metric):
    """The mean of a value that each multi-label case gets from its own totals, which count labels."""

    compute: Callable[[Totals], Floats]
    family: Family = "label_sets"
    no_skill: Callable[[Table], float] | None = None
    reachable: Callable[[Sequence[Table]], float] | None = None
    """The most that one case could plausibly get, where that is far under `most`. Needed if `most` is infinite."""
    weighs_by_known_labels: bool = False
    """It is a share of all the decisions, so a case counts for as many as its truth can judge."""

    def case_mass(self, table: Table) -> Mass:
        mass = table.mass
        if not self.weighs_by_known_labels or table.cases.unknown is None:
            return mass
        known = table.per_cell.total / table.classes
        return Mass(mass.size, mass.count, mass.weights * known, mass.squares * known**2)

    def case_values(self, table: Table) -> Floats:
        """For one case of each cell."""
        return self.compute(table.per_cell)

    def ceiling(self, tables: Sequence[Table]) -> float:
        return self.reachable(tables) if self.reachable else self.most


LabelMetric = Share | OfTotals | OfLabelSets
