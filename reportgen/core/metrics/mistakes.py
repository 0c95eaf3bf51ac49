"""Which answers went wrong: the matrix, its overview, labels that go wrong together, and examples."""

from collections import Counter
from itertools import combinations, product

import numpy as np

from reportgen.core.data.cases import NO_ANSWER, Cases
from reportgen.core.data.table import Table, amount, ratio
from reportgen.core.result import Example, LabelPair, Matrix

WHOLE_MATRIX = 20
OVERVIEW = 50
PAIRS_OF_A_KIND = 4


def matrix(table: Table | None) -> Matrix:
    if table is None or table.cases.sets:
        return Matrix([])
    names = table.cases.classes
    cells = zip(table.truth.tolist(), table.prediction.tolist(), table.mass.weights.tolist(), strict=True)
    return Matrix(
        [(names[truth], None if said == NO_ANSWER else names[said], amount(weight)) for truth, said, weight in cells]
    )


def overview(table: Table | None) -> list[list[float]]:
    """Row shares for a matrix too large to print, with neighbouring classes merged into blocks."""
    if table is None or table.cases.sets or table.classes <= WHOLE_MATRIX:
        return []
    size = min(table.classes, OVERVIEW)
    answers = np.where(table.is_unanswered, table.truth, table.prediction)
    rows, columns = (codes.astype(np.int64) * size // table.classes for codes in (table.truth, answers))
    # A mistake inside one block, or no answer, would otherwise be drawn as a right answer.
    shown = table.is_right | (rows != columns)
    blocks = np.bincount(rows * size + columns, table.mass.weights * shown, size * size).reshape(size, size)
    shares: list[list[float]] = (
        ratio(blocks.astype(float), np.bincount(rows, table.mass.weights, size).astype(float)[:, None], 0.0)
        .round(4)
        .tolist()
    )
    return shares


def label_pairs(table: Table | None) -> list[LabelPair]:
    if table is None or table.cases.sets is None:
        return []
    sets, names = table.cases.sets.sets, table.cases.classes
    missed_together: Counter[tuple[int, int]] = Counter()
    added_together: Counter[tuple[int, int]] = Counter()
    swapped: Counter[tuple[int, int]] = Counter()
    cells = np.flatnonzero((table.per_cell.wrong >= 2) & ~table.is_unanswered)
    for truth, said, weight in zip(
        *(part[cells].tolist() for part in (table.truth, table.prediction, table.mass.weights)), strict=True
    ):
        true, given = set(sets[truth]), set(sets[said])
        missed, added = sorted(true - given), sorted(given - true)
        for counter, pairs in (
            (missed_together, combinations(missed, 2)),
            (added_together, combinations(added, 2)),
            (swapped, product(missed, added)),
        ):
            for pair in pairs:
                counter[pair] += weight
    kinds = {"missed_together": missed_together, "added_together": added_together, "swapped": swapped}
    return [
        LabelPair(kind, names[first], names[second], amount(cases))  # type: ignore[arg-type]
        for kind, counter in kinds.items()
        for (first, second), cases in counter.most_common(PAIRS_OF_A_KIND)
        if cases > table.typical_weight
    ]


def examples(cases: Cases, number: int) -> list[Example]:
    """The most confident mistakes first. Misses and false alarms take turns, as one kind would fill the list."""
    if not number or cases.prediction is None or not cases.shown:
        return []
    wrong = cases.take(np.flatnonzero(cases.truth != cases.prediction))
    assert wrong.prediction is not None
    scores, rows = wrong.scores, np.arange(wrong.mass.size)
    stated = strength = np.full(len(rows), np.nan)
    if scores and cases.task.is_yes_or_no:
        stated = scores.values[0]
        strength = np.where(wrong.prediction == cases.positive, stated, -stated)
    elif scores and cases.sets:
        stated = strength = np.abs(scores.values - [wrong.truly(label) for label in scores.of]).max(0)
    elif scores:
        place = np.zeros(len(cases.classes), np.intp)
        place[list(scores.of)] = range(len(scores.of))
        stated = strength = scores.values[place[wrong.prediction], rows]
    unanswered = wrong.prediction == NO_ANSWER
    stated, strength = (np.where(unanswered, np.nan, values) for values in (stated, strength))
    order = np.argsort(-strength, kind="stable")
    if cases.task.is_yes_or_no:
        is_alarm = wrong.prediction[order] == cases.positive
        order = order[np.argsort(np.where(is_alarm, np.cumsum(is_alarm), np.cumsum(~is_alarm)), kind="stable")]
    chosen = order[:number]
    shown = {name: column.take(chosen).to_pylist() for name, column in wrong.shown.items()}
    return [
        Example(
            cases.names(wrong.truth[row]),
            cases.names(wrong.prediction[row]),
            None if np.isnan(stated[row]) else float(stated[row]),
            {name: str(cells[index] or "")[:200] for name, cells in shown.items()},
            bool(unanswered[row]),
        )
        for index, row in enumerate(chosen)
    ]
