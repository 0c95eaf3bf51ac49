"""Groups and segments that get clearly, and materially, more of one kind of mistake.

A group is one value of a slice column. All are tested, at a Bonferroni level. A segment is one or two conditions on
those columns, and there are too many to test them all. So the few most surprising are picked on half of the cases and
tested on the other half, whose p-values the search has not touched.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from reportgen.core.data.arithmetic import amount, ratio
from reportgen.core.data.cases import Cases, Coded
from reportgen.core.data.tally import Codes
from reportgen.core.result import Weakness
from reportgen.core.uncertainty.choice import uncertainty_of
from reportgen.core.uncertainty.interface import Excess, GroupTests

GROUP_LEVEL = 0.025
SEGMENT_LEVEL = 0.015
"""With GROUP_LEVEL, under the 5% of reports in which a weakness may be raised by chance."""
PROMISING = 0.01
"""The p-value under which the search considers a segment."""
MATERIAL_RATIO = 1.2
MATERIAL_GAP = 0.005
FAR_RATIO = 1.5
FAR_GAP = 0.02
FAR_AT_ANY_RATIO = 0.2
"""A high rate cannot grow by half, so a gap this wide is far by itself."""
CANDIDATES = 5

Columns = dict[str, Coded]


def weaknesses(cases: Cases) -> tuple[list[Weakness], list[Weakness]]:
    """The weak groups, those with the most extra mistakes first, and the confirmed segments."""
    if cases.prediction is None or not cases.slices:
        return [], []
    tests = uncertainty_of(cases).group_tests()
    weak_groups = _weak_groups(tests, cases.slices)
    segments = _segments(tests, cases.slices)
    return weak_groups, [segment for segment in segments if not any(_is_same(segment, weak) for weak in weak_groups)]


def is_far_worse(weakness: Weakness) -> bool:
    gap = weakness.rate - weakness.rest_rate
    return gap >= FAR_AT_ANY_RATIO or (gap >= FAR_GAP and weakness.rate >= FAR_RATIO * weakness.rest_rate)


def _weak_groups(tests: GroupTests, columns: Columns) -> list[Weakness]:
    excesses = [excess for name, column in columns.items() for excess in tests.excesses({name: [_as_it_is(column)]})]
    number_of_tests = sum(int(np.count_nonzero(excess.among)) for excess in excesses)
    weak = [_weakness(excess, group) for excess in excesses for group in _clear(excess, GROUP_LEVEL, number_of_tests)]
    return sorted(weak, key=lambda group: group.rest_rate * group.among - group.mistakes)


def _segments(tests: GroupTests, columns: Columns) -> list[Weakness]:
    """Each is reported with the figures of the half that confirmed it."""
    search, confirmation = tests.halves()
    candidates = _candidates(search, columns)
    confirmed = (_confirmed(candidate, confirmation, columns, len(candidates)) for candidate in candidates)
    return [segment for segment in confirmed if segment]


def _candidates(search: GroupTests, columns: Columns) -> list[Weakness]:
    chosen: list[Weakness] = []
    for _, segment in sorted(_promising(search, columns), key=lambda scored: -scored[0]):
        if len(chosen) < CANDIDATES and not any(_overlap(segment, stronger, columns) for stronger in chosen):
            chosen.append(segment)
    return chosen


def _promising(search: GroupTests, columns: Columns) -> Iterator[tuple[float, Weakness]]:
    """The strongest segments of every column and pair of columns, each with its z."""
    for names in [*combinations(columns, 1), *combinations(columns, 2)]:
        for excess in search.excesses({name: _groupings(columns[name]) for name in names}):
            groups = _clear(excess, PROMISING)
            for group in groups[np.argsort(-excess.z[groups], kind="stable")[:CANDIDATES]]:
                yield float(excess.z[group]), _weakness(excess, group)


def _confirmed(candidate: Weakness, tests: GroupTests, columns: Columns, number_of_tests: int) -> Weakness | None:
    for excess in tests.excesses({name: _groupings(columns[name]) for name in candidate.conditions}):
        for group in _clear(excess, SEGMENT_LEVEL, number_of_tests):
            segment = _weakness(excess, group)
            if _is_same(segment, candidate):
                return segment
    return None


def _clear(excess: Excess, level: float, number_of_tests: int = 1) -> Codes:
    """The groups whose excess is both material and significant."""
    rate = ratio(excess.mistakes, excess.among, 0.0)
    is_material = (rate >= MATERIAL_RATIO * excess.rest_rate) & (rate - excess.rest_rate >= MATERIAL_GAP)
    return np.flatnonzero(is_material & (excess.p * number_of_tests < level))


def _weakness(excess: Excess, group: int) -> Weakness:
    has_base_rate = excess.kind != "mistake"
    return Weakness(
        conditions={name: column.values[column.codes[group]] for name, column in excess.conditions.items()},
        kind=excess.kind,
        mistakes=amount(excess.mistakes[group]),
        among=amount(excess.among[group]),
        rate=float(excess.mistakes[group] / excess.among[group]),
        rest_rate=float(excess.rest_rate[group]),
        p=float(excess.p[group]),
        base_rate=float(excess.base_rate[group]) if has_base_rate else None,
        rest_base_rate=float(excess.rest_base_rate[group]) if has_base_rate else None,
    )


def _as_it_is(column: Coded) -> Coded:
    """The grouping in which each value is a group."""
    return Coded(np.arange(len(column.values)), column.values)


def _groupings(column: Coded) -> list[Coded]:
    """The column as it is and, for three ranges or more, each way to cut it in two."""
    groupings = [_as_it_is(column)]
    if len(column.sides) > 1:
        codes = np.arange(len(column.values))
        is_blank = codes > len(column.sides)
        for edge, (below, above) in enumerate(column.sides):
            groupings.append(Coded(np.where(is_blank, 2, codes > edge), [below, above, column.values[-1]]))
    return groupings


def _is_same(first: Weakness, second: Weakness) -> bool:
    return first.kind == second.kind and first.conditions == second.conditions


def _overlap(first: Weakness, second: Weakness, columns: Columns) -> bool:
    """Segments that share a condition, or take ranges of one column, are mostly the same cases seen again."""
    shared = first.conditions.keys() & second.conditions.keys()
    return first.kind == second.kind and any(
        first.conditions[name] == second.conditions[name] or columns[name].sides for name in shared
    )
