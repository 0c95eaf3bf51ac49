import re
from pathlib import Path

import pandas as pd
import pytest

import reportgen
from reportgen.core.result import Mistakes
from reportgen.core.review.mistake_rates import Rate
from reportgen.document.model.blocks import Figure
from reportgen.document.model.tables import Table
from reportgen.document.words.scales import scaled_alike
from tests.document.inputs import CLASSES, predictions
from tests.document.test_model import document_of, inside
from tests.support import ROOT, SAMPLES, counts, run, words, write

JARGON = r"F1|[Mm]acro|[Mm]icro|AUC|[Rr]ecall|[Pp]recision|[Aa]ccuracy"


def page_one(data=None, **settings):
    return reportgen.evaluate(data, **settings).documents.md().decode()


def rate(wrong, among):
    return Rate(
        "wrong", wrong / among, max(wrong - 2, 0) / among, min(wrong + 4, among) / among, Mistakes(wrong, among)
    )


@pytest.mark.parametrize(
    ("wrong", "among", "shown"),
    [
        (290, 1000, (29, 100, 100, 29)),
        (4, 1000, (4, 1000, 1000, 4)),
        (12, 10**6, (12, 10**6, 1000, 1)),
        (9996, 10**4, (9996, 10**4, 1000, 999)),
        (0, 100, (0, 100, 100, 0)),
        (4, 5, (4, 5, 5, 4)),
    ],
)
def test_a_picture_never_rounds_a_mistake_away(wrong, among, shown):
    (scale,) = scaled_alike([rate(wrong, among)])
    assert (scale.wrong, scale.whole, scale.marks, scale.crosses) == shown


def test_two_pictures_share_their_whole():
    assert [(one.wrong, one.whole) for one in scaled_alike([rate(40, 1000), rate(8, 1000)])] == [(40, 1000), (8, 1000)]


@pytest.mark.parametrize("kind", CLASSES)
def test_no_metric_is_named_unless_it_is_pinned_or_gated(kind):
    frame, settings = predictions(kind)
    frame.assign(y_pred=frame.y_true).to_json("old.jsonl", orient="records", lines=True)
    assert not re.search(JARGON, page_one(frame, **settings, baseline="old.jsonl"))
    named = page_one(frame, **settings, headline="roc_auc", gate="macro_f1>=0.1")
    assert "ROC AUC" in named and "macro F1" in named


@pytest.mark.parametrize(
    ("column", "names", "said"),
    [
        ("churned", None, "cases where churned is 1"),
        ("y_test", None, "cases of class 1"),
        ("churned", "0=stayed,1=left", "“left” cases"),
    ],
)
def test_a_bare_label_is_never_a_noun(column, names, said):
    frame = counts(80, 20, 50, 850).rename(columns={"y_true": column})
    report = reportgen.evaluate(frame, truth=column, count="count", names=names)
    assert f"20 of every 100 {said}" in words(report) and "“1”" not in words(report)


def test_the_title_is_the_models_name_or_else_the_files():
    path = write(counts(80, 20, 50, 850).to_csv(index=False), "churn-v2.csv")
    assert page_one(path).startswith("# churn-v2\n\n**Needs your judgement: It misses 20 of every 100")
    assert re.match(
        r"# Churn 2\n.*\nIt flags leavers\.\n", page_one(path, model="Churn 2", purpose="It flags leavers."), re.S
    )


@pytest.mark.parametrize(("sample", "rows"), [("animals.csv", 3), ("digits.csv", 8), ("products.csv", 3)])
def test_the_table_of_classes_holds_every_mistake(sample, rows):
    result = reportgen.evaluate(SAMPLES / sample).result
    (table,) = inside(document_of(result).page_one, Table)
    tested, wrong = (sum(int(str(row.cells[at].text).replace(",", "")) for row in table.rows) for at in (1, 2))
    assert (len(table.rows), tested, wrong) == (rows, result.cases, result.overall.wrong)


def test_one_measure_ranks_the_classes_everywhere():
    # By F1, "a" would come last: it is given wrongly so often.
    cells = {"aa": 80, "ab": 20, "bb": 600, "ba": 400, "cc": 900, "ca": 100}
    frame = pd.DataFrame([(*cell, count) for cell, count in cells.items()], columns=["y_true", "y_pred", "count"])
    report = reportgen.evaluate(frame)
    tables = [table for table in inside(document_of(report.result), Table) if len(table.rows) == 3]
    orders = {
        "".join(str(row.cells[0].text) for row in table.rows)
        for table in tables
        if table.style in ("summary", "classes")
    }
    assert orders == {"bac"} and "100 “b” cases (the weakest" in words(report)


def test_a_gate_on_a_range_shows_the_estimate_apart_from_the_end_that_was_judged():
    text = page_one(counts(80, 20, 50, 850), gate="recall.low>=0.75")
    assert "is 80.0%, and could be as low as 70.8%. The rule is: at least 75%, even at worst" in text


def test_a_fall_in_a_group_is_told_in_mistakes():
    cells = {(1, 1, 1, "n"): 500, (1, 0, 1, "n"): 200, (1, 1, 0, "s"): 900, (1, 0, 0, "s"): 360, (0, 0, 0, "n"): 900}
    frame = pd.DataFrame([(*cell, n) for cell, n in cells.items()], columns=["y_true", "y_pred", "old", "g", "count"])
    text = page_one(frame, count="count", baseline_prediction="old", slice="g")
    assert "where g is “n”.** There, the share of cases of class 1 that it missed rose from 0% to 29%" in text


def test_experts_get_their_terms_and_no_tutorial():
    report = reportgen.evaluate(counts(80, 20, 50, 850), gate="specificity>=0.9")
    expert = reportgen.open_result(report.save("r.json")[0], audience="expert")
    rows = re.findall(r"^\| (\w+) \| (\d+/\d+) \|", expert.documents.md().decode(), re.M)
    assert rows[:3] == [("Specificity", "850/900"), ("Sensitivity", "80/100"), ("PPV", "80/130")]
    assert "95% CI" in words(expert) and not re.search("Recall|Glossary|Of every|[Ll]ikely range", words(expert))


def test_tables_and_figures_are_numbered_in_order():
    document = document_of(reportgen.evaluate(config=SAMPLES / "loans/reportgen.toml", history="past").result)
    text = " ".join(map(str, (block.number for block in inside(document, (Table, Figure)))))
    assert re.findall(r"Figure (\d+)", text) == [str(number) for number in range(1, 9)]
    assert re.findall(r"Table (\d+)", text)[:4] == ["1", "2", "4", "5"]  # The third is the matrix.


def test_two_classes_get_six_cards_and_no_average():
    report = reportgen.evaluate(SAMPLES / "breast_cancer.csv")
    assert report.documents.html().count(b'class="card"') == 6 and not re.search("[Mm][ai]cro", words(report))


def test_exported_charts_carry_a_title_a_legend_and_the_matrix():
    frame = pd.read_csv(SAMPLES / "breast_cancer.csv").replace("benign", "$5-$9 <b>")
    reportgen.evaluate(frame, charts="c").save("r.json")
    roc, matrix = (Path(f"c/{name}.svg").read_text() for name in ("roc", "matrix"))
    assert "pairs in the right order" in " ".join(re.findall(r">([^<]+)</text>", roc)) and "Its answers, at 0.5" in roc
    assert ">20%<" in roc or ">10%<" in roc, "a curve that hugs its corner is zoomed in on"
    assert "Confusion matrix" in matrix and ">354<" in matrix and "$5-$9 &lt;b&gt;" in matrix


def test_the_terminal_and_init_say_what_would_make_page_one_readable():
    path = write(counts(80, 20, 50, 850).to_csv(index=False))
    assert "--purpose 'It flags ...' --unit NOUN --names 0=NAME,1=NAME" in run("report", path, "-o", "r.html").stdout
    told = run("report", path, "-o", "r.html", "--purpose", "It flags.", "--unit", "loan", "--names", "0=a,1=b").stdout
    assert "“b” loans" in told and "easier to read" not in told
    run("init", path)
    assert re.search(
        r'# purpose = .*# unit = .*# names = { "0" = "", "1" = "" }', Path("reportgen.toml").read_text(), re.S
    )


@pytest.mark.parametrize("stored", sorted((ROOT / "tests/fixtures").glob("result-*.json")), ids=lambda path: path.stem)
def test_a_stored_result_gets_a_conclusion_and_keeps_the_figures_that_it_led_with(stored):
    report = reportgen.open_result(stored)
    text = report.documents.md().decode()
    assert "Of every" in text and text.count("(called ") >= len(report.result.headline)
