"""How sure the model was of the answer that it gave."""

import numpy as np
from scipy import special

from reportgen.core.data.cases import NO_ANSWER, Cases
from reportgen.core.data.tally import Floats

SLACK = 1e-7
"""A confidence of 0.7 may be a hair under it, from being stored in 32 bits or worked out as 1 - 0.3."""


def has_confidence(cases: Cases) -> bool:
    """Scores that are no probabilities rank the cases, and say nothing of how sure an answer is."""
    return cases.prediction is not None and cases.scores is not None and cases.scores.scale != "other"


def confidences(cases: Cases, rows: slice = slice(None)) -> Floats:
    """The probability that each row's answer was given; with several labels, that of its least sure yes or no.

    NaN where there is no answer, or no score for it.
    """
    scores = cases.scores
    assert scores and cases.prediction is not None
    answers = cases.prediction[rows]
    values = special.expit(scores.values[:, rows]) if scores.scale == "logit" else scores.values[:, rows]
    if not scores.of:
        stated = values[0]
    elif cases.sets:
        is_given = np.array([cases.sets.holding(label)[answers] for label in scores.of])
        stated = np.abs(~is_given - values).min(0)
    elif len(scores.of) == 1:
        stated = np.abs((answers != scores.of[0]) - values[0])
    else:
        places = np.full(len(cases.classes), -1)
        places[list(scores.of)] = range(len(scores.of))
        stated = np.where(places[answers] < 0, np.nan, values[places[answers], np.arange(len(answers))])
    return np.where(answers == NO_ANSWER, np.nan, stated)
