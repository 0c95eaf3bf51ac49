"""What the report says of clusters, entities and grades."""

import json

import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import reportgen
from reportgen.document.model.matrices import Square
from tests.document.test_model import document_of, inside
from tests.support import run, words


def page_one(data, **settings):
    return reportgen.evaluate(data, **settings).documents.md().decode()


def images():
    rows = [(f"secret{n}", n % 2, n % 2 if n > 3 else 0) for n in range(40) for _ in range(5)]
    return pd.DataFrame(rows, columns=["patient_id", "y_true", "y_pred"])


def grades(*cells):
    return pd.DataFrame(
        [(true, said) for true, said, count in cells for _ in range(count)], columns=["y_true", "y_pred"]
    )


NEAR_MISSES = ((0, 0, 40), (1, 1, 20), (2, 2, 10), (3, 3, 10), (0, 1, 9), (2, 1, 4), (3, 2, 4), (0, 2, 2), (3, 0, 1))


def tagged():
    """Of each five true entities: two found, one missed, one of the wrong type and one cut short. One is invented."""
    truth = "B-PER O B-PER I-PER B-PER O B-LOC O B-LOC I-LOC O O"
    said = "B-PER O B-PER I-PER O O B-PER O B-LOC O O B-LOC"
    pairs = list(zip(truth.split(), said.split(), strict=True))
    rows = [(sentence, *pair, pair[0]) for sentence in range(40) for pair in pairs]
    return pd.DataFrame(rows, columns=["sentence", "y_true", "y_pred", "before"])


def test_page_one_counts_the_clusters_and_never_names_one():
    report = reportgen.evaluate(images(), unit="image")
    assert "200 images from 40 patients" in report.documents.md().decode()
    assert b"secret" not in report.documents.html() + report.documents.json()


@pytest.mark.parametrize(
    ("settings", "tested"),
    [
        ({"unit": "patient"}, "200 records from 40 patients"),
        ({"unit": "image", "combine": "vote"}, "tested on 40 patients"),
        ({"unit": "image", "cluster": "none"}, "tested on 200 images\n"),
    ],
)
def test_rows_are_never_counted_as_patients(settings, tested):
    assert tested in page_one(images(), **settings)


def test_grades_are_told_by_how_far_off_they_are():
    page = page_one(grades(*NEAR_MISSES), ordered=True)
    assert "wrong grade 20 times in 100, and is more than one grade off 3 times in 100" in page
    assert "graded 11 too high and 9 too low" in page
    for row in ("Two or more grades too high | 2", "One grade too high | 9", "One grade too low | 8"):
        assert row in page


def test_wrong_grades_are_shaded_by_distance():
    result = reportgen.evaluate(grades(*NEAR_MISSES), ordered=True).result
    squares = inside(document_of(result), Square)
    shades = {str(square.count): square.shade for square in squares if not square.is_right}
    assert shades == {"0": 0, "9": 1, "4": 1, "2": 2, "1": 3}


@pytest.mark.parametrize(
    ("cells", "flags", "is_suggested"),
    [
        (NEAR_MISSES, [], True),
        (NEAR_MISSES, ["--ordered"], False),
        ([(true, said, 30 if true == said else 3) for true in range(4) for said in range(4)], [], False),
    ],
)
def test_the_terminal_suggests_ordered_where_mistakes_hug_the_diagonal(tmp_path, cells, flags, is_suggested):
    grades(*cells).to_csv(tmp_path / "in.csv", index=False)
    told = run("report", tmp_path / "in.csv", "-o", tmp_path / "out.json", *flags)
    assert ("add --ordered" in told.stdout) == is_suggested


@pytest.mark.parametrize("stored_as", [{}, {"ordered": True, "classes": [1, 0, 2, 3]}])
def test_a_stored_result_is_graded_on_the_scale_of_this_report(tmp_path, stored_as):
    old = grades(*NEAR_MISSES, (0, 3, 30))
    (tmp_path / "old.json").write_bytes(reportgen.evaluate(old, **stored_as).documents.json())
    result = reportgen.evaluate(grades(*NEAR_MISSES), ordered=True, baseline=str(tmp_path / "old.json")).result
    expected = cohen_kappa_score(old["y_true"], old["y_pred"], weights="quadratic")
    assert result.primary == "quadratic_kappa"
    assert result.comparison.metrics["quadratic_kappa"].old == pytest.approx(expected)


def test_one_type_of_entity_that_is_never_invented_has_ranges():
    rows = [(n, tag, "O" if n < 20 else tag, tag) for n in range(100) for tag in ("B-DISEASE", "O")]
    frame = pd.DataFrame(rows, columns=["sentence", "y_true", "y_pred", "before"])
    result = reportgen.evaluate(frame, truth="y_true", baseline_prediction="before").result
    recall = result.metrics["entity_recall"]
    assert (recall.low, recall.high) == pytest.approx((0.708, 0.873), abs=0.02)
    assert result.metrics["entity_precision"].low == pytest.approx(0.025 ** (1 / 80), abs=0.005)
    assert (result.primary, result.comparison.outcome) == ("entity_f1", "worse")


def test_types_of_entity_can_be_given_names():
    assert "| person | 120 |" in page_one(tagged().drop(columns="before"), names={"PER": "person"})


def test_page_one_is_about_whole_entities():
    page = page_one(tagged().drop(columns="before"))
    assert "480 tokens from 40 sentences" in page
    assert "gets wrong 60 of every 100 true entities, and 60 of every 100 entities that it marks" in page
    assert "All types | 200 | 80 | 40 | 40 | 40 | 40" in page


def test_figures_of_tokens_say_so():
    report = reportgen.evaluate(tagged().drop(columns="before"))
    assert "Accuracy by token" in words(report)


def test_a_pdf_of_entities_carries_the_whole_result(tmp_path):
    report = reportgen.evaluate(tagged().drop(columns="before"))
    (tmp_path / "a.pdf").write_bytes(report.documents.pdf())
    run("render", tmp_path / "a.pdf", "-o", tmp_path / "b.json")
    assert json.loads((tmp_path / "b.json").read_text()) == json.loads(report.documents.json())


def test_a_release_is_said_to_break_each_true_entity_once():
    comparison = reportgen.evaluate(tagged(), truth="y_true", baseline_prediction="before").result.comparison
    assert (comparison.fixed, comparison.broken) == (0, 120)


def test_a_gate_on_every_type_covers_types_and_not_tags():
    rules = ["entity_recall[*]>=0.1", "recall[PER]>=0.1"]
    every_type, of_tokens = reportgen.evaluate(tagged().drop(columns="before"), gate=rules).result.gates
    assert (every_type.met, every_type.measured) == (False, 0)
    assert of_tokens.why == "type_of_entity"
