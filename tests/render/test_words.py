import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reportgen
from reportgen.core.metrics.catalogue import EVERY_METRIC, catalogue
from reportgen.core.review.findings import RULES
from reportgen.render import figures
from reportgen.render.environment import TEMPLATES, plain
from reportgen.render.view import View
from tests.core.oracles import ASKED
from tests.core.test_laws import KINDS, table
from tests.support import counts, words

cells = st.sampled_from([0, 1, 2, 17, 1234])


@settings(max_examples=40)
@given(st.tuples(cells, cells, cells, cells).filter(any))
def test_sentences_state_the_counts_and_stay_grammatical(four):
    tp, fn, fp, tn = four
    report = reportgen.evaluate(counts(*four), unit="patient", classes="0,1")
    view = View(report.result)
    stated = {
        "recall": (tp, tp + fn, fn),
        "precision": (tp + fp, tp),
        "specificity": (tn, tn + fp),
        "npv": (tn + fn, tn),
        "false_positive_rate": (fp, fp + tn),
        "false_negative_rate": (fn, tp + fn),
        "f1": (tp, fn, fp),
        "accuracy": (tp + tn, sum(four)),
    }
    for metric, expected in stated.items():
        if (value := report.metrics[metric].value) is not None:
            sentence = re.sub("“.”", "", plain(view.metric(metric).answer())).replace(",", "")
            assert tuple(map(int, re.findall(r"\d+", sentence))) == expected, sentence
            assert np.divide(*view.metric(metric).fraction[2:]) == pytest.approx(value)
    text = re.sub("“.” ", "", words(report))
    assert not re.search(
        r"(?<![\d,.])1 (patients|were|misses|false alarms|times)\b|\b(0|2|17) (patient|was|miss|false alarm)\b(?! rate)",
        text,
    )


@pytest.mark.parametrize("kind", KINDS)
def test_every_metric_can_be_worded_and_pinned(kind):
    frame, options = table(kind, 0, 200, 0.3)
    report = reportgen.evaluate(frame, **options)
    for start in range(0, len(report.metrics), 4):
        pinned = list(report.metrics)[start : start + 4]
        text = words(reportgen.evaluate(frame, **options, headline=pinned, sections="metrics"))
        for metric in pinned:
            assert plain(View(report.result).metric(metric).question) in text and "None" not in text


def test_every_metric_and_finding_has_its_template():
    view = View(reportgen.evaluate(counts(1, 2, 3, 4), **ASKED).result)
    assert all(plain(view.metric(metric).title) for metric in EVERY_METRIC)
    assert all(plain(view.metric(metric).advice) for metric in catalogue(**ASKED))
    assert {rule.__name__ for rule in RULES} == {path.stem for path in (TEMPLATES / "findings").iterdir()}


@pytest.mark.parametrize(
    ("share", "shown"),
    [
        (0.9996, "99.96%"),
        (0.0004, "0.04%"),
        (1, "100.0%"),
        (0, "0.0%"),
        (2 / 3, "66.7%"),
        (0.0625, "6.3%"),
        (1 - 1e-7, "99.99999%"),
    ],
)
def test_nothing_is_rounded_to_an_end_that_it_has_not_reached(share, shown):
    assert figures.percent(share) == shown


@pytest.mark.parametrize(
    ("unit", "plural"), [("entry", "entries"), ("x-ray", "x-rays"), ("box", "boxes"), ("person", "people")]
)
def test_the_users_noun(unit, plural):
    assert f"Of 10 {plural}, 3 were really “ill”" in repr(
        reportgen.evaluate(counts(1, 2, 3, 4), unit=unit, names={1: "ill"})
    )


def test_a_narrow_interval_is_shown_around_its_figure():
    assert "80.3%  (80.2% to 80.3%)" in repr(reportgen.evaluate(counts(80_289 * 10**7, 19_711 * 10**7, 5, 5)))


def test_long_group_names_stay_apart():
    groups = [f"{'Small firms in the north-west ' * 2}{number} and some other firms too" for number in range(4)]
    text = words(reportgen.evaluate(counts(1, 2, 3, 4, g=groups), count="count", slice="g"))
    assert all(group in text for group in groups)
