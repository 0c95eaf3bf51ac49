"""The best model against each of the others, as a release is judged against the last.

This follows Hsu's multiple comparisons with the best (Annals of Statistics 12, 1984), with Bonferroni's bound. Among k
models, each test is one-sided at 0.05 / k. Any of the k - 1 others could beat the truly best by luck, so that one is
called behind in under 5% of tests. Any of k equal models could beat all the rest, which happens in at most 5%.
"""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Baseline, Pair, Rivals
from reportgen.core.metrics.catalogue import catalogue, metric_named
from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.result import Change, Doubt, Evaluation, Reversal
from reportgen.core.review.comparison.deciding import Deciding, undercut_outcomes
from reportgen.core.review.comparison.outcome import outcome_of
from reportgen.core.review.comparison.parts import class_changes, slice_changes
from reportgen.core.review.comparison.sides import Sides, side_by_side
from reportgen.core.review.question import question_of
from reportgen.core.review.withheld import if_forced, is_confirmed
from reportgen.core.uncertainty.changes import SIGNIFICANT, SIGNIFICANT_AMONG_MANY, corrected
from reportgen.settings import Settings

LEVEL_FOR_TWO = 0.04
"""The bound leaves two models no slack, and their test is only close to exact."""


class Duel(Struct, frozen=True):
    lead: Change
    is_clear: bool
    doubt: Doubt | None
    parts: list[Reversal]
    """Every class and group that was tested, whoever leads there."""


class Referee(Struct, frozen=True):
    rivals: Rivals
    best: str
    result: Evaluation
    """The best model's."""
    deciding: Deciding
    class_metric: str
    settings: Settings

    @property
    def level(self) -> float:
        """For a two-sided p-value."""
        return min(2 * SIGNIFICANT / len(self.rivals.studies), LEVEL_FOR_TWO)

    def duel(self, name: str) -> Duel:
        metric = self.deciding.metric
        sides = self._sides(name)
        lead = corrected(sides.changes[metric], self.level)
        sides = replace(sides, changes=sides.changes | {metric: lead})
        has_own_say = self.settings.primary or metric_named(metric).needs_scores
        deciding = replace(self.deciding, undercut=() if has_own_say else undercut_outcomes(sides))
        outcome, doubt = outcome_of(sides, deciding, self.settings)
        if outcome == "better" and not self._holds_if_forced(sides):
            outcome, doubt = "unclear", Doubt("withheld")
        return Duel(lead, outcome == "better", doubt, list(self._parts(name, sides)))

    def _holds_if_forced(self, sides: Sides) -> bool:
        metric = self.deciding.metric
        return is_confirmed("better", metric, if_forced(sides.cases, sides, metric, [], self.settings))

    def _sides(self, name: str) -> Sides:
        best, rival = self.rivals.studies[self.best], self.rivals.studies[name]
        pair = Pair.of(best.cases, rival.cases) if self.rivals.are_paired else None
        baseline = Baseline(name, self.rivals.basis, rival.cases, pair, blank=rival.reading.without_prediction)
        needed = {self.deciding.metric, self.deciding.replaced, self.class_metric, ROC_AUC.id, "f1"}
        every = catalogue(self.settings.beta, self.settings.prevalence)
        metrics = {metric_id: metric for metric_id, metric in every.items() if metric_id in needed}
        return side_by_side(best.cases, self.result.measured(), baseline, question_of(best, self.settings), metrics)

    def _parts(self, name: str, sides: Sides) -> Iterator[Reversal]:
        by_class = {} if sides.cases.task.is_yes_or_no else class_changes(sides, [self.class_metric])
        for label, changes in by_class.items():
            if label != self.result.background and self.class_metric in changes:
                yield Reversal(name, None, label, self.class_metric, changes[self.class_metric])
        metric = self.deciding.metric
        for column, groups in slice_changes(sides, self.result.slices, [metric]).items():
            for value, changes in groups.items():
                if metric in changes:
                    yield Reversal(name, column, value, metric, changes[metric])


def reversals(duels: list[Duel]) -> list[Reversal]:
    """The clear ones, the widest first, with Bonferroni's correction over all models, classes and groups."""
    parts = [part for duel in duels for part in duel.parts]
    level = SIGNIFICANT_AMONG_MANY / max(len(parts), 1)
    clear = [part for part in parts if corrected(part.change, level).outcome == "worse"]
    return sorted(clear, key=lambda part: -abs(part.change.value or 0))
