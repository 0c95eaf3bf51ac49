"""What the score columns mean: whose score, on what scale, and the predictions that follow where none were given."""

from collections.abc import Sequence

import numpy as np

from reportgen.core.data.cases import Scores, reaches
from reportgen.core.data.tally import Codes, Floats, chunks, narrow
from reportgen.core.result import Note
from reportgen.errors import InputError, listed, quoted
from reportgen.load.meaning.labels import find_class, renames
from reportgen.load.plan.columns import Answers
from reportgen.load.scan.rows import Rows
from reportgen.load.vocabulary import CONFIDENCE_NAMES, LOGIT_WORDS, clean, phrase, words
from reportgen.settings import Settings

SLACK = 1e-6


def extremes(values: Floats) -> tuple[float, float]:
    return float(np.fmin.reduce(values, None, initial=np.inf)), float(np.fmax.reduce(values, None, initial=-np.inf))


def _within_unit(values: Floats) -> bool:
    least, most = extremes(values)
    return least >= -SLACK and most <= 1 + SLACK


def score_labels(answers: Answers, classes: Sequence[str], settings: Settings) -> list[str] | None:
    """The class of each score, as far as names and positions tell. None where a vector's positions match no classes."""
    found, renamed = answers.scores, renames(settings)
    if found.vector_length > 1:
        labels = [clean(label) for label in settings.classes] or [str(place) for place in range(found.vector_length)]
        labels = [find_class(label, classes, settings) or renamed.get(label, label) for label in labels]
        return labels if len(labels) == found.vector_length and set(classes) <= set(labels) else None
    named = [label for label in found.labels.values() if label is not None]
    return [
        label if label in classes else find_class(label, classes, settings) or renamed.get(label, label)
        for label in named
    ]


def score_values(rows: Rows, answers: Answers) -> Floats:
    """(scores, rows)"""
    columns = [rows.numbers[name] for name in answers.numbers]
    values = np.stack(columns) if len(columns) > 1 else np.ascontiguousarray(np.atleast_2d(columns[0].T))
    least, most = extremes(values)
    # A log probability of minus infinity is a probability of 0.
    if most == np.inf or (least == -np.inf and len(values) == 1):
        raise InputError(
            f"The scores in {listed(answers.numbers, 3)} hold an infinite value. Replace it with a number or a blank."
        )
    return values


def is_confidence(answers: Answers) -> bool:
    return bool(answers.prediction) and f" {phrase(answers.numbers[0])}".endswith(
        tuple(f" {n}" for n in CONFIDENCE_NAMES)
    )


def separated_class(values: Floats, prediction: Codes) -> int | None:
    """The one of two classes whose predictions all have scores at least as high as the other's."""
    spans = [
        [extremes(values[rows].compress(prediction[rows] == label)) for rows in chunks(len(values), 1 << 16)]
        for label in (0, 1)
    ]
    (least_0, most_0), (least_1, most_1) = ((min(own)[0], max(most for _, most in own)) for own in spans)
    if least_0 > most_0 or least_1 > most_1:
        return None
    return 1 if least_1 >= most_0 and most_1 > least_0 else 0 if least_0 >= most_1 and most_0 > least_1 else None


def as_given(values: Floats, of: Sequence[int], column: str) -> Scores:
    if LOGIT_WORDS - {"raw"} & set(words(column)):
        return Scores(values, tuple(of), "logit")
    if not _within_unit(values):
        return Scores(values, tuple(of), "other")
    return Scores(np.clip(values, 0, 1, out=values), tuple(of), "probability")


def lone(values: Floats, owner: int, positive: int, column: str, notes: list[Note]) -> Scores:
    scores = as_given(values, [positive], column)
    if owner == positive:
        return scores
    notes.append(Note("score_turned", {"column": column, "scale": scores.scale}))
    return Scores(_complement(values) if scores.scale == "probability" else -values, scores.of, scores.scale)


def _complement(probabilities: Floats) -> Floats:
    """Rounded, so that 1 - 0.7 ties with 0.3."""
    return np.round(1 - probabilities, 15)


def from_confidence(values: Floats, prediction: Codes, positive: int | None, column: str) -> Scores:
    if not _within_unit(values):
        raise InputError(
            f"The confidence in {quoted(column)} must lie between 0 and 1. To leave it out, add --score none."
        )
    values = np.where(prediction < 0, np.nan, np.clip(values, 0, 1))  # No answer, so nothing to be sure of.
    if positive is None:
        return Scores(values, (), "confidence")
    return Scores(np.where(prediction == positive, values, _complement(values)), (positive,), "probability")


def per_class(values: Floats, of: list[int], positive: int | None, notes: list[Note]) -> Scores:
    """`positive` is given for two classes, where its score alone says it all."""
    sums = values.sum(0)
    sums = sums[~np.isnan(sums)]
    tolerance = min(0.01 + 0.005 * len(values), 0.1)
    if not _within_unit(values):
        if extremes(values)[0] >= 0 and np.all(np.abs(sums / 100 - 1) <= tolerance):
            values = values / 100
            notes.append(Note("percent_scores"))
        else:
            values = values - values.max(0)
            np.exp(values, out=values)
            values /= values.sum(0)
            notes.append(Note("softmax"))
    elif positive is None and np.any(np.abs(sums - 1) > tolerance):
        notes.append(Note("scores_do_not_add_up"))
        return Scores(values, tuple(of), "other")
    np.clip(values, 0, 1, out=values)
    if positive is not None:
        return Scores(values[of.index(positive)][None].copy(), (positive,), "probability")
    return Scores(values, tuple(of), "probability")


def threshold_for(scores: Scores, settings: Settings) -> float | None:
    if settings.threshold is None:
        return {"probability": 0.5, "logit": 0.0}.get(scores.scale)
    if scores.scale == "probability" and not 0 <= settings.threshold <= 1:
        raise InputError(
            f"The threshold is {settings.threshold:g}, but the scores are read as probabilities, from 0 to 1. "
            "Check --threshold, and any --baseline-threshold."
        )
    return settings.threshold


def predictions(scores: Scores, classes: int, threshold: float | None) -> Codes:
    """-1 where a row has no score."""
    size, of = scores.values.shape[1], narrow(scores.of, classes)
    said = np.empty(size, of.dtype)
    for rows in chunks(size, max(1, (1 << 20) // len(of))):
        values = scores.values[:, rows]
        said[rows] = (
            of[values.argmax(0)] if threshold is None else np.where(reaches(values[0], threshold), of[0], 1 - of[0])
        )
        said[rows][np.isnan(values).any(0)] = -1
    return said
