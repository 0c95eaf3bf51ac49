"""One class's scores against the rest, sorted once. Curves, thresholds and ranking metrics are read from that."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise, starmap

import numpy as np
from msgspec import Struct

from reportgen.core.data.cases import Cases
from reportgen.core.data.tally import CHUNK, Bools, Codes, Floats, Mass, chunks
from reportgen.core.data.threads import in_parallel
from reportgen.core.data.totals import Totals

Chosen = Callable[[slice], Bools]
"""Marks some of these rows. Asked a piece at a time, so that no mask as long as the scores is held."""


def _chosen_scores(scores: Floats, chosen: Chosen) -> Floats:
    values = np.empty(sum(np.count_nonzero(chosen(rows)) for rows in chunks(len(scores))))
    filled = 0
    for rows in chunks(len(scores), CHUNK // 16):
        piece = scores[rows].compress(chosen(rows))
        values[filled : filled + len(piece)] = piece
        filled += len(piece)
    return values


def _running_total(values: Floats) -> Floats:
    return np.concatenate([[0.0], np.cumsum(values)])


class Sorted:
    """Scores in rising order, with the weight and squared weight that lie below each position."""

    def __init__(self, scores: Floats, chosen: Chosen, mass: Mass) -> None:
        self.values = _chosen_scores(scores, chosen)
        self._weights: Floats | None = None
        self._squares: Floats | None = None
        if mass.is_plain:
            self.values.sort()
        else:
            order = np.argsort(self.values)
            chosen_mass = mass.take(chosen(slice(None)))
            self.values = self.values[order]
            self._weights = _running_total(chosen_mass.weights[order])
            self._squares = _running_total(chosen_mass.squares[order]) if mass.weighted else self._weights
        end = np.array(len(self.values))
        self.weight = float(self.weight_before(end))
        self.square = float(self.square_before(end))

    def weight_before(self, positions: Codes) -> Floats:
        return positions.astype(float) if self._weights is None else self._weights[positions]

    def square_before(self, positions: Codes) -> Floats:
        return positions.astype(float) if self._squares is None else self._squares[positions]

    def span(self, scores: Floats) -> tuple[Codes, Codes]:
        """Where each score's ties start and end. The second search is only for the scores that have any."""
        first, last = np.searchsorted(self.values, [scores.min(initial=np.inf), scores.max(initial=-np.inf)])
        start = first + np.searchsorted(self.values[first:last], scores)
        end = start.copy()
        if len(self.values):
            tied = self.values.take(start, mode="clip") == scores
            end[tied] = np.searchsorted(self.values, scores[tied], "right")
        return start, end

    def at_least(self, thresholds: Floats) -> Floats:
        return self.weight - self.weight_before(np.searchsorted(self.values, thresholds))

    def share_below(self, scores: Floats) -> Floats:
        """Ties count half."""
        if len(self.values) < CHUNK // 16:
            start, end = self.span(scores)
        else:
            # Searching in rising order keeps a long array in the cache, which repays the sort several times.
            order = np.argsort(scores)
            start, end = np.empty_like(order), np.empty_like(order)
            start[order], end[order] = self.span(scores[order])
        return (self.weight_before(start) + self.weight_before(end)) / (2 * self.weight)

    def sums_from(self, thresholds: Floats) -> Floats:
        """The weighted sum of the scores from each of these falling thresholds up to the one before it."""
        ends = [len(self.values), *np.searchsorted(self.values, thresholds)]
        weighted = self.values if self._weights is None else self.values * np.diff(self._weights)
        return np.array([weighted[start:end].sum() for end, start in pairwise(ends)])

    def quantiles(self, shares: Floats) -> Floats:
        if self._weights is None:
            positions = np.ceil(shares * self.weight).astype(int)
        else:
            positions = np.searchsorted(self._weights, shares * self.weight)
        return self.values.take(positions - 1, mode="clip") if len(self.values) else self.values


def tenth_edges(sides: Sequence[Sorted]) -> Floats:
    """From the highest: the lowest score in each tenth of these sides together. Ties are not split."""
    wanted = sum(side.weight for side in sides) * np.arange(1, 11) / 10 * (1 - 1e-12)
    edges = np.full(len(wanted), -np.inf)
    for side in sides:
        # For all ten at once, a bisection for this side's highest score that enough cases reach.
        low, high = np.zeros(len(wanted), np.intp), np.full(len(wanted), len(side.values))
        while (low < high).any():
            middle = (low + high) // 2
            scores = side.values.take(middle, mode="clip")
            is_enough = (sum(other.at_least(scores) for other in sides) >= wanted) & (low < high)
            low, high = np.where(is_enough, middle + 1, low), np.where(is_enough, high, middle)
        if len(side.values):
            edges = np.fmax(edges, np.where(low > 0, side.values[low - 1], -np.inf))
    return np.unique(edges)[::-1]


class Steps(Struct, frozen=True):
    """A run of the distinct scores of positive cases, rising. Only at these can a threshold find more."""

    threshold: Floats
    mass: Mass
    """The positives that have exactly this score."""
    totals: Totals
    """Of flagging every case with this score or more."""
    tied_negatives: Floats
    negative_squares_below: Floats
    negative_squares_tied: Floats

    @property
    def placement(self) -> Floats:
        """The share of negatives that a positive case with this score outranks."""
        return (self.totals.tn + self.tied_negatives / 2) / (self.totals.tn + self.totals.fp)


class Best(Struct, frozen=True):
    merit: float
    """Minus infinity if every step is ruled out."""
    score: float
    """The lowest that has this merit."""


class Ranking:
    """The sorted scores of one class's cases, the positives, and of all others, the negatives."""

    @staticmethod
    def of(cases: Cases, label: int) -> "Ranking":
        assert cases.scores
        scores = cases.scores.values[cases.scores.of.index(label)]
        return Ranking(scores, partial(cases.truly, label), cases.mass, cases.known(label))

    def __init__(self, scores: Floats, is_positive: Chosen, mass: Mass, is_known: Bools | None = None) -> None:
        """A row that is not `is_known` is on neither side."""

        def is_negative(rows: slice) -> Bools:
            return ~is_positive(rows) if is_known is None else ~is_positive(rows) & is_known[rows]

        sides = (partial(Sorted, scores, chosen, mass) for chosen in (is_positive, is_negative))
        self.positives, self.negatives = in_parallel(mass.size, *sides)

    @property
    def has_both_classes(self) -> bool:
        return self.positives.weight > 0 and self.negatives.weight > 0

    @property
    def base_rate(self) -> float:
        return self.positives.weight / (self.positives.weight + self.negatives.weight)

    def at(self, thresholds: Floats) -> Totals:
        """The totals of flagging every score that reaches each threshold."""
        tp = self.positives.at_least(thresholds)
        fp = self.negatives.at_least(thresholds)
        return Totals.of_class(tp, self.positives.weight - tp, fp, self.negatives.weight - fp)

    @cached_property
    def _run_edges(self) -> Codes:
        """Cuts the positives into runs that are short enough to stay in the cache and that never split a tie."""
        values, length = self.positives.values, CHUNK // 64
        last_scores = values[length - 1 :: length]
        return np.unique([0, *np.searchsorted(values, last_scores, "right"), len(values)])

    def steps(self) -> Iterator[Steps]:
        """Every step, a run at a time."""
        return starmap(self._steps_between, pairwise(self._run_edges.tolist()))

    def best(self, merit: Callable[[Totals], Floats]) -> Best:
        """The step with the highest merit, which must never fall when hits rise or false alarms fall.

        No step in a run can then beat the hits of its lowest score with the false alarms of its highest. So runs are
        searched from the most promising down, and most are never opened.
        """
        starts, stops = self._run_edges[:-1], self._run_edges[1:]
        lowest, highest = self.at(self.positives.values[starts]), self.at(self.positives.values[stops - 1])
        promise = merit(Totals.of_class(lowest.tp, lowest.fn, highest.fp, highest.tn))
        best = Best(-np.inf, np.inf)
        for run in np.argsort(-promise, kind="stable"):
            if promise[run] == -np.inf or promise[run] < best.merit:
                break
            steps = self._steps_between(starts[run], stops[run])
            merits = merit(steps.totals)
            found = Best(float(merits.max()), float(steps.threshold[merits.argmax()]))
            best = max(best, found, key=lambda step: (step.merit, -step.score))
        return best

    def places_that_flag(self, enough: Callable[[Totals], Bools]) -> int:
        """How many of the lowest positives have a score that, as a threshold, flags enough."""
        values = self.positives.values
        return bisect_left(range(len(values)), True, key=lambda place: not enough(self.at(values[[place]]))[0])

    def _steps_between(self, start: int, stop: int) -> Steps:
        positives, negatives = self.positives, self.negatives
        run = positives.values[start:stop]
        edges = np.concatenate([[start], start + 1 + np.flatnonzero(run[1:] != run[:-1]), [stop]])
        threshold = positives.values[edges[:-1]]
        weight_below = positives.weight_before(edges)
        ties_start, ties_end = negatives.span(threshold)
        fn = weight_below[:-1]
        tn = negatives.weight_before(ties_start)
        squares_below = negatives.square_before(ties_start)
        return Steps(
            threshold=threshold,
            mass=Mass(len(threshold), None, np.diff(weight_below), np.diff(positives.square_before(edges))),
            totals=Totals.of_class(positives.weight - fn, fn, negatives.weight - tn, tn),
            tied_negatives=negatives.weight_before(ties_end) - tn,
            negative_squares_below=squares_below,
            negative_squares_tied=negatives.square_before(ties_end) - squares_below,
        )

    def placements(self, scores: Floats, is_positive: Bools) -> Floats:
        """For each row, the share of the other class that it is rightly ranked against."""
        placements = np.ones(len(scores))
        for rows in chunks(len(scores)):
            piece, truly, placed = scores[rows], is_positive[rows], placements[rows]
            placed[truly] = self.negatives.share_below(piece[truly])
            overlapping = ~truly & (piece >= self.positives.values[0])
            placed[overlapping] = 1 - self.positives.share_below(piece[overlapping])
        return placements

    def found_among_top(self, flags: float) -> float:
        """The positives among the highest scores of this total weight. Ties at the cut share what is left."""
        values = self.positives.values
        # The highest positive score whose ties do not all fit.
        place = self.places_that_flag(lambda totals: totals.predicted > flags)
        if not place:
            return self.positives.weight
        edge = self.at(np.array([np.nextafter(values[place - 1], np.inf), values[place - 1]]))
        return float(np.interp(flags, edge.predicted, edge.tp))

    def score_below(self, score: float) -> float:
        """The highest that is under it, or minus infinity."""
        lower = [side.values[: np.searchsorted(side.values, score)][-1:] for side in (self.positives, self.negatives)]
        return float(np.concatenate(lower).max(initial=-np.inf))

    @cached_property
    def separating_score(self) -> float:
        """The threshold at which the share of positives flagged is furthest ahead of the share of negatives."""
        return self.best(lambda totals: totals.tn / self.negatives.weight - totals.fn / self.positives.weight).score

    @cached_property
    def extremes(self) -> tuple[float, float]:
        ends = np.concatenate([side.values[[0, -1]] for side in (self.positives, self.negatives) if len(side.values)])
        return float(ends.min()), float(ends.max())
