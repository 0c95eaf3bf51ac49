import io
import os
import re
import sys
import zipfile
from pathlib import Path

import docx
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Inches, RGBColor
from PIL import Image

import reportgen
from reportgen.cli import main
from tests.support import SAMPLES, counts, run, words, write

HOSTILE = '</w:t><w:br/>&{{ 7*7 }}"\x0b'


def opened(report):
    return docx.Document(io.BytesIO(report.documents.docx()))


def lines(file):
    return ["".join(line.xpath(".//w:t/text()")) for line in file.element.body.xpath(".//w:p")]


def styled(file, name):
    style = file.styles[name].style_id
    return [
        "".join(line.xpath(".//w:t/text()"))
        for line in file.element.body.xpath(f".//w:p[w:pPr/w:pStyle/@w:val='{style}']")
    ]


@pytest.fixture(scope="module")
def loans():
    report = reportgen.evaluate(config=SAMPLES / "loans/reportgen.toml")
    return report, opened(report)


def test_it_says_all_that_the_html_does(loans):
    report, file = loans
    html = re.sub(r"<script .*?</script>", "", report.documents.html().decode().partition("<main>")[2])
    in_word, in_html = (re.sub(r"\W", "", text) for text in ("".join(lines(file)), words(report)))
    sentences = [
        line.removesuffix("Details").rpartition("\xa0")[2]
        for line in styled(file, "Normal") + styled(file, "Report Note")
        if len(line) > 40
    ]
    assert len(sentences) > 40 and [line for line in sentences if re.sub(r"\W", "", line) not in in_html] == []
    assert len(styled(file, "Caption")) == html.count('<span class="number">') and len(in_word) > 0.9 * len(in_html)


def test_headings_captions_and_tables_are_words_own(loans):
    _, file = loans
    assert {"Right and wrong answers", "Appendix"} <= set(styled(file, "Heading 1")) and styled(file, "List Bullet")
    for kind in ("Table", "Figure"):
        numbers = [int(line.split()[1]) for line in styled(file, "Caption") if line.startswith(kind)]
        assert numbers == list(range(1, file.element.xml.count(f"SEQ {kind} ") + 1)) and len(numbers) > 5
    captioned = file.element.body.xpath("w:tbl[w:tblPr/w:tblCaption]")
    assert len(captioned) > 10 and all(table.xpath("w:tr[1]/w:trPr/w:tblHeader") for table in captioned)


def test_every_picture_is_described_and_every_link_leads_somewhere(loans):
    body = loans[1].element.body
    pictures = body.xpath(".//wp:docPr")
    assert all(picture.get("descr") for picture in pictures)
    assert len({picture.get("id") for picture in pictures}) == len(pictures) > 20
    assert set() < set(body.xpath(".//w:hyperlink/@w:anchor")) <= set(body.xpath(".//w:bookmarkStart/@w:name"))


def test_users_text_stays_text():
    frame = counts(40, 10, 5, 45, group=[HOSTILE, "b"] * 2)
    texts = {"title": HOSTILE, "names": {1: HOSTILE}, "footer": HOSTILE, "recommendation": HOSTILE}
    file = opened(reportgen.evaluate(frame, slice="group", count="count", **texts))
    assert (
        styled(file, "Title") == [HOSTILE[:-1] + "\ufffd"]
        and HOSTILE[:-1] in file.sections[0].footer.paragraphs[0].text
    )
    assert sum(HOSTILE[:-1] in line for line in lines(file)) > 5


def test_the_authors_markdown_becomes_lists_links_and_tables():
    text = '- **bold** [a link](https://example.org/a"b)\n\n3. third\n\n| a | b |\n|---|---|\n| 1 | 2 |'
    file = opened(reportgen.evaluate(counts(40, 10, 5, 45), limitations=text))
    assert "bold a link" in styled(file, "List Bullet") and "3.third" in lines(file)
    assert 'HYPERLINK "https://example.org/a%22b"' in file.element.xml
    assert ["a", "b", "1", "2"] in [[cell.text for row in table.rows for cell in row.cells] for table in file.tables]


def test_it_claims_no_attachment():
    labels = list(range(30)) * 3
    text = " ".join(lines(opened(reportgen.evaluate(y_true=labels, y_pred=labels[:80] + [0] * 10))))
    assert "classes.csv (attached to this report’s PDF and HTML)" in text and "the attached file" not in text


def reference(name="team.docx"):
    team = docx.Document()
    team.styles["Heading 1"].font.color.rgb = RGBColor(1, 2, 3)
    team.styles["Heading 1"].element.styleId = "berschrift1"
    team.sections[0].header.paragraphs[0].text = "Model risk"
    team.sections[0].footer.paragraphs[0].text = "Confidential"
    team.sections[0].footer.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
    Image.new("RGB", (7, 7), "red").save("secret.jpg")
    team.add_picture("secret.jpg")
    team.add_comment(team.add_paragraph("Last year’s secret").runs, "a secret remark")
    team.add_section().left_margin = Inches(3)
    team.save(name)
    return name


@pytest.mark.parametrize("is_template", [False, True])
def test_a_reference_document_lends_its_styles_header_and_footer_and_nothing_else(is_template):
    name = reference()
    if is_template:
        with zipfile.ZipFile(name) as source, zipfile.ZipFile(name := "team.dotx", "w") as copy:
            for part in source.namelist():
                copy.writestr(part, source.read(part).replace(b"document.main+xml", b"template.main+xml"))
    reportgen.evaluate(SAMPLES / "breast_cancer.csv", reference_doc=name).save("out.docx")
    file, page = docx.Document("out.docx"), docx.Document("out.docx").sections[0]
    assert "Appendix" in styled(file, "Heading 1") and file.styles["Heading 1"].font.color.rgb == RGBColor(1, 2, 3)
    assert [part.paragraphs[0].text for part in (page.header, page.footer)] == ["Model risk", "Confidential"]
    assert max(picture.width for picture in file.inline_shapes) <= page.page_width - Inches(3) - page.right_margin
    with zipfile.ZipFile("out.docx") as parts:
        assert not any(b"secret" in parts.read(part) or part.endswith("jpg") for part in parts.namelist())


def test_what_is_no_word_file_is_refused_and_the_reference_is_not_overwritten(capsys):
    command = ["report", str(SAMPLES / "virus.csv"), "-o", "team.docx", "--reference-doc"]
    assert main([*command, write("plain", "notes.docx")]) == main([*command, reference()]) == 2
    assert re.search("needs a Word file.*\n.*is an input", capsys.readouterr().err)


def test_render_gives_the_same_bytes_without_pango():
    reportgen.evaluate(counts(40, 10, 5, 45)).save("a.docx", "a.json")
    write("raise OSError('no Pango')", "site/weasyprint/__init__.py")
    done = run(
        "render", "a.json", "-o", "b.docx", env=os.environ | {"PYTHONPATH": os.pathsep.join(["site", *sys.path])}
    )
    assert done.returncode == 0 and Path("a.docx").read_bytes() == Path("b.docx").read_bytes()


def test_a_comparison_in_a_batch_is_made_again_when_its_reference_changes(capsys):
    for name, found in (("a", 40), ("b", 20)):
        write("y_true,y_pred\n" + "1,1\n" * found + "1,0\n" * (50 - found) + "0,0\n" * 50, f"{name}.csv")
    jobs = (
        f'output = "out"\n[[report]]\ninputs = ["a.csv", "b.csv"]\noutput = "c.docx"\nreference_doc = "{reference()}"'
    )
    command = ["batch", write(jobs, "jobs.toml")]
    assert main(command) == main(command) == 0 and "unchanged" in capsys.readouterr().out
    docx.Document().save("team.docx")
    assert main(command) == 0 and "written" in capsys.readouterr().out
    assert "“a”" in " ".join(lines(docx.Document("out/c.docx")))


@pytest.mark.parametrize("logo", ["logo.png", "logo.svg"])
def test_a_logo_keeps_its_shape(logo):
    Image.new("RGB", (80, 20)).save("logo.png")
    write('<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 80 20"/>', "logo.svg")
    shape = opened(reportgen.evaluate(counts(40, 10, 5, 45), logo=logo)).inline_shapes[0]
    assert shape.width / shape.height == pytest.approx(4, abs=0.01)
