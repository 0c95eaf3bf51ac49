import csv
import io
import re
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pypdf
import pytest
from markdown_it import MarkdownIt
from PIL import Image

import reportgen
from tests.support import SAMPLES, counts, pdf_pages, words, write

HOSTILE = ["<script>x</script>", "{{7*7}}", "$5-$9", "=1+1", "a|b*c*", '"><img src=x>', "[x](http://a.b)"]
LOANS = {"config": SAMPLES / "loans/reportgen.toml", "history": "past"}
OUR_SCRIPTS = {'<script type="module">', '<script type="application/json">'}


def test_users_text_stays_text_everywhere():
    frame = pd.DataFrame(
        {"y_true": HOSTILE * 40, "y_pred": (HOSTILE[:-1] + HOSTILE[:1]) * 40, HOSTILE[0]: HOSTILE[::-1] * 40}
    )
    texts = dict.fromkeys(
        ("title", "footer", "unit", "recommendation", "limitations", "sign_off"), HOSTILE[0] + HOSTILE[5]
    )
    report = reportgen.evaluate(
        frame, slice=HOSTILE[0], show=HOSTILE[0], gate=[f"recall[{HOSTILE[0]}]>=1", "recall[*]>=1"], tables="t", **texts
    )
    report.save("r.pdf", "r.html", "r.md")
    html, printed = Path("r.html").read_text(), "".join(pdf_pages("r.pdf")).replace(" ", "")
    assert set(re.findall("<script.*?>", html)) == OUR_SCRIPTS and "<img src=x" not in html
    assert all(label.replace(" ", "") in printed and label in words(report) for label in HOSTILE)
    assert not re.search(
        "<(script|img|a |em)", MarkdownIt("commonmark").enable("table").render(Path("r.md").read_text())
    )
    cells = {
        cell
        for path in Path("t").iterdir()
        for row in csv.reader(io.StringIO(path.read_text("utf-8-sig")))
        for cell in row
    }
    assert f"“{HOSTILE[0]}”" in repr(report) and not re.search("<strong|&lt;", repr(report) + Path("r.md").read_text())
    assert "'=1+1" in cells and not any(cell.startswith("=") for cell in cells)


@pytest.mark.parametrize(
    ("sample", "settings", "most"),
    [
        ("virus.csv", {}, 4),
        ("languages.csv", {}, 5),
        ("products.csv", {}, 5),
        ("topics.csv", {"label_separator": "|"}, 6),
        ("loans/release-3.csv", LOANS, 10),
    ],
)
def test_samples_keep_their_length_and_a_one_page_summary(sample, settings, most):
    reportgen.evaluate(SAMPLES / sample, **settings).save("r.pdf")
    pages = pdf_pages("r.pdf")
    assert len(pages) <= most and "Of every" in pages[0]
    assert pages[1].startswith(("Right and wrong answers", "Summary, continued"))


def test_a_crowded_summary_still_fills_one_page_and_loses_nothing():
    gates = [f"recall@region>=0.{number}" for number in range(70, 90)]
    crowded = {
        "gate": gates,
        "recommendation": "Think again. " * 150,
        "sign_off": list("ABCD"),
        "title": "A long title " * 20,
        "paper": "letter",
    }
    reportgen.evaluate(**LOANS, **crowded).save("r.pdf")
    pages = pdf_pages("r.pdf")
    assert pages[0].count("Signature") == 4 and pages[1].startswith("Summary, continued") and len(pages) <= 14
    assert all(f"at least {number}%" in " ".join(pages) for number in range(70, 90))


@pytest.mark.parametrize(
    "arrays",
    [
        {"y_true": [1], "y_pred": [1]},
        {"y_true": ["a", "a"], "y_pred": ["a", "a"]},
        {"y_true": [0, 0], "y_score": [0.2, 0.9]},
        {"y_true": [1, 1], "y_score": [20, 90]},
        {"y_true": [0, 1, 0], "y_score": [5, 5, 5]},
        {"y_true": [0, 1, 2], "y_pred": [1, 2, 0], "sample_weight": [0.01, 0.02, 0.5]},
        {"y_true": ["x" * 300 + end + "y" * 300 for end in "abc"], "y_pred": ["x" * 300 + "a" + "y" * 300] * 3},
        {"y_true": np.eye(500, dtype=int), "y_pred": np.eye(500, k=1, dtype=int)},
    ],
    ids=[
        "one row",
        "one class",
        "no positives",
        "no negatives",
        "all tied",
        "small weights",
        "long labels",
        "500 labels",
    ],
)
def test_odd_tests_read_without_gaps(arrays):
    report = reportgen.evaluate(**arrays)
    report.save("r.pdf", "r.md")
    assert not re.search(r"\b(None|nan|inf)\b|N/A", words(report)) and len(pdf_pages("r.pdf")) <= 6


def test_size_does_not_grow_with_rows():
    random = np.random.default_rng(0)
    small, large = (
        reportgen.evaluate(y_true=random.integers(2, size=n), y_score=random.random(n)).documents
        for n in (3000, 600_000)
    )
    assert len(large.html()) < 1.1 * len(small.html()) and len(large.json()) < 1.2 * len(small.json())


def test_the_pdf_carries_its_result_and_renders_again_to_the_same_bytes():
    Image.new("RGB", (60, 20), "teal").save("logo.png")
    reportgen.evaluate(SAMPLES / "digits.csv", logo="logo.png", accent="#ffcc00", footer="Internal").save(
        "a.pdf", "a.json", "a.html"
    )
    Path("logo.png").unlink()
    assert pypdf.PdfReader("a.pdf").attachments["result.json"] == [Path("a.json").read_bytes()]
    assert "Internal" in pdf_pages("a.pdf")[2] and str(SAMPLES) not in Path("a.json").read_text()
    for kept in ("a.json", "a.pdf"):
        for path in reportgen.open_result(kept).save("b.pdf", "b.json", "b.html"):
            assert path.read_bytes() == path.with_stem("a").read_bytes()


def test_attachments_and_pages_are_compressed_once():
    content = reportgen.evaluate(counts(1, 2, 3, 4), sections="matrix").documents.pdf()
    reader = pypdf.PdfReader(io.BytesIO(content), strict=True)
    assert b'"format":' not in content and reader.attachments["result.json"][0].startswith(b'{"format":')
    assert all(page["/Contents"]["/Filter"] == "/FlateDecode" and page.extract_text() for page in reader.pages)


def test_a_picture_does_not_ask_to_be_smoothed_as_the_archive_format_forbids():
    Image.new("RGBA", (8, 8), "#ff000080").save("logo.png")
    content = reportgen.evaluate(counts(1, 2, 3, 4), logo="logo.png", sections="matrix").documents.pdf()
    assert content.count(b"/Subtype /Image") == 2 and b"/Interpolate" not in content


@pytest.mark.parametrize(("kind", "mark"), [("a-3a", b"pdfaid"), ("ua-1", b"pdfuaid")])
def test_pdf_variants_are_tagged(kind, mark):
    root = pypdf.PdfReader(
        io.BytesIO(reportgen.evaluate(counts(1, 2, 3, 4), pdf=kind, sections="matrix").documents.pdf())
    ).root_object
    assert "/StructTreeRoot" in root and mark in root["/Metadata"].get_data()


def test_the_html_refers_to_nothing_outside_itself():
    html = reportgen.evaluate(**LOANS, limitations="![a](http://localhost/a.png)").documents.html().decode()
    assert set(re.findall(r'src="(\w+):', html)) == {"data"} and "url(" not in html
    assert set(re.findall("<script.*?>", html)) == OUR_SCRIPTS
    assert set(re.findall(r'href="#(\w+)"', html)) <= set(re.findall(r'id="(\w+)"', html))


def test_charts_are_written_on_request_and_leave_matplotlib_as_it_was():
    before = dict(matplotlib.rcParams.copy())
    reportgen.evaluate(SAMPLES / "breast_cancer.csv", charts="c", chart_format="png").save("r.json")
    assert Image.open("c/roc.png").width > 500 and len(list(Path("c").iterdir())) == 9
    assert dict(matplotlib.rcParams.copy()) == before


def test_a_broken_logo_is_an_error():
    with pytest.raises(reportgen.InputError, match="logo"):
        reportgen.evaluate(counts(1, 2, 3, 4), logo=write("not a picture", "logo.png"), sections="matrix").save("r.pdf")


@pytest.mark.expects_log
def test_a_character_without_a_font_is_reported_and_spelt_out(caplog):
    reportgen.evaluate(counts(1, 2, 3, 4), title="a\U0010fffdb", sections="matrix").save("r.pdf")
    assert "a[U+10FFFD]b" in pdf_pages("r.pdf")[0] and "Install a font" in caplog.text


def test_a_notebook_shows_the_report_in_a_frame():
    assert "What each number means" in reportgen.evaluate(counts(1, 2, 3, 4))._repr_html_().partition("srcdoc=")[2]
