"""Small inputs that give every metric a value, and the Context of a result."""

import numpy as np
import pandas as pd

from reportgen.document.context import Context
from reportgen.render.templating.environment import environment

ASKED = {"beta": 2.0, "prevalence": 0.1}
CLASSES = {"binary": "ab", "multiclass": "abcdef", "multilabel": "abcd"}


def context_of(result):
    return Context.of(result, environment())


def predictions(kind, size=200):
    """A frame with scores, and the settings to read it with."""
    random, labels = np.random.default_rng(0), np.array(list(CLASSES[kind]))
    scores = random.dirichlet(np.ones(len(labels)), size)
    settings = {"classes": list(labels), "score": "prob_*", "beta": ASKED["beta"], "min_confidence": 0.2}
    if kind == "multilabel":
        truth, answers = ([list(labels[row]) for row in random.random((size, 4)) < 0.4] for _ in range(2))
    else:
        truth, answers = random.choice(labels, size), labels[scores.argmax(axis=1)]
        settings |= {"positive": "a", **ASKED}
    columns = {f"prob_{label}": column for label, column in zip(labels, scores.T, strict=True)}
    return pd.DataFrame({"y_true": truth, "y_pred": answers, **columns}), settings
