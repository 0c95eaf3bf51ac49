import base64
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pypdf
import pytest

import reportgen
from tests.support import pdf_pages, raised

SHOPS = [f"shop-{number:02}" for number in range(40)]


def release(wrong_shops, classes=2):
    """Each shop gets a few answers wrong, and these get most wrong."""
    row = np.arange(100 * len(SHOPS))
    shop, truth = np.repeat(SHOPS, 100), row % classes
    is_wrong = (row % 100 < 6) | (np.isin(shop, wrong_shops) & (row % 100 < 70))
    return pd.DataFrame(
        {
            "id": [f"person-{number}" for number in row],
            "remark": [f"private-{number}" for number in row],
            "shop": shop,
            "fold": [f"site-{number % 3}" for number in row],
            "y_true": truth,
            "y_pred": (truth + is_wrong) % classes,
        }
    )


def evaluated(frame, **settings):
    texts = {"owner": "private-owner", "limitations": "private-limits", "recommendation": "Ship it."}
    return reportgen.evaluate(frame, show="remark", examples=20, slice="shop", fold="fold", **texts, **settings)


def carried(path):
    """All the text in a document, with the files inside it."""
    if path.endswith(".pdf"):
        return " ".join(pdf_pages(path) + [files[0].decode() for files in pypdf.PdfReader(path).attachments.values()])
    html = Path(path).read_text()
    return html + "".join(base64.b64decode(file).decode() for file in re.findall(r"text/csv;base64,([^\"]+)", html))


def cells(text):
    return set(re.findall(r"(?:person|private|shop|site)-\w+", text))


@pytest.mark.parametrize("is_rendered_later", [False, True])
def test_a_document_carries_only_the_cells_that_it_shows(is_rendered_later):
    report = evaluated(release(SHOPS[:2]), sections=() if is_rendered_later else "matrix")
    if is_rendered_later:
        report = reportgen.open_result(report.save("whole.json")[0], sections="matrix")
    report.save("r.pdf", "r.html", "r.json")
    named_on_page_one = cells(pdf_pages("r.pdf")[0])
    assert (
        named_on_page_one == set(SHOPS[:2]) and cells(carried("r.pdf")) == cells(carried("r.html")) == named_on_page_one
    )
    assert list(pypdf.PdfReader("r.pdf").attachments) == ["result.json"] and "Ship it." in pdf_pages("r.pdf")[0]
    assert {"person-0", "private-0", "private-owner", "site-0", *SHOPS} <= cells(Path("r.json").read_text())


def test_a_shown_section_keeps_its_whole_tables_and_a_hidden_one_attaches_none():
    evaluated(release([], classes=25), sections="matrix,weaknesses,about").save("r.pdf", "r.html", "r.json")
    attached = pypdf.PdfReader("r.pdf").attachments
    assert set(attached) == {"result.json", "matrix.csv", "slices.csv", "examples.csv"}
    assert attached["result.json"] == [Path("r.json").read_bytes()] and set(SHOPS) <= cells(carried("r.html"))


def test_a_pdf_with_hidden_sections_renders_again_and_serves_as_a_baseline():
    old, new = release(SHOPS[5:6]), release(SHOPS[:1])
    evaluated(old).save("old.json")
    report = evaluated(new, baseline="old.json", sections="matrix")
    report.save("a.pdf", "a.json")
    assert {"regression", "weak_slice"} <= raised(report) and cells(carried("a.pdf")) == {SHOPS[0]}
    assert reportgen.open_result("a.pdf").documents.pdf() == Path("a.pdf").read_bytes()
    from_pdf, from_json = (evaluated(old, baseline=kept).comparison for kept in ("a.pdf", "a.json"))
    assert from_pdf.metrics and (from_pdf.metrics, from_pdf.per_class) == (from_json.metrics, from_json.per_class)
    assert evaluated(new, baseline="a.pdf", gate="recall.change@shop>=-1").verdict == "fail"
    with pytest.raises(reportgen.InputError, match=r"Render from the \.json"):
        reportgen.open_result("a.pdf", sections="weaknesses").save("b.html")
