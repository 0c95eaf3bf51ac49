"""The test of whether a group gets more mistakes than the rest.

Cases are compared within each true class, so that another mix of classes is not taken for a weakness. If groups made
no difference, a group's mistakes in one class would be hypergeometric. Their means and variances are summed over the
classes, as in the Cochran-Mantel-Haenszel test, and the tail is read from a binomial, which holds better than the
normal where mistakes are few.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from msgspec import Struct
from scipy import special

from reportgen.core.data.arithmetic import ratio
from reportgen.core.data.cases import Cases, Coded
from reportgen.core.data.table import wrong_rows
from reportgen.core.data.tally import Bools, Codes, Floats, Mass, tally
from reportgen.core.uncertainty.interface import Excess, GroupMistake, GroupTests
from reportgen.core.uncertainty.intervals import SEED


@dataclass(frozen=True)
class MistakeCells(GroupTests):
    """The cases, tallied by their truth, whether they are wrong, and their value in every slice column."""

    cases: Cases
    truth: Codes
    is_wrong: Codes
    columns: dict[str, Codes]
    mass: Mass

    @staticmethod
    def of(cases: Cases) -> "MistakeCells":
        is_wrong = wrong_rows(cases).astype(np.int8)
        cells = tally([cases.truth, is_wrong, *(column.codes for column in cases.slices.values())], cases.mass)
        truth, is_wrong, *columns = cells.keys
        return MistakeCells(cases, truth, is_wrong, dict(zip(cases.slices, columns, strict=True)), cells.mass)

    def halves(self) -> tuple[GroupTests, GroupTests]:
        """A coin for each case, thrown on the tally so that row order does not matter."""
        counts = self.mass.counts
        heads = np.random.default_rng(SEED).binomial(counts.astype(np.int64), 0.5) / counts
        return replace(self, mass=self.mass.scaled(heads)), replace(self, mass=self.mass.scaled(1 - heads))

    def excesses(self, groupings: Mapping[str, Sequence[Coded]]) -> Iterator[Excess]:
        # Tallied once for these columns, so that trying each grouping is cheap.
        cells = tally([self.truth, self.is_wrong, *(self.columns[name] for name in groupings)], self.mass)
        if not cells.mass.size:
            return
        truth, is_wrong, *values = cells.keys
        for chosen in product(*groupings.values()):
            columns = {
                name: Coded(grouping.codes[codes], grouping.values)
                for name, grouping, codes in zip(groupings, chosen, values, strict=True)
            }
            yield from _excesses(self.cases, _Strata.of(columns, truth, is_wrong, cells.mass))


class _Strata(Struct, frozen=True):
    """A stratum is one group's cases of one true class. Arrays are by stratum, and `conditions` by group."""

    conditions: dict[str, Coded]
    group: Codes
    truth: Codes
    weight: Floats
    mistakes: Floats
    square: Floats
    mistake_square: Floats

    @staticmethod
    def of(columns: dict[str, Coded], truth: Codes, is_wrong: Codes, mass: Mass) -> "_Strata":
        cells = tally([*(column.codes for column in columns.values()), truth, is_wrong], mass)
        *keys, truth, is_wrong = cells.keys
        # The cells are sorted by group, and within it by truth.
        starts_group = np.any([_starts_run(key) for key in keys], axis=0)
        starts = np.flatnonzero(starts_group | _starts_run(truth))
        weights, squares = cells.mass.weights, cells.mass.squares
        return _Strata(
            conditions={
                name: Coded(key[starts_group], columns[name].values) for name, key in zip(columns, keys, strict=True)
            },
            group=(np.cumsum(starts_group) - 1)[starts],
            truth=truth[starts].astype(np.intp),
            weight=np.add.reduceat(weights, starts),
            mistakes=np.add.reduceat(weights * is_wrong, starts),
            square=np.add.reduceat(squares, starts),
            mistake_square=np.add.reduceat(squares * is_wrong, starts),
        )

    def in_whole_class(self, values: Floats) -> Floats:
        """For each stratum, the sum over all the strata of its class."""
        return np.bincount(self.truth, values).astype(float)[self.truth]

    def by_group(self, values: Floats) -> Floats:
        return np.bincount(self.group, values).astype(float)


def _starts_run(values: Codes) -> Bools:
    return np.concatenate([[True], values[1:] != values[:-1]])


class _Expected(Struct, frozen=True):
    """For each stratum, if groups made no difference."""

    mistakes: Floats
    variance: Floats
    mistake_weight: Floats
    """The typical weight of a mistake in its class."""
    mistakes_at_rest_rate: Floats
    """At the rate of its class outside the group, or at its own where the group holds the whole class."""

    @staticmethod
    def of(strata: _Strata) -> "_Expected":
        """A stratum of n of a class's N cases, with the class's rate r, expects n r mistakes.

        Their variance is n r (1 - r) (N - n) / (N - 1). With weights, each side's squared weights stand for its size.
        """
        weight = strata.in_whole_class(strata.weight)
        mistakes = strata.in_whole_class(strata.mistakes)
        square = strata.in_whole_class(strata.square)
        mistake_square = strata.in_whole_class(strata.mistake_square)
        rate = mistakes / weight
        share = strata.weight / weight
        size = weight**2 / square
        scatter = (mistake_square * (1 - rate) ** 2 + (square - mistake_square) * rate**2) / square
        sides = strata.square * (1 - share) ** 2 + (square - strata.square) * share**2
        rest_rate = ratio(mistakes - strata.mistakes, np.where(share < 1 - 1e-12, weight - strata.weight, 0))
        rest_rate = np.where(np.isnan(rest_rate), strata.mistakes / strata.weight, rest_rate)
        return _Expected(
            mistakes=strata.weight * rate,
            variance=scatter * sides * ratio(size, size - 1, 0.0),
            mistake_weight=ratio(mistake_square, mistakes, 1.0),
            mistakes_at_rest_rate=strata.weight * rest_rate,
        )


def _excesses(cases: Cases, strata: _Strata) -> Iterator[Excess]:
    expected = _Expected.of(strata)
    is_positive = strata.truth == cases.positive
    if cases.task.is_yes_or_no:
        yield _excess("miss", is_positive, strata, expected, is_positive)
        yield _excess("false_alarm", ~is_positive, strata, expected, is_positive)
    else:
        yield _excess("mistake", np.ones(len(is_positive), bool), strata, expected, is_positive)


def _excess(kind: GroupMistake, at_risk: Bools, strata: _Strata, expected: _Expected, is_positive: Bools) -> Excess:
    """`at_risk` marks the strata in which a mistake is of this kind."""

    def summed(values: Floats) -> Floats:
        return strata.by_group(values * at_risk)

    among = summed(strata.weight)
    seen = summed(strata.mistakes)
    mean = summed(expected.mistakes)
    variance = summed(expected.variance)
    usual_weight = ratio(summed(expected.mistakes * expected.mistake_weight), mean, 1.0)
    # Weights are turned into counts of mistakes. A few heavy mistakes are weaker evidence than many light ones.
    unit = np.maximum(usual_weight, ratio(summed(strata.mistake_square), seen, 0.0))
    everyone = strata.by_group(strata.weight)
    positives = strata.by_group(strata.weight * is_positive)
    return Excess(
        kind=kind,
        conditions=strata.conditions,
        mistakes=seen,
        among=among,
        rest_rate=ratio(summed(expected.mistakes_at_rest_rate), among, 0.0),
        p=_binomial_tail(seen / unit, mean / unit, variance / (unit * usual_weight)),
        z=ratio(seen - mean, np.sqrt(variance), 0.0),
        base_rate=positives / everyone,
        rest_base_rate=ratio(positives.sum() - positives, everyone.sum() - everyone, 0.0),
    )


def _binomial_tail(seen: Floats, mean: Floats, variance: Floats) -> Floats:
    """P(X ≥ seen) for the binomial with this mean and variance, which is close to Fisher's exact test."""
    chance = np.clip(1 - ratio(variance, mean, 1.0), 1e-9, 1 - 1e-9)
    trials = mean / chance
    tail = special.betainc(np.maximum(seen, 1e-9), np.maximum(trials - seen, 0) + 1, chance)
    return np.where((seen > mean) & (variance > 0), tail, 1.0)
