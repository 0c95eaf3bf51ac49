"""The sums over one class's sorted scores that the intervals of its ranking metrics need, in one pass."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from reportgen.core.data.arithmetic import ratio
from reportgen.core.data.moments import Moments
from reportgen.core.data.ranking import Ranking, Sorted, Steps
from reportgen.core.metrics.of_scores import AVERAGE_PRECISION, ROC_AUC
from reportgen.core.metrics.score_kinds import OfRanking


class RankedClass(Struct, frozen=True):
    """A case's placement is the share of the other class that it is rightly ranked against.

    The mean placement of either class is the AUC, and the AUC's variance is the sum of the variances of those two
    means (DeLong, DeLong and Clarke-Pearson, Biometrics 44, 1988).
    """

    means: dict[str, Moments]
    """Of each metric's values, over the positives."""
    negative_placements: Moments
    base_rate: float
    precision_size: float
    """The number of plain cases whose proportion would be as uncertain as the average precision is."""

    @staticmethod
    def of(ranking: Ranking, metrics: Sequence[OfRanking]) -> "RankedClass":
        # The intervals of every ranking metric rest on the sums of these two.
        summed = dict.fromkeys([ROC_AUC, AVERAGE_PRECISION, *metrics])
        means = {metric.id: Moments() for metric in summed}
        sums = _NegativeSums()
        for steps in ranking.steps():
            for metric in summed:
                means[metric.id] += Moments.of(metric.compute(steps), steps.mass)
            sums = sums.after(steps, ranking)
        negatives = ranking.negatives
        total = means[ROC_AUC.id].mean * negatives.weight
        placements = Moments(negatives.weight, total, negatives.square, sums.placement, sums.squared_placement)
        size = _precision_size(means[AVERAGE_PRECISION.id], negatives, sums.squared_pull)
        return RankedClass(means, placements, ranking.base_rate, size)

    @property
    def placements(self) -> list[Moments]:
        """Of the smaller class, and then of the larger."""
        return sorted([self.means[ROC_AUC.id], self.negative_placements], key=lambda side: side.effective_size)

    def size_for(self, metric: OfRanking) -> float:
        """The n of its Wilson interval. Of a value that may vary with both classes, 1/n = 1/positives + 1/negatives."""
        if metric.varies_as == "precision":
            return self.precision_size
        return 1 / sum(1 / side.effective_size for side in self.placements)


class _NegativeSums(Struct, frozen=True):
    """Sums over the negatives, each times its squared weight, that are found from the positives' steps alone.

    A negative's placement is the sum of the rises in recall at the steps above it, and half the rise at a tie. Its
    pull, by which it lowers average precision, is the sum over the steps that it reaches of rise * tp / (tp + fp)².
    So each step adds its part for all the negatives on one side of it at once.
    """

    placement: float = 0.0
    squared_placement: float = 0.0
    squared_pull: float = 0.0
    pull_so_far: float = 0.0
    """That of a negative above all the steps so far."""

    def after(self, steps: Steps, ranking: Ranking) -> "_NegativeSums":
        below, tied = steps.negative_squares_below, steps.negative_squares_tied
        recall = steps.totals.tp / ranking.positives.weight
        rise = steps.mass.weights / ranking.positives.weight
        recall_above = recall - rise
        placement = rise * (below + tied / 2)
        squared = below * (recall**2 - recall_above**2) + tied * ((recall_above + rise / 2) ** 2 - recall_above**2)

        step_pull = rise * ratio(steps.totals.tp, steps.totals.predicted**2, 0.0)
        pull = self.pull_so_far + np.cumsum(step_pull)
        squared_pull = (ranking.negatives.square - below) * step_pull * (2 * pull - step_pull)
        return _NegativeSums(
            self.placement + float(placement.sum()),
            self.squared_placement + float(squared.sum()),
            self.squared_pull + float(squared_pull.sum()),
            float(pull[-1]),
        )


def _precision_size(precision: Moments, negatives: Sorted, squared_pull: float) -> float:
    """The effective size of the smaller class, and less where negatives weigh more than positives.

    Those add noise that the number of positives does not show. With u the typical weight of a class, 1/n grows by
    (1 - u₊/u₋) times the variance that negatives cause, Σw² pull², over AP (1 - AP); or, if it is more, times a quarter
    of one negative's weight over that of all positives, for the negative that the test happened not to hold.
    """
    size = min(precision.effective_size, negatives.weight**2 / negatives.square)
    negative_weight = negatives.square / negatives.weight
    excess_weight = 1 - precision.square / precision.weight / negative_weight
    if excess_weight <= 0:
        return size
    spread = max(precision.mean * (1 - precision.mean), 1e-12)
    noise = max(squared_pull / spread, negative_weight / precision.weight / 4)
    return 1 / (1 / size + excess_weight * noise)
