"""What scale the scores are on, and turning them into probabilities where they can be."""

from collections.abc import Sequence

import numpy as np

from reportgen.core.data.cases import Scores
from reportgen.core.data.tally import Codes, Floats
from reportgen.errors import InputError, listed, quoted
from reportgen.load.notes import NO_NOTES, Notes, note, note_for_either_release
from reportgen.load.plan.vocabulary import LOGIT_WORDS, words
from reportgen.load.scan.rows import Rows

SLACK = 1e-6


def extremes(values: Floats) -> tuple[float, float]:
    """The least and the greatest, leaving out NaN."""
    return float(np.fmin.reduce(values, None, initial=np.inf)), float(np.fmax.reduce(values, None, initial=-np.inf))


def within_unit(values: Floats) -> bool:
    least, most = extremes(values)
    return least >= -SLACK and most <= 1 + SLACK


def _complement(probabilities: Floats) -> Floats:
    """Rounded, so that 1 - 0.7 ties with 0.3."""
    return np.round(1 - probabilities, 15)


def score_values(rows: Rows, names: list[str]) -> Floats:
    """(scores, rows)"""
    columns = [rows.numbers[name] for name in names]
    values = np.stack(columns) if len(columns) > 1 else np.ascontiguousarray(np.atleast_2d(columns[0].T))
    least, most = extremes(values)
    # A log probability of minus infinity is a probability of 0.
    if most == np.inf or (least == -np.inf and len(values) == 1):
        raise InputError(
            f"The scores in {listed(names, 3)} hold an infinite value. Replace it with a number or a blank."
        )
    return values


def as_given(values: Floats, of: Sequence[int], column: str) -> Scores:
    if (LOGIT_WORDS - {"raw"}) & set(words(column)):
        return Scores(values, tuple(of), "logit")
    if not within_unit(values):
        return Scores(values, tuple(of), "other")
    return Scores(np.clip(values, 0, 1, out=values), tuple(of), "probability")


def from_lone_score(values: Floats, scored_class: int, positive: int, column: str) -> tuple[Scores, Notes]:
    """The positive class's score, from that of either class."""
    scores = as_given(values, [positive], column)
    if scored_class == positive:
        return scores, NO_NOTES
    turned = _complement(values) if scores.scale == "probability" else -values
    notes = note_for_either_release("score_turned", column=column, scale=scores.scale)
    return Scores(turned, scores.of, scores.scale), notes


def from_confidence(values: Floats, prediction: Codes, positive: int | None, column: str, is_told: bool) -> Scores:
    if not within_unit(values):
        advice = "Scale it, or do not name it." if is_told else "Scale it or, to leave it out, add --score none."
        raise InputError(f"The confidence in {quoted(column)} must lie between 0 and 1. {advice}")
    values = np.where(prediction < 0, np.nan, np.clip(values, 0, 1))  # No answer, so nothing to be sure of.
    if positive is None:
        return Scores(values, (), "confidence")
    return Scores(np.where(prediction == positive, values, _complement(values)), (positive,), "probability")


def _add_up_to(total: int, values: Floats) -> bool:
    """In every row that has its scores, as nearly as rounded figures can."""
    sums = values.sum(0)
    sums = sums[~np.isnan(sums)]
    sums /= total
    tolerance = min(0.01 + 0.005 * len(values), 0.1)
    return bool(np.all(np.abs(sums - 1) <= tolerance))


def _rescaled(values: Floats) -> tuple[Floats, Notes]:
    """Probabilities, from percentages or else by softmax."""
    least, _ = extremes(values)
    if least >= 0 and _add_up_to(100, values):
        return values / 100, note("percent_scores")
    values = values - values.max(0)
    np.exp(values, out=values)
    values /= values.sum(0)
    return values, note_for_either_release("softmax")


def _from_unrelated_scores(values: Floats, of: list[int], positive: int | None, is_cut: bool) -> tuple[Scores, Notes]:
    """They are no probabilities, and neither of two says which is the higher."""
    if positive is None:
        return Scores(values, tuple(of), "other"), note("scores_do_not_add_up")
    place = of.index(positive)
    if is_cut:
        return Scores(values[place][None].copy(), (positive,), "other"), note("scores_do_not_add_up")
    margin = np.round(values[place] - values[1 - place], 15)
    return Scores(margin[None], (positive,), "other"), note_for_either_release("score_margin")


def from_class_scores(values: Floats, of: list[int], positive: int | None, is_cut: bool) -> tuple[Scores, Notes]:
    """`positive` is given for two classes. `is_cut` says that the user set a threshold on its score."""
    notes = NO_NOTES
    if not within_unit(values):
        values, notes = _rescaled(values)
    elif not _add_up_to(1, values):
        return _from_unrelated_scores(values, of, positive, is_cut)
    np.clip(values, 0, 1, out=values)
    if positive is None:
        return Scores(values, tuple(of), "probability"), notes
    return Scores(values[of.index(positive)][None].copy(), (positive,), "probability"), notes
