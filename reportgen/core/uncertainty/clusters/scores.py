"""The spread of each metric of scores, from each row's influence on it, summed by cluster."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.arithmetic import ratio, summed_by
from reportgen.core.data.cases import Cases
from reportgen.core.data.ranking import Ranking
from reportgen.core.data.score_blocks import score_blocks
from reportgen.core.data.tally import Bools, Codes, Floats
from reportgen.core.metrics.calibration import BINS, bin_of, stated_and_happened
from reportgen.core.metrics.score_kinds import OfRanking, OfScores
from reportgen.core.uncertainty.clusters.spread import ClusteredValues, Spread, effective_clusters, of_a_mean
from reportgen.core.uncertainty.rows.scores import CLEARLY_OFF

MILD_PSEUDO_CLUSTER = 0.25
"""For rankings. A cluster hardly ever ranks below all others, and a whole one there can triple an interval."""


class ScoreSpreads(Struct, frozen=True, dict=True):
    """Every row of the cases has a score."""

    cases: Cases
    clusters: Codes

    def of_mean(self, metric: OfScores) -> Spread:
        values = np.concatenate([values for values, _ in metric.case_values(self.cases)])
        spread = of_a_mean(self._by_cluster(values), self._by_cluster(1.0))
        if len(spread.moves) == 1:
            return spread  # One cluster gives no hint of how bad another could be.
        return replace(
            spread, unseen=self._rows(values).unseen, ceiling=metric.ceiling(self.cases, float(values.max()))
        )

    def of_rankings(self, metrics: Sequence[OfRanking]) -> dict[int, dict[str, Spread]]:
        """By class, for those that have cases on both sides, and then by metric."""
        assert self.cases.scores
        spreads = {}
        for label, scores in zip(self.cases.scores.of, self.cases.scores.values, strict=True):
            ranking = Ranking.of(self.cases, label)
            if ranking.has_both_classes:
                spreads[label] = {metric.id: self._of_ranking(metric, ranking, scores, label) for metric in metrics}
        return spreads

    def of_bins(self) -> Spread:
        """Of what happened in each bin."""
        sizes, _, happened = self._bin_sums
        return of_a_mean(happened, sizes)

    def of_calibration_error(self) -> tuple[Spread, float]:
        """With what noise adds to the error: in a bin that is not clearly off, it can only add."""
        sizes, stated, happened = self._bin_sums
        gaps = happened - stated
        signed = (gaps * np.sign(gaps.sum(0))).sum(1)
        rows = self._rows(np.subtract(*self._stated_and_happened))
        # Squares about 0, since a bin that one cluster fills has no scatter about its own mean.
        noise = np.sqrt(np.maximum(np.square(gaps).sum(0), rows.alikeness * self._stated_scatter))
        added = noise[np.abs(gaps.sum(0)) <= CLEARLY_OFF * noise].sum() * np.sqrt(2 / np.pi)
        return replace(of_a_mean(signed, sizes.sum(1)), unseen=rows.unseen), float(added / sizes.sum())

    def _rows(self, values: Floats, among: Bools | slice = slice(None)) -> ClusteredValues:
        mass = self.cases.mass
        return ClusteredValues(self.clusters[among], values[among], mass.weights[among], mass.squares[among])

    def _by_cluster(self, values: Floats | Bools | float) -> Floats:
        return summed_by(self.clusters, self.cases.mass.weights * values)

    @cached_property
    def _stated_and_happened(self) -> list[Floats]:
        blocks = map(stated_and_happened, score_blocks(self.cases))
        return list(map(np.concatenate, zip(*blocks, strict=True)))

    @property
    def _stated_scatter(self) -> Floats:
        """The variance of each bin's gap, if the scores were honest and a cluster's rows turned out as one."""
        sizes, stated, _ = self._bin_sums
        return np.asarray((stated * (sizes - stated)).sum(0))

    @cached_property
    def _bin_sums(self) -> list[Floats]:
        """By (cluster, bin): the weight, what was stated, and what happened."""
        stated, happened = self._stated_and_happened
        places = self.clusters * BINS + bin_of(stated)
        size = (int(self.clusters.max()) + 1) * BINS
        weights = self.cases.mass.weights
        return [summed_by(places, weights * term, size).reshape(-1, BINS) for term in (1.0, stated, happened)]

    def _of_ranking(self, metric: OfRanking, ranking: Ranking, scores: Floats, label: int) -> Spread:
        truly, known = self.cases.truly(label), self.cases.known(label)
        sides = (truly, ~truly if known is None else ~truly & known)
        sizes = [self._by_cluster(side) for side in sides]
        clusters = np.asarray(min(map(effective_clusters, sizes)))
        if metric.varies_as == "placement":
            placements = ranking.placements(scores, truly)
            means = (
                of_a_mean(self._by_cluster(placements * side), size) for side, size in zip(sides, sizes, strict=True)
            )
            unseen = MILD_PSEUDO_CLUSTER * max(self._rows(placements, side).unseen for side in sides)
            return Spread(np.add(*(mean.moves for mean in means)), clusters, unseen)
        if metric.varies_as == "precision":
            influences = _influence_on_average_precision(ranking, scores, *sides)
            moves = ratio(self._by_cluster(influences), ranking.positives.weight - sizes[0])
            return Spread(moves, clusters, MILD_PSEUDO_CLUSTER * self._rows(influences, truly).unseen)
        return Spread(np.zeros_like(sizes[0]), clusters)  # Its variance is unknown, so a cluster counts as one case.


def _influence_on_average_precision(ranking: Ranking, scores: Floats, truly: Bools, truly_not: Bools) -> Floats:
    """Times the weight of the positives. A row moves the precision at every positive that scores no higher."""
    steps = [(step.threshold, step.mass.weights, step.totals.tp, step.totals.predicted) for step in ranking.steps()]
    thresholds, weights, found, flagged = map(np.concatenate, zip(*steps, strict=True))
    precision = found / flagged
    reached = np.searchsorted(thresholds, scores, "right")
    lift, drag = (np.append(0, np.cumsum(weights * share / flagged))[reached] for share in (1 - precision, precision))
    own = precision[np.maximum(reached - 1, 0)] - (weights * precision).sum() / weights.sum()
    influences: Floats = truly * (own + lift) - truly_not * drag
    return influences


def of_mean_over_classes(spreads: Sequence[Spread]) -> Spread:
    clusters = len(spreads) ** 2 / sum(1 / float(spread.clusters) for spread in spreads)
    moves = np.mean([spread.moves for spread in spreads], axis=0)
    unseen = max(spread.unseen for spread in spreads) / len(spreads)
    return Spread(moves, np.asarray(min(clusters, len(moves))), unseen)
