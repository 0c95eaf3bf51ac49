"""Months of a model's answers, with exact counts."""

import numpy as np
import pandas as pd


def month(number, found=80, false_alarms=40, labelled=1.0):
    """500 cases, of which 100 are positive. Only every so many keep their truth."""
    cells = {(1, 1): found, (1, 0): 100 - found, (0, 1): false_alarms, (0, 0): 400 - false_alarms}
    frame = pd.DataFrame(np.repeat(list(cells), list(cells.values()), axis=0), columns=["y_true", "y_pred"])
    has_truth = np.arange(500) % 10 < 10 * labelled
    return frame.assign(y_true=frame.y_true.astype("Int64").where(has_truth), day=f"2026-{number:02d}-15")


def months(*found):
    return pd.concat([month(number, count) for number, count in enumerate(found, 1)], ignore_index=True)


def scored(size=2000, move=0.0, seed=0):
    random = np.random.default_rng(seed)
    truth = (random.random(size) < 0.2).astype(int)
    return pd.DataFrame({"y_true": truth, "y_score": 1 / (1 + np.exp(1 - random.normal(size=size) - 2 * truth - move))})


def saved(frame, name):
    frame.to_csv(name, index=False)
    return name
