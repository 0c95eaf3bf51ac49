"""Groups and segments that get clearly more of one kind of mistake.

Cases are compared within each true class, so that another mix of classes is not taken for a weakness.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import Literal

import numpy as np
from scipy import special

from reportgen.core.data.cases import Cases, Coded
from reportgen.core.data.table import amount, ratio
from reportgen.core.data.tally import Bools, Codes, Floats, Mass, tally
from reportgen.core.result import Weakness
from reportgen.core.uncertainty.intervals import SEED

Kind = Literal["miss", "false_alarm", "mistake"]
GROUP_LEVEL, SEGMENT_LEVEL = 0.025, 0.015
"""Together, under the 5% of reports in which a weakness may be raised by chance."""
MATERIAL_RATIO, MATERIAL_GAP = 1.2, 0.005
CANDIDATES = 5


@dataclass(frozen=True)
class _Cells:
    truth: Codes
    wrong: Bools
    columns: dict[str, Codes]
    mass: Mass


@dataclass(frozen=True)
class _Tests:
    """One kind of mistake in every group that some columns form. `values` has each group's value in each column."""

    kind: Kind
    values: dict[str, Coded]
    mistakes: Floats
    among: Floats
    rest_rate: Floats
    p: Floats
    surprise: Floats
    base_rate: Floats
    rest_base_rate: Floats

    def material(self) -> Bools:
        rate = ratio(self.mistakes, self.among, 0.0)
        return (rate >= MATERIAL_RATIO * self.rest_rate) & (rate - self.rest_rate >= MATERIAL_GAP)

    def weakness(self, group: int) -> Weakness:
        has_base = self.kind != "mistake"
        return Weakness(
            {name: column.values[column.codes[group]] for name, column in self.values.items()},
            self.kind,
            amount(self.mistakes[group]),
            amount(self.among[group]),
            float(self.mistakes[group] / self.among[group]),
            float(self.rest_rate[group]),
            float(self.p[group]),
            float(self.base_rate[group]) if has_base else None,
            float(self.rest_base_rate[group]) if has_base else None,
        )


def _excess_p(seen: Floats, expected: Floats, variance: Floats) -> Floats:
    """The upper tail of the binomial with this mean and variance, which is close to Fisher's exact test."""
    chance = np.clip(1 - ratio(variance, expected, 1.0), 1e-9, 1 - 1e-9)
    trials = expected / chance
    tail = special.betainc(np.maximum(seen, 1e-9), np.maximum(trials - seen, 0) + 1, chance)
    return np.where((seen > expected) & (variance > 0), tail, 1.0)


def _test(cases: Cases, truth: Codes, is_wrong: Bools, columns: dict[str, Coded], mass: Mass) -> Iterator[_Tests]:
    strata = tally([*(column.codes for column in columns.values()), truth, is_wrong.astype(np.int8)], mass)
    if not strata.mass.size:
        return
    *keys, truth, wrong = strata.keys
    new_group = np.concatenate([[True], np.any([key[1:] != key[:-1] for key in keys], axis=0)])
    starts = np.flatnonzero(new_group | np.concatenate([[True], truth[1:] != truth[:-1]]))
    group, truth = (np.cumsum(new_group) - 1)[starts], truth[starts].astype(np.intp)
    parts = (strata.mass.weights, strata.mass.weights * wrong, strata.mass.squares, strata.mass.squares * wrong)
    weight, mistakes, square, wrong_square = (np.add.reduceat(part, starts) for part in parts)
    all_weight, all_mistakes, all_square, all_wrong_square = (
        np.bincount(truth, part).astype(float)[truth] for part in (weight, mistakes, square, wrong_square)
    )
    rate, share, size = all_mistakes / all_weight, weight / all_weight, all_weight**2 / all_square
    # The hypergeometric variance, with each side's squared weights in place of its size.
    scatter = (all_wrong_square * (1 - rate) ** 2 + (all_square - all_wrong_square) * rate**2) / all_square
    variance = scatter * (square * (1 - share) ** 2 + (all_square - square) * share**2) * ratio(size, size - 1, 0.0)
    unit = ratio(all_wrong_square, all_mistakes, 1.0)
    rest_rate = ratio(all_mistakes - mistakes, np.where(share < 1 - 1e-12, all_weight - weight, 0))
    rest_rate = np.where(np.isnan(rest_rate), mistakes / weight, rest_rate)

    is_positive = truth == cases.positive
    kinds: dict[Kind, Bools] = {"mistake": np.ones(len(truth), bool)}
    if cases.task.is_yes_or_no:
        kinds = {"miss": is_positive, "false_alarm": ~is_positive}
    everyone, positives = np.bincount(group, weight), np.bincount(group, weight * is_positive)
    base_rates = positives / everyone, ratio(positives.sum() - positives, everyone.sum() - everyone, 0.0)
    for kind, chosen in kinds.items():
        among, seen, expected, spread, elsewhere, units = (
            np.bincount(group, part * chosen).astype(float)
            for part in (weight, mistakes, weight * rate, variance, weight * rest_rate, weight * rate * unit)
        )
        usual = ratio(units, expected, 1.0)
        # A few heavy mistakes are weaker evidence than many light ones.
        scale = np.maximum(usual, ratio(np.bincount(group, wrong_square * chosen).astype(float), seen, 0.0))
        p = _excess_p(seen / scale, expected / scale, spread / (scale * usual))
        surprise = ratio(seen - expected, np.sqrt(spread), 0.0)
        values = {name: Coded(key[new_group], columns[name].values) for name, key in zip(columns, keys, strict=True)}
        yield _Tests(kind, values, seen, among, ratio(elsewhere, among, 0.0), p, surprise, *base_rates)


def _halves(cells: _Cells) -> tuple[_Cells, _Cells]:
    """A seeded coin for each case, thrown on the tally so that row order does not matter."""
    counts = cells.mass.counts
    first = np.random.default_rng(SEED).binomial(counts.astype(np.int64), 0.5) / counts
    one, other = (
        Mass(len(counts), *(None if array is None else array * part for array in cells.mass.arrays))
        for part in (first, 1 - first)
    )
    return _Cells(cells.truth, cells.wrong, cells.columns, one), _Cells(cells.truth, cells.wrong, cells.columns, other)


def _cuts(column: Coded) -> list[Coded]:
    """The column as it is, and for ranges also each way to cut it in two. Here `codes` maps the column's own codes."""
    own = np.arange(len(column.values))
    inner = enumerate(column.sides if len(column.sides) > 1 else [])
    halved = [
        Coded(np.where(own > len(column.sides), 2, own > edge), [*sides, column.values[-1]]) for edge, sides in inner
    ]
    return [Coded(own, column.values), *halved]


def _segment_tests(cases: Cases, cells: _Cells, names: tuple[str, ...]) -> Iterator[_Tests]:
    """Tallied once, so that trying each cut is cheap."""
    reduced = tally([cells.truth, cells.wrong.astype(np.int8), *(cells.columns[name] for name in names)], cells.mass)
    truth, wrong, *keys = reduced.keys
    for cuts in product(*(_cuts(cases.slices[name]) for name in names)):
        columns = {name: Coded(cut.codes[key], cut.values) for name, cut, key in zip(names, cuts, keys, strict=True)}
        yield from _test(cases, truth, wrong > 0, columns, reduced.mass)


def _segments(cases: Cases, cells: _Cells) -> list[Weakness]:
    """Found on one half of the cases. Tested, and reported, on the other."""
    search, confirmation = _halves(cells)
    ranked = []
    for names in [*combinations(cells.columns, 1), *combinations(cells.columns, 2)]:
        for tests in _segment_tests(cases, search, names):
            promising = np.flatnonzero(tests.material() & (tests.p < 0.01))
            strongest = promising[np.argsort(-tests.surprise[promising], kind="stable")[:CANDIDATES]]
            ranked += [(float(tests.surprise[group]), tests.weakness(int(group))) for group in strongest]
    chosen: list[Weakness] = []
    for _, candidate in sorted(ranked, key=lambda pair: -pair[0]):
        if len(chosen) < CANDIDATES and not any(_overlap(cases, candidate, stronger) for stronger in chosen):
            chosen.append(candidate)
    confirmed = []
    for candidate in chosen:
        again = (
            tests.weakness(int(group))
            for tests in _segment_tests(cases, confirmation, tuple(candidate.conditions))
            for group in np.flatnonzero(tests.material() & (tests.p * len(chosen) < SEGMENT_LEVEL))
        )
        confirmed += [one for one in again if (one.kind, one.conditions) == (candidate.kind, candidate.conditions)][:1]
    return confirmed


def _overlap(cases: Cases, one: Weakness, other: Weakness) -> bool:
    """Segments that share a condition, or take ranges of one column, are mostly the same cases seen again."""
    shared = one.conditions.keys() & other.conditions.keys()
    return one.kind == other.kind and any(
        one.conditions[name] == other.conditions[name] or cases.slices[name].sides for name in shared
    )


def weaknesses(cases: Cases) -> tuple[list[Weakness], list[Weakness]]:
    """The weak groups, those with the most extra mistakes first, and the confirmed segments."""
    if cases.prediction is None or not cases.slices:
        return [], []
    is_wrong = (cases.truth != cases.prediction).astype(np.int8)
    joint = tally([cases.truth, is_wrong, *(column.codes for column in cases.slices.values())], cases.mass)
    cells = _Cells(joint.keys[0], joint.keys[1] > 0, dict(zip(cases.slices, joint.keys[2:], strict=True)), joint.mass)
    every = [
        tests
        for name, column in cases.slices.items()
        for tests in _test(
            cases, cells.truth, cells.wrong, {name: Coded(cells.columns[name], column.values)}, cells.mass
        )
    ]
    number = sum(int(np.count_nonzero(tests.among)) for tests in every)
    weak = [
        tests.weakness(int(group))
        for tests in every
        for group in np.flatnonzero(tests.material() & (tests.p * number < GROUP_LEVEL))
    ]
    weak.sort(key=lambda one: one.rest_rate * one.among - one.mistakes)
    known = [(one.conditions, one.kind) for one in weak]
    return weak, [one for one in _segments(cases, cells) if (one.conditions, one.kind) not in known]
