"""Tagged tokens as entities, against seqeval's reading of the tags and plain sets of stretches."""

from collections import Counter

import numpy as np
import pytest
from msgspec.structs import astuple, replace
from pytest import approx
from seqeval.metrics.sequence_labeling import get_entities

from reportgen.core.data.cases import Cases, Spans
from reportgen.core.data.entities import kinds_of_mistakes, span_lengths, split_tag, with_types
from reportgen.core.data.table import Table
from reportgen.core.tasks.task import ENTITIES
from reportgen.core.uncertainty.choice import uncertainty_of
from tests.core.build import Mass, changes_of_labels, ends, figures, metric_named, of_counts

TAGS = ["B-LOC", "B-PER", "E-PER", "I-LOC", "I-PER", "O", "S-LOC"]
SENTENCE = 8


def tags(seed, like=None, size=400):
    random = np.random.default_rng(seed)
    own = random.choice(len(TAGS), size, p=[0.08, 0.08, 0.05, 0.1, 0.1, 0.55, 0.04])
    return own if like is None else np.where(random.random(size) < 0.2, own, like)


TRUTH = tags(0)
NEW, OLD = tags(1, TRUTH), tags(2, TRUTH)


def tagged(said, truth=TRUTH):
    starts = np.arange(len(truth)) % SENTENCE == 0
    spans = Spans(span_lengths(truth, TAGS, starts), span_lengths(said, TAGS, starts))
    return Cases(ENTITIES, TAGS, truth, said, Mass(len(truth)), background=TAGS.index("O"), spans=spans)


def marked(codes, only=None):
    """A set of (type, first token, last token)."""
    return {
        (kind, start + first, start + last)
        for start in range(0, len(codes), SENTENCE)
        for kind, first, last in get_entities([TAGS[code] for code in codes[start : start + SENTENCE]])
        if only in (None, kind)
    }


def shares(said, only=None):
    true, given = marked(TRUTH, only), marked(said, only)
    found = len(true & given)
    return {
        "entity_precision": found / len(given),
        "entity_recall": found / len(true),
        "entity_f1": 2 * found / (len(true) + len(given)),
    }


@pytest.mark.parametrize(
    ("tag", "parts"),
    [
        ("B-PER", ("B", "PER")),
        ("I_a-b", ("I", "a-b")),
        ("L-X", ("E", "X")),
        ("U-X", ("S", "X")),
        ("B", ("B", "entity")),
        ("I", ("I", "entity")),
        *((other, ("O", "O")) for other in ("O", "B-", "BXY", "X-Y", "")),
    ],
)
def test_a_tag_is_a_position_and_a_type(tag, parts):
    assert split_tag(tag) == parts


def test_entities_start_and_end_where_seqeval_says():
    lengths = tagged(NEW).spans.said
    assert {(first, first + lengths[first] - 1) for first in np.flatnonzero(lengths)} == {e[1:] for e in marked(NEW)}
    assert with_types(tagged(NEW)) == [*TAGS, "LOC", "PER"]


@pytest.mark.parametrize("only", [None, "LOC", "PER"])
def test_figures_count_whole_entities(only):
    found = figures(tagged(NEW))
    estimates = found.per_class[only] if only else found.metrics
    counts = found.entities.counts[only] if only else found.entities.overall
    true, given = marked(TRUTH, only), marked(NEW, only)
    assert (counts.tp, counts.fn, counts.fp) == (len(true & given), len(true - given), len(given - true))
    for metric, value in shares(NEW, only).items():
        assert (estimates[metric].value, estimates[metric].no_skill) == (approx(value), None)
    alike = figures(of_counts(counts.tp, counts.fn, counts.fp, 0), "recall").metrics["recall"]
    assert ends(estimates["entity_recall"]) == approx(ends(alike), abs=0.02)
    assert found.metrics["accuracy"].value == approx(np.mean(TRUTH == NEW))


def test_without_any_entity_the_figures_say_so():
    outside = np.full(16, TAGS.index("O"))
    found = figures(tagged(outside, outside))
    assert [found.metrics[name].why for name in shares(NEW)] == ["no_entity_marked", "no_entities", "no_entities"]
    assert (found.entities.counts, astuple(found.entities.overall)[:7]) == ({}, (0,) * 7)
    nothing = tagged(outside, outside)
    assert changes_of_labels(nothing, nothing, "entity_f1")["entity_f1"].value is None


def test_each_mistake_is_of_one_kind():
    def kind_of(entity, others):
        touching = [other for other in others if other[1] <= entity[2] and entity[1] <= other[2]]
        if not touching:
            return "alone"
        return "type" if touching[0][1:] == entity[1:] else "boundary"

    true, given = marked(TRUTH), marked(NEW)
    lost = Counter((entity[0], kind_of(entity, given)) for entity in true - given)
    added = Counter((entity[0], kind_of(entity, true)) for entity in given - true)
    assert {name: astuple(own) for name, own in kinds_of_mistakes(tagged(NEW)).items()} == {
        name: (lost[name, "alone"], lost[name, "type"], lost[name, "boundary"], added[name, "alone"])
        for name in ("LOC", "PER")
    }


def test_two_releases_are_paired_on_entities():
    tests = uncertainty_of(tagged(NEW)).against(tagged(OLD))
    changes = changes_of_labels(tagged(NEW), tagged(OLD))
    for metric in shares(NEW):
        assert (changes[metric].new, changes[metric].old) == approx((shares(NEW)[metric], shares(OLD)[metric]))
    assert changes["accuracy"].value == approx(np.mean(TRUTH == NEW) - np.mean(TRUTH == OLD))
    by_type = {name: change.new for name, change in tests.class_changes(metric_named("entity_f1")).items()}
    assert by_type == approx({name: shares(NEW, name)["entity_f1"] for name in ("LOC", "PER")})
    assert list(tests.class_changes(metric_named("recall"))) == TAGS
    now, before = marked(TRUTH) & marked(NEW), marked(TRUTH) & marked(OLD)
    assert tests.fixed_and_broken() == (len(now - before), len(before - now))


def test_questions_about_tokens_are_answered_as_for_any_rows():
    def answers(cases):
        ask, table, recall = uncertainty_of(cases), Table.of(cases), metric_named("recall")
        accuracy = figures(cases, "accuracy").metrics["accuracy"]
        return (
            ask.mean_estimate(table, 1.0 * ~table.is_right, 3),
            ask.upper_bounds(table, recall, 0.01).tolist(),
            ask.least_share_of_mistakes(table, 0.4),
            ask.cases_needed(table, metric_named("accuracy"), accuracy, 0.01),
        )

    assert answers(tagged(NEW)) == answers(replace(tagged(NEW), spans=None))
