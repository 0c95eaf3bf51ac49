"""The predictions that follow from scores, where none were given."""

import numpy as np
from msgspec.structs import replace

from reportgen.core.data.cases import Cases, Scores, reaches
from reportgen.core.data.tally import Codes, chunks, narrow
from reportgen.errors import InputError
from reportgen.load.meaning.labels.classes import BLANK
from reportgen.load.notes import NO_NOTES, Notes, note, note_for_either_release

USUAL_THRESHOLDS = {"probability": 0.5, "logit": 0.0}


def threshold_for(scores: Scores, told: float | None) -> float | None:
    if told is None:
        return USUAL_THRESHOLDS.get(scores.scale)
    if scores.scale == "probability" and not 0 <= told <= 1:
        raise InputError(
            f"The threshold is {told:g}, but the scores are read as probabilities, from 0 to 1. "
            "Check --threshold, and any --baseline-threshold."
        )
    return told


def derived_note(threshold: float | None) -> Notes:
    return note_for_either_release("predictions_derived", threshold=threshold)


def kept_note(told_threshold: float | None) -> Notes:
    """Given predictions are never derived again, which someone who set a threshold should hear."""
    return NO_NOTES if told_threshold is None else note("predictions_kept", threshold=told_threshold)


def _predictions(scores: Scores, class_count: int, threshold: float | None) -> Codes:
    """Without a threshold, the class with the highest score. BLANK where a row has no score."""
    size = scores.values.shape[1]
    scored_classes = narrow(scores.of, class_count)
    prediction = np.empty(size, scored_classes.dtype)
    for rows in chunks(size, max(1, (1 << 20) // len(scored_classes))):
        values = scores.values[:, rows]
        if threshold is None:
            prediction[rows] = scored_classes[values.argmax(0)]
        else:
            positive = scored_classes[0]
            prediction[rows] = np.where(reaches(values[0], threshold), positive, 1 - positive)
        prediction[rows][np.isnan(values).any(0)] = BLANK
    return prediction


def with_predictions(cases: Cases, told_threshold: float | None, score_count: int) -> tuple[Cases, Notes]:
    """For cases with one label each. `score_count` is the number of scores that each row was given."""
    if cases.scores is None:
        return cases, NO_NOTES
    if cases.prediction is not None:
        return cases, kept_note(told_threshold)
    threshold = None
    if cases.task.is_yes_or_no:
        threshold = threshold_for(cases.scores, None if told_threshold is None else cases.turned(told_threshold))
        if threshold is None and score_count == 2:
            threshold = 0.0  # The score is the margin between the two, and the higher one wins.
        if threshold is None:
            return cases, note("ranking_only")
    prediction = _predictions(cases.scores, len(cases.classes), threshold)
    cut = replace(cases, prediction=prediction, threshold=threshold, default_cut=told_threshold is None)
    return cut, derived_note(cut.written_threshold)
