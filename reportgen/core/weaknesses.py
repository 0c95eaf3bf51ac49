"""Groups and segments that get clearly more of one kind of mistake.

Cases are compared within each true class, so that another mix of classes is not taken for a weakness.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np
from scipy import special

from reportgen.core.cases import Cases
from reportgen.core.intervals import SEED
from reportgen.core.result import Weakness
from reportgen.core.table import amount, ratio
from reportgen.core.tally import Bools, Codes, Floats, Mass, tally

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
    """One kind of mistake in every group that some columns form. `values` has each group's code in each column."""

    kind: Kind
    values: dict[str, Codes]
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

    def weakness(self, cases: Cases, group: int) -> Weakness:
        has_base = self.kind != "mistake"
        return Weakness(
            {name: cases.slices[name].values[codes[group]] for name, codes in self.values.items()},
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


def _test(cases: Cases, cells: _Cells, names: tuple[str, ...]) -> Iterator[_Tests]:
    keys = [cells.columns[name] for name in names]
    strata = tally([*keys, cells.truth, cells.wrong.astype(np.int8)], cells.mass)
    if not strata.mass.size:
        return
    *keys, truth, wrong = strata.keys
    new_group = np.concatenate([[True], np.any([key[1:] != key[:-1] for key in keys], axis=0)])
    starts = np.flatnonzero(new_group | np.concatenate([[True], truth[1:] != truth[:-1]]))
    group, truth = (np.cumsum(new_group) - 1)[starts], truth[starts].astype(np.intp)
    parts = (strata.mass.weights, strata.mass.weights * wrong, strata.mass.squares, strata.mass.squares * wrong)
    weight, mistakes, square, wrong_square = (np.add.reduceat(part, starts) for part in parts)
    all_weight, all_mistakes, all_square, all_wrong_square = (
        np.bincount(truth, part)[truth] for part in (weight, mistakes, square, wrong_square)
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
    if cases.task == "binary":
        kinds = {"miss": is_positive, "false_alarm": ~is_positive}
    everyone, positives = np.bincount(group, weight), np.bincount(group, weight * is_positive)
    base_rates = positives / everyone, ratio(positives.sum() - positives, everyone.sum() - everyone, 0.0)
    for kind, chosen in kinds.items():
        among, seen, expected, spread, elsewhere, units = (
            np.bincount(group, part * chosen).astype(float)
            for part in (weight, mistakes, weight * rate, variance, weight * rest_rate, weight * rate * unit)
        )
        scale = ratio(units, expected, 1.0)
        p = _excess_p(seen / scale, expected / scale, spread / scale**2)
        surprise = ratio(seen - expected, np.sqrt(spread), 0.0)
        values = {name: key[new_group] for name, key in zip(names, keys, strict=True)}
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


def _segments(cases: Cases, cells: _Cells) -> list[Weakness]:
    """Found on one half of the cases. Tested, and reported, on the other."""
    search, confirmation = _halves(cells)
    ranked = []
    for names in [*combinations(cells.columns, 1), *combinations(cells.columns, 2)]:
        for tests in _test(cases, search, names):
            promising = np.flatnonzero(tests.material() & (tests.p < 0.01))
            for group in promising[np.argsort(-tests.surprise[promising], kind="stable")[:CANDIDATES]]:
                codes = {name: int(column[group]) for name, column in tests.values.items()}
                ranked.append((float(tests.surprise[group]), tests.kind, codes))
    chosen: list[tuple[Kind, dict[str, int]]] = []
    for _, kind, codes in sorted(ranked, key=lambda candidate: -candidate[0]):
        # A segment that shares a condition with a stronger one mostly holds the same cases.
        if len(chosen) < CANDIDATES and not any(kind == k and codes.items() & other.items() for k, other in chosen):
            chosen.append((kind, codes))
    confirmed = []
    for kind, codes in chosen:
        for tests in _test(cases, confirmation, tuple(codes)):
            is_it = np.all([tests.values[name] == code for name, code in codes.items()], axis=0)
            holds = is_it & tests.material() & (tests.p * len(chosen) < SEGMENT_LEVEL) & (tests.kind == kind)
            confirmed += [tests.weakness(cases, int(group)) for group in np.flatnonzero(holds)]
    return confirmed


def weaknesses(cases: Cases) -> tuple[list[Weakness], list[Weakness]]:
    """The weak groups, those with the most extra mistakes first, and the confirmed segments."""
    if cases.prediction is None or not cases.slices:
        return [], []
    is_wrong = (cases.truth != cases.prediction).astype(np.int8)
    joint = tally([cases.truth, is_wrong, *(column.codes for column in cases.slices.values())], cases.mass)
    cells = _Cells(joint.keys[0], joint.keys[1] > 0, dict(zip(cases.slices, joint.keys[2:], strict=True)), joint.mass)
    every = [tests for name in cases.slices for tests in _test(cases, cells, (name,))]
    number = sum(int(np.count_nonzero(tests.among)) for tests in every)
    weak = [
        tests.weakness(cases, int(group))
        for tests in every
        for group in np.flatnonzero(tests.material() & (tests.p * number < GROUP_LEVEL))
    ]
    weak.sort(key=lambda one: one.rest_rate * one.among - one.mistakes)
    known = [(one.conditions, one.kind) for one in weak]
    return weak, [one for one in _segments(cases, cells) if (one.conditions, one.kind) not in known]
