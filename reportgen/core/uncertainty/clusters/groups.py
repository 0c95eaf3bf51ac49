"""The test of whether a group gets more mistakes than the rest, where mistakes come in clusters.

A row's residual is whether it is wrong, less the rate of its true class. A group's excess is the sum of its residuals,
and each cluster adds its own part: its residuals in the group, less the group's share of all its residuals. The sum of
the squares of those parts is the variance. So one bad patient is one standard deviation, however many images they have.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from msgspec.structs import replace
from scipy import special

from reportgen.core.data.arithmetic import ratio, summed_by
from reportgen.core.data.cases import Cases, Coded
from reportgen.core.data.table import wrong_rows
from reportgen.core.data.tally import Codes, Floats
from reportgen.core.uncertainty.interface import Excess, GroupTests
from reportgen.core.uncertainty.intervals import SEED
from reportgen.core.uncertainty.rows.groups import MistakeCells

WORTH_A_SECOND_TEST = 0.05


@dataclass(frozen=True)
class ClusteredGroups(GroupTests):
    """An excess must also hold for independent rows."""

    cases: Cases

    def halves(self) -> tuple[GroupTests, GroupTests]:
        """A coin for each cluster."""
        clusters = self._clusters
        heads = (np.random.default_rng(SEED).random(int(clusters.max()) + 1) < 0.5)[clusters]
        first, second = (ClusteredGroups(self.cases.take(np.flatnonzero(rows))) for rows in (heads, ~heads))
        return first, second

    def excesses(self, groupings: Mapping[str, Sequence[Coded]]) -> Iterator[Excess]:
        if not self.cases.mass.size:
            return
        for chosen in product(*groupings.values()):
            one_way = dict(zip(groupings, chosen, strict=True))
            for excess in self._of_rows.excesses({name: [grouping] for name, grouping in one_way.items()}):
                is_promising = excess.p.min() < WORTH_A_SECOND_TEST
                yield self._tested(excess, self._group_of_each_row(excess, one_way)) if is_promising else excess

    @property
    def _clusters(self) -> Codes:
        assert self.cases.clusters is not None
        return self.cases.clusters.astype(np.int64)

    @cached_property
    def _of_rows(self) -> MistakeCells:
        return MistakeCells.of(self.cases)

    @cached_property
    def _residuals(self) -> Floats:
        truth, weights = self.cases.truth, self.cases.mass.weights
        is_wrong = wrong_rows(self.cases)
        rates = ratio(summed_by(truth, weights * is_wrong), summed_by(truth, weights), 0.0)
        residuals: Floats = weights * (is_wrong - rates[truth])
        return residuals

    def _group_of_each_row(self, excess: Excess, groupings: Mapping[str, Coded]) -> Codes:
        """The groups of an Excess are in the order of their values."""
        shape = [len(grouping.values) for grouping in groupings.values()]
        of_rows = [grouping.codes[self.cases.slices[name].codes] for name, grouping in groupings.items()]
        of_groups = [excess.conditions[name].codes for name in groupings]
        return np.searchsorted(np.ravel_multi_index(of_groups, shape), np.ravel_multi_index(of_rows, shape))

    def _tested(self, excess: Excess, groups: Codes) -> Excess:
        is_positive = self.cases.truth == self.cases.positive
        at_risk = {"miss": is_positive, "false_alarm": ~is_positive}.get(excess.kind, True)
        residuals = self._residuals * at_risk
        number = len(excess.among)
        pairs, pair_of_row = np.unique(self._clusters * number + groups, return_inverse=True)
        cluster, group = np.divmod(pairs, number)
        inside = summed_by(pair_of_row, residuals)
        whole = summed_by(self._clusters, residuals)
        share = excess.among / excess.among.sum()
        # Σ (inside - share * whole)² over all clusters, of which most have nothing inside the group.
        overlap = summed_by(group, inside * (inside - 2 * share[group] * whole[cluster]), number)
        variance = np.maximum(overlap + share**2 * np.square(whole).sum(), 0)
        z = ratio(summed_by(group, inside, number), np.sqrt(variance), 0.0)
        return replace(excess, p=np.maximum(excess.p, special.ndtr(-z)), z=np.minimum(excess.z, z))
