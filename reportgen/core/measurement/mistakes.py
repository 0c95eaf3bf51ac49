"""Which answers went wrong: the matrix, its overview, the weakest classes, and labels that go wrong together."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations, product
from typing import Literal

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.arithmetic import amount, ratio
from reportgen.core.data.cases import NO_ANSWER, Cases
from reportgen.core.data.table import Table
from reportgen.core.measurement.measure import measure
from reportgen.core.metrics.of_scores import ROC_AUC
from reportgen.core.metrics.shares import ACCURACY, RECALL
from reportgen.core.result import LabelPair, Matrix, Measured, Minority

PairKind = Literal["missed_together", "added_together", "swapped"]
WHOLE_MATRIX = 20
OVERVIEW = 50
PAIRS_OF_A_KIND = 4
DOMINANT = 2 / 3


def matrix(table: Table | None) -> Matrix:
    if table is None or table.cases.sets:
        return Matrix([])
    names = table.cases.classes
    cells = []
    for truth, answer, weight in zip(
        table.truth.tolist(), table.prediction.tolist(), table.mass.weights.tolist(), strict=True
    ):
        cells.append((names[truth], None if answer == NO_ANSWER else names[answer], amount(weight)))
    return Matrix(cells)


def overview(table: Table | None) -> list[list[float]]:
    """Row shares for a matrix too large to print, with neighbouring classes merged into blocks."""
    if table is None or table.cases.sets or table.classes <= WHOLE_MATRIX:
        return []
    size = min(table.classes, OVERVIEW)
    answers = np.where(table.is_unanswered, table.truth, table.prediction)
    rows, columns = (codes.astype(np.int64) * size // table.classes for codes in (table.truth, answers))
    # A mistake inside one block, or no answer, would otherwise be drawn as a right answer.
    is_drawn = table.is_right | (rows != columns)
    blocks = np.bincount(rows * size + columns, table.mass.weights * is_drawn, size * size).astype(float)
    row_totals = np.bincount(rows, table.mass.weights, size).astype(float)
    shares: list[list[float]] = ratio(blocks.reshape(size, size), row_totals[:, None], 0.0).round(4).tolist()
    return shares


def weakest_first(figures: Measured, background: str | None) -> list[str]:
    """By the share found, or by AUC without predictions. Classes with no true case come last."""
    metric = RECALL if figures.overall else ROC_AUC
    places = {}
    for name, counts in figures.counts.items():
        estimate = figures.per_class.get(name, {}).get(metric.id)
        if estimate and (estimate.value is not None or counts.fp) and name != background:
            places[name] = (not counts.actual, estimate.value or 0, -counts.actual)
    return sorted(places, key=places.__getitem__)


def minority(cases: Cases, figures: Measured) -> Minority | None:
    """Where one of three classes or more is dominant, and the settings single out no class."""
    true_classes = figures.true_classes
    has_focus = cases.positive is not None or cases.background is not None or not cases.task.counts_every_mistake_alike
    if not figures.overall or not cases.task.picks_one_of_many or has_focus or len(true_classes) < 3:
        return None
    commonest = max(true_classes, key=lambda name: figures.counts[name].actual)
    if figures.counts[commonest].actual < DOMINANT * figures.overall.total:
        return None
    others = replace(cases.bare(), scores=None).take(np.flatnonzero(cases.truth != cases.classes.index(commonest)))
    return Minority(commonest, measure(others, [ACCURACY]).figures.metrics[ACCURACY.id])


def label_pairs(table: Table | None) -> list[LabelPair]:
    """The commonest pairs of each kind, of those seen in more than one case."""
    if table is None or table.cases.sets is None:
        return []
    sets = table.cases.sets.sets
    unknown = table.cases.unknown
    names = table.cases.classes
    cells = np.flatnonzero((table.per_cell.wrong >= 2) & ~table.is_unanswered)
    weights: defaultdict[PairKind, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for truth, answer, weight in zip(
        table.truth[cells].tolist(), table.prediction[cells].tolist(), table.mass.weights[cells].tolist(), strict=True
    ):
        given = set(sets[answer]).difference(unknown.sets[truth] if unknown else ())
        for kind, pairs in _wrong_pairs(set(sets[truth]), given).items():
            counter = weights[kind]
            for pair in pairs:
                counter[pair] += weight
    return [
        LabelPair(kind, names[first], names[second], amount(weight))
        for kind, counter in weights.items()
        for (first, second), weight in counter.most_common(PAIRS_OF_A_KIND)
        if weight > table.typical_weight
    ]


def _wrong_pairs(true: set[int], given: set[int]) -> dict[PairKind, Iterable[tuple[int, ...]]]:
    missed, added = sorted(true - given), sorted(given - true)
    return {
        "missed_together": combinations(missed, 2),
        "added_together": combinations(added, 2),
        "swapped": product(missed, added),
    }
