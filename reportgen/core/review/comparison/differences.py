"""How the two tests differ, apart from the models."""

import numpy as np

from reportgen.core.data.cases import Cases
from reportgen.core.result import Evaluation, Measured
from reportgen.core.review.comparison.sides import Sides, not_among

MOST_SHIFTS = 6


def most_shifted_shares(sides: Sides) -> dict[str, tuple[float, float]]:
    """The classes whose share of the test moved most, with the new share and the old."""
    if sides.baseline.pair:
        return {}
    new, old = _class_shares(sides.new), _class_shares(sides.old.figures)
    shares = {name: (new.get(name, 0.0), old.get(name, 0.0)) for name in new | old}
    largest_first = sorted(shares, key=lambda name: -np.round(abs(shares[name][0] - shares[name][1]), 12))
    return {name: shares[name] for name in largest_first[:MOST_SHIFTS]}


def added_classes(sides: Sides) -> list[str]:
    return list(dict.fromkeys([*sides.appeared, *not_among(_occurring(sides.new), _occurring(sides.old.figures))]))


def removed_classes(sides: Sides) -> list[str]:
    """With declared classes, an old answer outside them is text that is never printed."""
    old = sides.old.figures
    old_classes = old.true_classes if sides.question.has_declared_classes else _occurring(old)
    return list(dict.fromkeys([*sides.vanished, *not_among(old_classes, _occurring(sides.new))]))


def shared_classes(sides: Sides) -> int | None:
    """Their number, where the comparison was narrowed to them."""
    if sides.baseline.pair or not (sides.vanished or sides.appeared):
        return None
    true_classes = sides.new.true_classes
    return len(true_classes) if set(true_classes) == set(sides.old.figures.true_classes) else None


def only_in_old(sides: Sides) -> int:
    """The baseline's cases that were left out of the pair."""
    old = sides.baseline.old
    return old.mass.cases - sides.old.figures.cases if sides.baseline.pair and isinstance(old, Cases) else 0


def is_same_input(sides: Sides) -> bool:
    """One file can hold two releases, in other columns or at another threshold. Weights make no second release."""
    old = sides.baseline.old
    was_weighted = old.reading.weighted if isinstance(old, Evaluation) else old.mass.weighted
    is_unchanged = all(abs(change.value or 0) < 1e-12 for change in sides.changes.values())
    return sides.baseline.same_input and (is_unchanged or was_weighted != sides.question.reading.weighted)


def _class_shares(figures: Measured) -> dict[str, float]:
    return {
        name: counts.actual / (counts.actual + counts.others)
        for name, counts in figures.counts.items()
        if counts.actual
    }


def _occurring(figures: Measured) -> list[str]:
    """As a truth or as an answer."""
    return [name for name, counts in figures.counts.items() if counts.actual or counts.fp]
