"""The spread of each metric of predictions, by leaving out one cluster at a time."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from msgspec import Struct

from reportgen.core.data.arithmetic import ratio, summed_by
from reportgen.core.data.table import Table
from reportgen.core.data.tally import Codes, Floats, chunks
from reportgen.core.data.totals import Totals
from reportgen.core.metrics.label_kinds import LabelMetric, OfLabelSets, OfTotals, Share
from reportgen.core.uncertainty.clusters.spread import ClusteredValues, Spread, effective_clusters, of_a_mean, without

WORK_IN_ALL = 4_000_000
WORK_AT_ONCE = 2_000_000
FEWEST_BUNDLES = 200


def bundled(clusters: Codes, work: int) -> Codes:
    """Numbered from 0. Where leaving out each would be too much work, several go as one, which is more cautious."""
    numbers = np.cumsum(np.bincount(clusters) > 0) - 1
    bundles: Codes = numbers[clusters] % max(WORK_IN_ALL // work, FEWEST_BUNDLES)
    return bundles


class LabelSpreads(Struct, frozen=True, dict=True):
    table: Table
    clusters: Codes
    """Of each row of the table's cases."""

    def of_whole_test(self, metric: LabelMetric) -> Spread:
        if isinstance(metric, OfLabelSets):
            shares = metric.case_mass(self.table).weights / self.table.mass.weights
            return self.of_cell_values(metric.case_values(self.table), shares)
        if metric.has_per_class_form or not metric.of_class:
            return self.of_each(metric).only((self.table.cases.positive or 0) if metric.of_class else 0)
        positive = self.table.cases.positive or 0
        moves = metric.compute(self.table.totals.only(positive)) - metric.compute(self._without_each.only(positive))
        return Spread(moves[:, 0], np.asarray(self._clusters_of_classes.min()))

    def of_each(self, metric: Share | OfTotals) -> Spread:
        """One figure for each class or, if the metric is of all classes together, one."""
        moves = metric.compute(self.table.totals) - metric.compute(self._without_each)
        return Spread(moves, np.broadcast_to(self._clusters_behind(metric), moves.shape[1:]))

    def of_cell_values(self, values: Floats, shares: Floats | float = 1.0) -> Spread:
        """Of their mean, in which each case counts for its cell's share."""
        sums = [((block * shares * values).sum(1), (block * shares).sum(1)) for block in self._cell_weights()]
        return of_a_mean(*map(np.concatenate, zip(*sums, strict=True)))

    def unseen(self, cell_values: Floats) -> float:
        mass = self.table.cases.mass
        return ClusteredValues(self.clusters, cell_values[self._cell_of_each_row], mass.weights, mass.squares).unseen

    @property
    def clusters_with_mistakes(self) -> float:
        return float(effective_clusters(self._of_each.wrong)[0])

    def _clusters_behind(self, metric: Share | OfTotals) -> Floats:
        own = self._of_each
        if isinstance(metric, Share):
            return effective_clusters(np.add(*metric.parts(own)))
        if metric.average == "micro" and isinstance(metric.base, Share):
            return effective_clusters(np.add(*metric.base.parts(own.pooled())))
        if metric.of_class:
            return effective_clusters(own.actual)
        # As for a mean over the classes, in which a rare one counts in full.
        by_class = self._clusters_of_classes
        return np.minimum(ratio(len(by_class) ** 2, (1 / by_class).sum(), 0.0), effective_clusters(own.total))

    @cached_property
    def _clusters_of_classes(self) -> Floats:
        """Of the true ones."""
        return effective_clusters(self._of_each.actual)[self.table.totals.actual > 0]

    @cached_property
    def _cell_of_each_row(self) -> Codes:
        """The table's cells are sorted by truth, and then by answer."""
        table, cases = self.table, self.table.cases
        assert cases.prediction is not None
        answers = int(table.prediction.max()) + 2

        def key(truth: Codes, prediction: Codes) -> Codes:
            keys: Codes = truth.astype(np.int64) * answers + prediction
            return keys

        return np.searchsorted(key(table.truth, table.prediction), key(cases.truth, cases.prediction))

    def _cell_weights(self) -> Iterator[Floats]:
        """By (cluster, cell), for a few clusters at a time."""
        cells = self.table.mass.size
        weights = self.table.cases.mass.weights
        for block in chunks(int(self.clusters.max()) + 1, max(1, WORK_AT_ONCE // self.table.work)):
            rows = (self.clusters >= block.start) & (self.clusters < block.stop)
            places = (self.clusters[rows] - block.start) * cells + self._cell_of_each_row[rows]
            yield summed_by(places, weights[rows], (block.stop - block.start) * cells).reshape(-1, cells)

    @cached_property
    def _of_each(self) -> Totals:
        return Totals.stacked([self.table.add_up(block) for block in self._cell_weights()])

    @cached_property
    def _without_each(self) -> Totals:
        rests = (without(self.table.mass.weights, block) for block in self._cell_weights())
        return Totals.stacked([self.table.add_up(rest) for rest in rests])
