"""Scores beside the truth, a few rows at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import special

from reportgen.core.data.cases import Cases
from reportgen.core.data.tally import CHUNK, Bools, Floats, Mass, chunks


class ScoreBlock(NamedTuple):
    scores: Floats
    """By (class, row). Logits are given as probabilities."""
    truly: Bools
    """Whether each score is for its row's true class."""
    mass: Mass


def score_blocks(cases: Cases) -> Iterator[ScoreBlock]:
    scores = cases.scores
    assert scores
    for rows in chunks(cases.mass.size, max(1, CHUNK // 8 // len(scores.values))):
        if scores.scale == "confidence" and cases.prediction is not None:
            truly = (cases.truth[rows] == cases.prediction[rows])[None]
        else:
            truly = cases.truth[rows] == np.array(scores.of)[:, None]
        values = scores.values[:, rows]
        yield ScoreBlock(special.expit(values) if scores.scale == "logit" else values, truly, cases.mass.take(rows))
