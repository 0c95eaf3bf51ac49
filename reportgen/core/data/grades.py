"""For ordered classes: what each cell of a confusion table adds to the sums that the metrics of grades need."""

import numpy as np

from reportgen.core.data.cases import NO_ANSWER, Cases
from reportgen.core.data.tally import Codes, Floats

GRADE_SUMS = (
    "near",
    "too_high",
    "too_low",
    "distance",
    "squared_distance",
    "truth_sum",
    "truth_square",
    "answer_sum",
    "answer_square",
)


def grade_terms(cases: Cases, truth: Codes, prediction: Codes) -> dict[str, Floats]:
    """By the name of the sum. No answer counts as the grade farthest from the truth, but as neither high nor low."""
    places = np.array([cases.grades[name] for name in cases.classes])
    true = places[truth]
    farthest = np.where(true - places.min() > places.max() - true, places.min(), places.max())
    is_answered = prediction != NO_ANSWER
    said = np.where(is_answered, places[prediction], farthest)
    distance = np.abs(said - true)
    sides = (distance <= 1, said > true, said < true)
    terms = (*(side & is_answered for side in sides), distance, distance**2, true, true**2, said, said**2)
    return {name: term.astype(float) for name, term in zip(GRADE_SUMS, terms, strict=True)}
