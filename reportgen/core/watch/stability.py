"""The population stability index, Σ (p - q) ln(p / q), and when a move is clear and material."""

import datetime

import numpy as np
from scipy import special

from reportgen.core.data.ranking import Sorted
from reportgen.core.data.tally import Floats
from reportgen.core.metrics.shares import SELECTION_RATE
from reportgen.core.result import Change, Estimate, Move, Profile, Severity, undefined
from reportgen.core.uncertainty.changes import unpaired
from reportgen.core.uncertainty.intervals import TAIL, bounded

MATERIAL, LARGE = 0.1, 0.25
"""The usual marks for the index."""
MANY_MORE_FLAGS, LEAST_POINTS, SURELY = 1.5, 0.005, 0.001
MOST_BINS_KEPT = 12

Bins = list[tuple[str | float | None, float, float]]


def _by_score(reference: Profile, scores: Sorted) -> Bins:
    """The last bin is open below, so none is empty in the reference."""
    edges = reference.edges[:-1]
    shares = np.diff(scores.at_least(np.array([*edges, -np.inf])), prepend=0) / scores.weight
    return list(zip([*edges, None], reference.shares, shares.tolist(), strict=True))


def _by_answer(reference: Profile, now: Profile, have_sets: bool) -> Bins:
    """With one label a case, the rest got no valid answer. With several, shares are of all the labels given."""
    names = list(reference.answers | now.answers)
    shares = np.array([[side.answers.get(name, 0.0) for side in (reference, now)] for name in names])
    if have_sets:
        shares /= shares.sum(0)
    bins: Bins = list(zip(names, *shares.T.tolist(), strict=True))
    before, after = np.maximum(1 - shares.sum(0), 0).tolist()
    return [*bins, (None, before, after)] if max(before, after) > 1e-9 else bins


def _variance(own: Floats, other: Floats, size: float) -> float:
    """What one side's counts add to the index's, by the delta method."""
    slopes = np.log(own / other) + 1 - other / own
    return float(own @ slopes**2 - (own @ slopes) ** 2) / size


def psi(before: Floats, after: Floats, sizes: tuple[float, float]) -> Estimate:
    """An empty bin gets half a case.

    With 1/n = 1/n₁ + 1/n₂, n times the index is about non-central χ² on one degree fewer than the bins. The ends invert
    that. Where the move is so large that the index varies more than this allows, n is lowered to match.
    """
    before, after = (
        np.where(shares > 1e-12, shares, 0.5 / size) for shares, size in zip((before, after), sizes, strict=True)
    )
    value = float((after - before) @ np.log(after / before))
    variance = _variance(before, after, sizes[0]) + _variance(after, before, sizes[1])
    size = 1 / (1 / sizes[0] + 1 / sizes[1])
    size = min(size, 4 * value / variance) if variance > 1e-18 else size
    degrees, statistic = max(len(before) - 1, 1), size * value

    def end(level: float) -> float:
        if statistic > 1e4:  # The inversion is slow here, and the normal is exact enough.
            return float(statistic - degrees - special.ndtri(level) * 2 * np.sqrt(statistic)) / size
        is_noise = special.chdtr(degrees, statistic) <= level
        return 0.0 if is_noise else float(special.chndtrinc(statistic, degrees, level)) / size

    # A statistic that is small by luck rules out no move that a test of this size could not have seen.
    return bounded(value, end(1 - TAIL), max(end(TAIL), float(special.chdtri(1, 2 * TAIL)) / size))


def _are_cut_alike(reference: Profile, now: Profile) -> bool:
    """Answers that were made at other thresholds differ for that reason alone."""
    return len({reference.threshold, now.threshold} - {None}) < 2


def _flagged(reference: Profile, now: Profile) -> Change | None:
    if not reference.flagged or not now.flagged or not _are_cut_alike(reference, now):
        return None
    return unpaired(SELECTION_RATE.id, now.flagged, reference.flagged)


def move_from(
    reference: Profile, now: Profile, scores: Sorted | None, have_sets: bool, period: datetime.date | None
) -> Move:
    of_scores = scores is not None and now.scale == reference.scale and len(reference.edges) > 1
    bins: Bins = []
    if scores and of_scores:
        bins = _by_score(reference, scores)
    elif reference.answers and now.answers and _are_cut_alike(reference, now):
        bins = _by_answer(reference, now, have_sets)
    if not bins:
        return Move(period, now.cases, undefined("unlike_reference"), False, [])
    before, after = np.array([row[1:] for row in bins]).T
    estimate = psi(before, after, (reference.independent, now.independent))
    widest = bins if of_scores else sorted(bins, key=lambda row: -abs(row[2] - row[1]))[:MOST_BINS_KEPT]
    counted = now.cases - now.unscored if of_scores else now.cases
    return Move(period, counted, estimate, of_scores, widest, _flagged(reference, now))


def _flags_moved_far(change: Change | None) -> bool:
    """The index hardly notices a rare flag that triples."""
    if change is None or change.p is None or change.new is None or change.old is None:
        return False
    least, most = sorted((change.new, change.old))
    return change.p < SURELY and most >= MANY_MORE_FLAGS * least and most - least >= LEAST_POINTS


def gravity(move: Move | None) -> Severity | None:
    """None unless the move is material, and clearly at least half of that."""
    if move is None or move.psi.value is None or move.psi.low is None:
        return None
    if move.psi.value >= LARGE and move.psi.low >= LARGE / 2:
        return "serious"
    is_material = move.psi.value >= MATERIAL and move.psi.low >= MATERIAL / 2
    return "caution" if is_material or _flags_moved_far(move.flagged) else None
