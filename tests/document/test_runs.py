import jinja2
import pytest
from markupsafe import Markup

from reportgen.document.model.text import Run
from reportgen.document.words.names import short
from reportgen.document.words.runs import as_text
from reportgen.render.templating.filters import markdown


def test_a_phrase_becomes_one_line_of_typed_runs():
    text = as_text(Markup("\n  It <strong>found\n  <bdi>שלום</bdi></strong> in <a>a.csv</a> &amp; more \n"))
    assert text.runs == (
        Run("It "),
        Run("found ", is_strong=True),
        Run("שלום", is_strong=True, is_isolated=True),
        Run(" in "),
        Run("a.csv", is_attachment=True),
        Run(" & more"),
    )
    assert markdown(text) == r"It **found שלום** in a.csv \& more"


@pytest.mark.parametrize("name", ["<strong>x</strong>", "&amp; &lt", "שלום <a>"])
def test_users_text_comes_through_any_number_of_phrases_unchanged(name):
    text = short(name)
    assert as_text(Markup("{}").format(as_text(Markup("{}").format(text)))) == text and str(text) == name


@pytest.mark.parametrize("phrase", ["<em>x</em>", '<a href="x">x</a>'])
def test_markup_that_only_html_could_show_is_refused(phrase):
    with pytest.raises(jinja2.TemplateError, match="every format"):
        as_text(Markup(phrase))
