import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reportgen
from reportgen.core.metrics.catalogue import catalogue
from reportgen.core.review.findings.checks import CHECKS
from reportgen.core.watch import watching
from reportgen.document.summary.findings import TELLINGS
from reportgen.render.templating.environment import TEMPLATES
from tests.document.inputs import ASKED, CLASSES, context_of, predictions
from tests.support import counts, words

cells = st.sampled_from([0, 1, 2, 17, 1234])


@settings(max_examples=40)
@given(st.tuples(cells, cells, cells, cells).filter(any))
def test_sentences_state_the_counts_and_stay_grammatical(four):
    tp, fn, fp, tn = four
    report = reportgen.evaluate(counts(*four), unit="patient", classes="0,1")
    context = context_of(report.result)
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
            sentence = re.sub(r"class \d", "", str(context.metric(metric).say("answer"))).replace(",", "")
            assert tuple(map(int, re.findall(r"\d+", sentence))) == expected, sentence
            fraction = context.metric(metric).fraction()
            above, below = (
                int(str(count).replace(",", "")) for count in (fraction.numerator_count, fraction.denominator_count)
            )
            assert above / below == pytest.approx(value)
    text = re.sub(r"class \d", "", words(report))
    assert not re.search(
        r"(?<![\d,.])1 (patients|were|misses|false alarms|times)\b|\b(0|2|17) (patient|was|miss|false alarm)\b(?! rate)",
        text,
    )


@pytest.mark.parametrize("kind", CLASSES)
def test_every_metric_can_be_worded_and_pinned(kind):
    frame, options = predictions(kind)
    report = reportgen.evaluate(frame, **options)
    for start in range(0, len(report.metrics), 4):
        pinned = list(report.metrics)[start : start + 4]
        text = words(reportgen.evaluate(frame, **options, headline=pinned, sections="metrics"))
        for metric in pinned:
            assert str(context_of(report.result).metric(metric).question) in text and "None" not in text


def test_every_metric_and_finding_has_its_template():
    context = context_of(reportgen.evaluate(counts(1, 2, 3, 4), **ASKED).result)
    assert all(context.metric(metric).title for metric in [*catalogue(**ASKED), "base_rate", "selection_rate"])
    assert all(context.metric(metric).say("advice") for metric in catalogue(**ASKED))
    files = {(path.parent.name, path.stem) for path in TEMPLATES.glob("findings/*/*")}
    assert {(telling.folder, finding) for finding, telling in TELLINGS.items()} == files
    assert {rule.__name__ for rule in [*CHECKS, watching.decline, watching.shift]} == set(TELLINGS)


@pytest.mark.parametrize(
    ("unit", "plural"), [("entry", "entries"), ("x-ray", "x-rays"), ("box", "boxes"), ("person", "people")]
)
def test_the_users_noun(unit, plural):
    assert f"Of the 3 “ill” {plural}: 2 are missed" in repr(
        reportgen.evaluate(counts(1, 2, 3, 4), unit=unit, names={1: "ill"})
    )


def test_a_narrow_interval_is_shown_around_its_figure():
    assert "80.3%  (80.2% to 80.3%)" in repr(reportgen.evaluate(counts(80_289 * 10**7, 19_711 * 10**7, 5, 5)))


def test_long_group_names_stay_apart():
    groups = [f"{'Small firms in the north-west ' * 2}{number} and some other firms too" for number in range(4)]
    text = words(reportgen.evaluate(counts(1, 2, 3, 4, g=groups), count="count", slice="g"))
    assert all(group in text for group in groups)
