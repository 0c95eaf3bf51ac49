import pandas as pd
import pytest

import reportgen
from reportgen.core.review import mistake_rates
from reportgen.core.review.conclusion import conclusion_of, findings_after, named_weaknesses, open_questions
from tests.support import counts, words

SOUND = counts(4500, 500, 450, 4550)
UNEVEN = pd.concat([counts(900, 100, 400, 600, g="north"), counts(600, 400, 100, 900, g="south")])
UNLABELLED = pd.concat([SOUND, pd.DataFrame({"y_pred": [1], "count": [2000]})])


def releases(cells):
    """From {(truth, answer, last release's answer): cases}."""
    return pd.DataFrame([(*cell, count) for cell, count in cells.items()], columns=["y_true", "y_pred", "old", "count"])


BETTER = releases({(1, 1, 1): 700, (1, 1, 0): 200, (1, 0, 0): 100, (0, 0, 0): 900, (0, 1, 1): 100})
TRADE = releases({(1, 1, 1): 500, (1, 1, 0): 400, (1, 0, 0): 100, (0, 0, 0): 800, (0, 1, 0): 200})
WORSE = BETTER.rename(columns={"y_pred": "old", "old": "y_pred"})
OLD = {"baseline_prediction": "old"}


def result_of(data, **settings):
    return reportgen.evaluate(data, count="count", **settings).result


@pytest.mark.parametrize(
    ("data", "settings", "topic", "finding", "tone"),
    [
        (UNLABELLED, {"gate": "recall>=0.99"}, "finding", "rows_set_aside", "serious"),
        (counts(9, 1, 1, 9), {"gate": "recall>=0.5"}, "finding", "small_sample", "serious"),
        (counts(400, 600, 600, 400), {"gate": "recall>=0.99"}, "criteria", None, "serious"),
        (counts(400, 600, 600, 400), {"gate": "recall>=0.1"}, "finding", "fixed_answer", "serious"),
        (WORSE, {"gate": "recall>=0.1", **OLD}, "release", "regression", "serious"),
        (UNEVEN, {"gate": "recall>=0.1", "slice": "g"}, "finding", "weak_slice", "serious"),
        (SOUND, {"gate": "recall>=0.8"}, "criteria", None, "good"),
        (SOUND, {"gate": "recall>=0.899"}, "criteria", None, "caution"),
        (BETTER, {"gate": "recall>=0.8", **OLD}, "criteria", None, "good"),
        (TRADE, {"gate": "recall>=0.8", **OLD}, "criteria", None, "caution"),
        (TRADE, OLD, "release", None, "caution"),
        (BETTER, OLD, "release", None, "neutral"),
        (SOUND, {}, "mistakes", None, "neutral"),
        (counts(2000, 3000, 6000, 50000), {}, "mistakes", None, "caution"),
    ],
)
def test_the_conclusion_is_the_gravest_thing_and_never_green_above_a_serious_one(data, settings, topic, finding, tone):
    conclusion = conclusion_of(result_of(data, **settings))
    assert (conclusion.topic, conclusion.finding and conclusion.finding.id, conclusion.tone) == (topic, finding, tone)


def test_findings_that_the_conclusion_has_said_are_not_repeated():
    result = result_of(counts(0, 1000, 0, 9000))
    assert {"no_skill", "never_predicted", "accuracy_paradox"} <= {finding.id for finding in result.findings}
    assert findings_after(result, conclusion_of(result)) == []


def test_what_is_still_open_is_what_was_not_given():
    assert open_questions(result_of(SOUND)) == ["no_purpose", "no_target", "no_baseline", "no_groups"]
    given = result_of(BETTER.assign(g="a"), purpose="It flags.", gate="recall>=0.1", slice="g", **OLD)
    assert open_questions(given) == []
    scores = reportgen.evaluate(y_true=[0, 1, 1], y_score=[0.2, 0.4, 0.9]).result
    assert "no_cut" in open_questions(scores)


def test_opposite_mistakes_are_both_named():
    named = named_weaknesses(result_of(UNEVEN, slice="g"))
    assert {(peers[0].kind, peers[0].conditions["g"]) for peers in named} == {
        ("false_alarm", "north"),
        ("miss", "south"),
    }


def classes(cells):
    return pd.DataFrame([(*cell, count) for cell, count in cells.items()], columns=["y_true", "y_pred", "count"])


def pictured(result):
    return [
        (rate.kind, rate.label, rate.mistakes.wrong, rate.mistakes.among) for rate in mistake_rates.pictured(result)
    ]


def test_the_second_picture_leaves_out_a_dominant_class_or_shows_the_weakest():
    rest = {"xx": 420, "xo": 80, "yy": 330, "yx": 80, "zo": 2}
    dominated = result_of(classes({"oo": 1825, **rest}))
    assert pictured(dominated) == [("wrong", None, 162, 2737), ("foreground", "o", 162, 912)]
    alone = result_of(counts(750, 162, 0, 0)).metrics["recall"]
    rate = mistake_rates.pictured(dominated)[1]
    assert (rate.low, rate.high) == pytest.approx((1 - alone.high, 1 - alone.low))
    assert pictured(result_of(classes({"oo": 1823, **rest})))[1] == ("class", "y", 80, 410)


def test_scores_alone_are_counted_where_they_flag_as_many_as_are_positive():
    result = reportgen.evaluate(y_true=[0, 0, 1, 0, 1, 0, 1], y_score=[10, 20, 30, 40, 50, 60, 70]).result
    assert result.overall is None and mistake_rates.threshold_in_use(result) == 50
    assert pictured(result) == [("miss", "1", 1, 3), ("false_alarm", None, 1, 4)]


def test_groups_and_releases_keep_their_counts():
    north = result_of(UNEVEN, slice="g").slices["g"]["north"].mistakes
    assert [(one.wrong, one.among) for one in north.values()] == [(100, 1000), (400, 1000)]
    new, old = result_of(TRADE, **OLD).comparison.mistakes["miss"]
    assert (new.wrong, old.wrong, old.among) == (100, 500, 1000)


def test_weighted_counts_are_not_given_as_those_of_the_test():
    plain, weighted = (
        words(reportgen.evaluate(SOUND.assign(w=2.5), count="count", **given)) for given in ({}, {"weight": "w"})
    )
    assert "In this test: 500 missed of 5,000." in plain and "The model was right 9,050 times" in plain
    assert "Weighted: 1,250 missed of 12,500." in weighted and "In this test:" not in weighted
    assert "In weighted counts, the model was right 22,625 times" in weighted
