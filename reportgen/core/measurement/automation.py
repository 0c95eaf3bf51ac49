"""How much the model could handle alone at each confidence, and how often that part is wrong."""

from typing import Literal

import numpy as np
from msgspec import Struct

from reportgen.core.data.arithmetic import amount, ratio
from reportgen.core.data.cases import Cases
from reportgen.core.data.confidence import SLACK, confidences, has_confidence
from reportgen.core.data.table import wrong_rows
from reportgen.core.data.tally import CHUNK, Bools, Codes, Floats, chunks
from reportgen.core.result import Automation, ConfidenceCut
from reportgen.settings import Settings

RIGHT, WRONG, MISSED = OUTCOMES = range(3)
"""A miss is the one kind of wrong answer that is counted apart."""
USUAL_DIGITS, MOST_DIGITS = 3, 6
ROUND_CUTS = (0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99, 0.999)
MOST_EXAMPLES = 4
LEAST_STEP = 0.02
"""An example cut hands at least this share more of the cases to people than the one before it."""
POINTS = 100


class _Handled(Struct, frozen=True):
    """Entry i is of the cases whose confidence reaches cuts[i]."""

    cuts: Floats
    cases: Floats
    weight: Floats
    right: Floats
    missed: Floats

    def cut(self, purpose: Literal["example", "fixed", "target"], place: int) -> ConfidenceCut:
        sums = (amount(round(column[place], 9)) for column in (self.weight, self.right, self.missed))
        return ConfidenceCut(purpose, float(self.cuts[place]), *sums)


def automation(cases: Cases, settings: Settings) -> Automation | None:
    if not has_confidence(cases):
        return None
    is_wrong = wrong_rows(cases)
    handled = _handled(cases, is_wrong, USUAL_DIGITS)
    total = float(cases.mass.size if cases.mass.is_plain else cases.mass.weights.sum())
    asked_for = []
    if settings.min_confidence is not None:
        asked_for.append(_fixed_cut(cases, is_wrong, settings.min_confidence))
    if settings.target_accuracy is not None:
        asked_for += _cut_on_target(cases, is_wrong, settings.target_accuracy, settings.min_group)
    taken = {cut.handled for cut in asked_for}
    cuts = [*asked_for, *(cut for cut in _examples(handled, total) if cut.handled not in taken)]
    if not cuts and settings.target_accuracy is None:
        return None  # It is about equally sure of every answer.
    cuts.sort(key=lambda cut: cut.confidence)
    return Automation(amount(total), cuts, *_curve(handled, total, settings.min_group), target=settings.target_accuracy)


def _outcomes(cases: Cases, is_wrong: Bools, rows: slice) -> Codes:
    outcomes = is_wrong[rows].astype(np.int8)
    if cases.task.is_yes_or_no and cases.positive is not None:
        outcomes += is_wrong[rows] & (cases.truth[rows] == cases.positive)
    return outcomes


def _handled(cases: Cases, is_wrong: Bools, digits: int) -> _Handled:
    """At every cut with so many decimals. Counting into bins needs no sort."""
    steps = 10**digits
    counts, weights = np.zeros((2, (steps + 2) * len(OUTCOMES)))
    for rows in chunks(cases.mass.size, max(steps, CHUNK // 16)):
        # The first bin is for the cases without a confidence, which reach no cut.
        bins = np.fmax((confidences(cases, rows) + SLACK) * steps + 1, 0).astype(np.intp)
        sums = cases.mass.take(rows).summed(bins * len(OUTCOMES) + _outcomes(cases, is_wrong, rows), len(counts))
        counts += sums.counts
        weights += sums.weights
    counts, weights = (sums.reshape(-1, len(OUTCOMES))[:0:-1].cumsum(0)[::-1] for sums in (counts, weights))
    cuts = np.arange(steps + 1) / steps
    return _Handled(cuts, counts.sum(1), weights.sum(1), weights[:, RIGHT], weights[:, MISSED])


def _fixed_cut(cases: Cases, is_wrong: Bools, least: float) -> ConfidenceCut:
    is_handled = confidences(cases) >= least - SLACK
    sums = (
        cases.mass.take(is_handled).summed(_outcomes(cases, is_wrong, slice(None))[is_handled], len(OUTCOMES)).weights
    )
    return ConfidenceCut("fixed", least, amount(sums.sum()), amount(sums[RIGHT]), amount(sums[MISSED]))


def _cut_on_target(cases: Cases, is_wrong: Bools, target: float, fewest_cases: int) -> list[ConfidenceCut]:
    """The lowest, among the shortest decimals that handle nearly as much as any other. Empty if there is none."""
    handled = _handled(cases, is_wrong, MOST_DIGITS)
    is_on_target = (handled.right >= (target - 1e-12) * handled.weight) & (handled.cases >= fewest_cases)
    places = np.flatnonzero(is_on_target)
    if not len(places):
        return []
    nearly_as_much = places[handled.weight[places] >= (1 - LEAST_STEP) * handled.weight[places[0]]]
    by_length = (nearly_as_much[nearly_as_much % 10**spare == 0] for spare in range(MOST_DIGITS - 2, -1, -1))
    return [handled.cut("target", int(next(filter(len, by_length))[0]))]


def _examples(handled: _Handled, total: float) -> list[ConfidenceCut]:
    """Round cuts that differ from each other, and from handling everything or nothing."""
    cuts: list[ConfidenceCut] = []
    for confidence in ROUND_CUTS:
        cut = handled.cut("example", round(confidence * 10**USUAL_DIGITS))
        before = cuts[-1].handled if cuts else handled.weight[0]
        if LEAST_STEP * total <= cut.handled <= before - LEAST_STEP * total:
            cuts.append(cut)
    places = np.linspace(0, len(cuts) - 1, min(len(cuts), MOST_EXAMPLES)).round().astype(int)
    return [cuts[place] for place in places]


def _curve(handled: _Handled, total: float, fewest_cases: int) -> tuple[list[float], list[float]]:
    """Exact points, about evenly spread. The share wrong among a handful of cases is noise, and is left out."""
    places = np.flatnonzero(handled.cases >= min(fewest_cases, handled.cases[0]))
    shares = handled.weight[places] / total
    _, firsts = np.unique(np.ceil(shares * POINTS), return_index=True)
    wrong = 1 - ratio(handled.right, handled.weight, 1.0)[places]
    return shares[firsts].round(5).tolist(), wrong[firsts].round(7).tolist()
