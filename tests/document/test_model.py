import re
from typing import get_args

import pandas as pd
import pytest

import reportgen
from reportgen.document import limits
from reportgen.document.contents import attached_tables
from reportgen.document.model.blocks import Block, Figure
from reportgen.document.model.text import Run
from reportgen.document.report import charts_of, whole_document
from reportgen.document.summary.overview import summarise
from reportgen.render.templating.environment import TEMPLATES, environment
from tests.document.inputs import CLASSES, context_of, predictions


def document_of(result):
    context = context_of(result)
    return whole_document(context, summarise(context), limits.ROOM_ON_SCREEN)


def inside(value, kind):
    """Every value of this type, at any depth."""
    if isinstance(value, kind):
        return [value]
    if isinstance(value, tuple):
        return [found for part in value for found in inside(part, kind)]
    return (
        inside(tuple(getattr(value, field) for field in value.__struct_fields__), kind)
        if hasattr(value, "__struct_fields__")
        else []
    )


@pytest.mark.parametrize("kind", CLASSES)
def test_a_document_is_frozen_holds_no_markup_and_shows_exactly_its_charts(kind):
    frame, settings = predictions(kind)
    result = reportgen.evaluate(frame, **settings, gate="macro_f1>=0.5").result
    document = document_of(result)
    assert hash(document) == hash(document_of(result))
    assert not re.search(r"<\w|&\w+;", " ".join(run.text for run in inside(document, Run)))
    assert {figure.chart for figure in inside(document, Figure)} == set(charts_of(context_of(result)))


def test_html_can_write_every_kind_of_block():
    writers = environment().get_template("html/blocks.html").module.writers
    assert set(writers) == {block.__name__ for block in get_args(Block)}


@pytest.mark.parametrize("beyond", [0, 1])
@pytest.mark.parametrize(
    ("classes", "columns", "groups", "examples", "tables"),
    [
        (limits.CLASSES, 0, 0, 0, {"classes", "matrix"}),
        (0, 0, limits.GROUPS, 0, {"slices"}),
        (0, limits.GROUP_COLUMNS, 0, 0, {"slices"}),
        (0, 0, 0, limits.EXAMPLES, {"examples"}),
    ],
)
def test_a_table_is_attached_and_named_exactly_when_a_limit_cuts_it(classes, columns, groups, examples, tables, beyond):
    classes, columns, groups, examples = (
        limit + beyond if limit else usual for limit, usual in ((classes, 3), (columns, 1), (groups, 2), (examples, 3))
    )
    rows = range(200)
    slices = {f"by{column}": [f"g{row % groups}" for row in rows] for column in range(columns)}
    frame = pd.DataFrame(
        {
            "y_true": [row % classes for row in rows],
            "y_pred": [row // 2 % classes for row in rows],
            "text": "x",
            **slices,
        }
    )
    result = reportgen.evaluate(frame, slice=list(slices), show="text", examples=examples).result
    named = {run.text.removesuffix(".csv") for run in inside(document_of(result), Run) if run.is_attachment}
    assert set(attached_tables(result)) == named == (tables if beyond else set())


def test_our_templates_are_short_lined_and_leave_the_result_to_the_builders():
    for path in filter(lambda path: path.is_file(), TEMPLATES.rglob("*")):
        text = path.read_text(encoding="utf-8")
        assert max(map(len, text.splitlines())) <= 120, path
        assert not re.search(r"(?<![\w.’])r\.\w|namespace\(", text), path
