from pathlib import Path

import pytest

import reportgen
from tests.support import counts, pdf_pages, words, write


def with_own_templates(**settings):
    """By its full path, as templates are kept by folder name and every test has a folder called own."""
    return reportgen.evaluate(counts(1, 2, 3, 4), templates=str(Path("own").absolute()), **settings)


def test_a_template_is_overridden_by_a_single_file():
    write("<p>Ours: {{ r.cases }}</p>", "own/sections/appendix.html")
    text = words(reportgen.evaluate(counts(1, 2, 3, 4), templates="own"))
    assert "Ours: 10" in text and "What each number means" in text


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{{ r.__class__.__init__.__globals__ }}", "SecurityError"),
        ("{% include '../secret.txt' %}", "TemplateNotFound"),
        ("{% if %}", "line 1"),
        ('<img src="secret.txt">', "never fetched"),
        ('<a rel="attachment" href="secret.txt">x</a>', "never fetched"),
    ],
)
def test_a_template_cannot_reach_beyond_the_result(template, message):
    write("secret", "secret.txt")
    write(template, "own/sections/appendix.html")
    with pytest.raises(reportgen.InputError, match=message):
        reportgen.evaluate(counts(1, 2, 3, 4), templates="own", sections="appendix").save("r.pdf")
    assert not Path("r.pdf").exists()


def test_any_kind_of_template_sees_the_result_and_reaches_every_format():
    write(
        "{% macro headline() %}Just {{ r.cases }} & <strong>few</strong>.{% endmacro %}{% set detail = '' %}",
        "own/findings/test/small_sample.html",
    )
    write("/* {{ r.style.accent }} */", "own/report.css")
    write("<p>Ours: {{ r.cases }}</p>", "own/sections/matrix.html")
    report = with_own_templates(sections="matrix")
    report.save("r.pdf", "r.html", "r.md")
    assert (
        "Just 10 & few." in words(report)
        and "Just 10 & few." in repr(report)
        and "Just 10 \\& " in Path("r.md").read_text()
    )
    assert "/* #1748a8 */" in Path("r.html").read_text() and "Right and wrong answers Ours: 10" in " ".join(
        pdf_pages("r.pdf")
    )


@pytest.mark.parametrize(
    ("name", "text", "nearest"),
    [
        ("sections/apendix.html", "<p>Ours</p>", "sections/appendix.html"),
        ("say.html", "{% macro title() %}Ours{% endmacro %}", "words/say.html"),
        ("metrics/recall.html", "{% set title = 'Ours' %}", "metrics/shares/recall.html"),
        ("reprot.css", "p { color: red }", "report.css"),
        ("summry.md", "# {{ r.cases }}", "summary.md"),
    ],
)
def test_a_template_that_would_do_nothing_is_refused_with_the_nearest_name(name, text, nearest):
    write(text, f"own/{name}")
    with pytest.raises(reportgen.InputError, match=f"{name} overrides no template.*nearest name is {nearest}"):
        with_own_templates().save("r.md")


def test_included_files_and_files_that_are_no_templates_may_lie_in_the_folder():
    write('{% include "parts/one.html" %}', "own/sections/appendix.html")
    write('{% include "parts/two.html" %}', "own/parts/one.html")
    write("<p>Ours</p>", "own/parts/two.html")
    write("# Our house style", "own/README.md")
    with_own_templates(title="{{ x }}").save("own/r.html")
    assert words(with_own_templates()).endswith("Ours")


def test_a_name_worked_out_while_rendering_excuses_all_but_a_near_miss():
    write('{% include r.task ~ ".html" %}', "own/sections/appendix.html")
    write("<p>Ours</p>", "own/binary.html")
    assert words(with_own_templates()).endswith("Ours")
    write("<p>Ours</p>", "own/sections/abuot.html")
    with pytest.raises(reportgen.InputError, match=r"sections/about\.html"):
        words(with_own_templates())
