"""The charts that leave the report, each with its title and legend, and the confusion matrix among them."""

from reportgen.charts import inputs
from reportgen.document import charts
from reportgen.document.contents import section_names
from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Document, Figure
from reportgen.document.model.matrices import Boxes, Grid
from reportgen.document.numbering import figures_in
from reportgen.document.report import charts_of
from reportgen.document.sections.metrics import skill_figure

BOX_SHADE = 2


def _legend(figure: Figure) -> list[tuple[inputs.Mark, str]]:
    return [(key.mark, str(key.name)) for key in figure.legend]


def charts_with_legends(context: Context, document: Document) -> dict[str, inputs.Chart]:
    """For a format that sets the captions as text, and has no way to set a legend."""
    bare = charts_of(context)
    figures = figures_in(block for section in document.every_section for block in section.blocks)
    return {figure.chart: inputs.Titled(bare[figure.chart], "", _legend(figure)) for figure in figures}


def exported_charts(context: Context, document: Document) -> dict[str, inputs.Chart]:
    blocks: list[Block] = [block for section in document.sections for block in section.blocks]
    bare = charts_of(context)
    if "metrics" in section_names(context.result):
        blocks += skill_figure(context)
        bare |= charts.skill(context)
    exported: dict[str, inputs.Chart] = {
        figure.chart: inputs.Titled(bare[figure.chart], str(figure.heading), _legend(figure))
        for figure in figures_in(blocks)
    }
    for block in blocks:
        if isinstance(block, Boxes | Grid):
            exported["matrix"] = inputs.Titled(_matrix(context, block), str(block.caption), [])
    return exported


def _matrix(context: Context, block: Boxes | Grid) -> inputs.Matrix:
    if isinstance(block, Boxes):
        truths = [row.heading for row in block.rows]
        squares = [[inputs.Square(str(box.count), box.is_right, BOX_SHADE) for box in row.boxes] for row in block.rows]
    else:
        truths = [row.heading for row in block.rows if row.squares]
        squares = [
            [inputs.Square(str(square.count), square.is_right, square.shade) for square in row.squares]
            for row in block.rows[: len(truths)]
        ]
    answers = block.headings[: len(squares[0])]
    names = (charts.axis_name(context, "answer"), charts.axis_name(context, "truth"))
    return inputs.Matrix(list(map(str, truths)), list(map(str, answers)), squares, *names)
