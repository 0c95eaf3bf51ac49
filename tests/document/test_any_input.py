"""Whatever the test holds, its report is whole: no failure, no gap, and no number that is out of bounds."""

import re

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.document.model.summary import Picture
from reportgen.document.model.text import Text
from reportgen.document.report import charts_of
from tests.document.inputs import context_of
from tests.document.test_model import document_of, inside


def drawn(seed):
    """A small frame, and settings that suit it."""
    random = np.random.default_rng(seed)
    size, classes = random.choice([1, 3, 12, 60, 900]), random.choice([2, 2, 2, 3, 12])
    truth = random.choice(classes, size, p=random.dirichlet(np.full(classes, 0.6)))
    group = random.choice(list("xyz"), size)

    def answers():
        share_wrong = random.choice([0, 0.05, 0.4, 1]) * np.where(group == "x", 1, random.choice([0.3, 1]))
        return np.where(
            random.random(size) < share_wrong, random.integers(random.choice([1, classes]), size=size), truth
        )

    frame = pd.DataFrame({"y_true": truth, "y_pred": answers(), "old": answers(), "g": group, "w": random.random(size)})
    settings = {"classes": list(range(classes))}
    optional = {"slice": "g", "weight": "w", "audience": "expert", "baseline_prediction": "old"}
    kind = random.choice(["labels", "labels", "scores", "sets"])
    if kind == "sets":
        for column in ("y_true", "y_pred", "old"):
            frame[column] = [[label] if label else [] for label in frame[column]]
    elif kind == "scores" and classes == 2:
        scale = random.choice([1, 50])
        frame["s"], frame["old_s"] = ((frame[name] + random.random(size)) / 2 * scale for name in ("y_pred", "old"))
        settings |= {"score": "s", "prediction": "none"}
        optional = {"slice": "g", "weight": "w", "audience": "expert", "baseline_score": "old_s"}
    else:
        optional |= {"gate": "accuracy.low>=0.7", "headline": "mcc"}
        optional |= {"cost_fn": 3, "prevalence": 0.1} if classes == 2 else {"background": 0}
    return frame, settings | {name: value for name, value in optional.items() if random.random() < 0.4}


def drawn_in_units(seed):
    """The same, in clusters, as grades or as tags."""
    frame, settings = drawn(seed)
    random = np.random.default_rng([seed, 1])
    is_of_labels = "score" not in settings and frame["y_true"].dtype != object
    shape = random.choice(["clusters", "grades", "tags"]) if is_of_labels else "clusters"
    if shape == "clusters" or random.random() < 0.5:
        frame["patient_id"] = np.arange(len(frame)) // random.choice([2, 20, 500])
    if shape == "clusters":
        return frame, settings
    for name in ("background", "cost_fn", "prevalence"):
        settings.pop(name, None)
    if shape == "grades":
        return frame, settings | {"ordered": True}
    tags = np.array(["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG"] * 2)
    for column in ("y_true", "y_pred", "old"):
        frame[column] = tags[frame[column]]
    del settings["classes"]
    return frame, settings


def check(seed, draw=drawn):
    frame, settings = draw(seed)
    try:
        report = reportgen.evaluate(frame, **settings)
    except reportgen.InputError:
        return None
    document = document_of(report.result)
    text = " ".join(map(str, inside(document, Text))) + repr(report) + report.documents.md().decode()
    assert not re.findall(r".{0,40}(?:\b(?:None|nan|inf)\b|\w [,;]|\w \.(?!\w)|\.\. |\(\)).{0,20}", text), seed
    assert all(0 <= picture.crosses <= picture.marks <= 1000 for picture in inside(document, Picture)), seed
    charts_of(context_of(report.result))
    return report


@pytest.mark.parametrize("start", range(0, 60, 30))
def test_clusters_grades_and_tags_get_a_whole_report(start):
    assert sum(check(seed, drawn_in_units) is not None for seed in range(start, start + 30)) > 15


@pytest.mark.parametrize("start", range(0, 120, 30))
def test_any_small_test_gets_a_whole_report(start):
    assert sum(check(seed) is not None for seed in range(start, start + 30)) > 20
