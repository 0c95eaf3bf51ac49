"""The cells that show a share of mistakes."""

from itertools import compress

from msgspec.structs import replace

from reportgen.core.result import Mistakes
from reportgen.core.review.mistake_rates import Rate
from reportgen.document import parts
from reportgen.document.context import Context
from reportgen.document.model.tables import Cell, Column, Fill, Number, Plot, Row, Table, Words
from reportgen.document.model.text import EMPTY, Text, literal
from reportgen.document.words import numbers


def share_columns(context: Context, heading: Text) -> tuple[Column, ...]:
    return Column(heading, "number"), Column(context.wording.common("could_be"), "number"), Column(EMPTY, "plot")


def share_cells(context: Context, rate: Rate | None) -> tuple[Cell, ...]:
    if rate is None:
        return parts.NO_NUMBER, parts.NO_NUMBER, Plot(None)
    likely_range = EMPTY
    if rate.low is not None and rate.high is not None:
        low, high = numbers.rough_percent(rate.low), numbers.rough_percent(rate.high, rate.low)
        likely_range = context.wording.common("span", low=low, high=high)
    share = Number(literal(numbers.rough_percent(rate.share)))
    return share, Number(EMPTY, likely_range), Fill(rate.share, is_of_mistakes=True)


def count_and_share(context: Context, mistakes: Mistakes | None, share: float, apart_from: float = 0.0) -> Number:
    percent = numbers.rough_percent(share, apart_from)
    return Number(context.phrases("summary/tables")("count_and_share", mistakes=mistakes, share=percent))


def without_empty_columns(table: Table) -> Table:
    rows = [row.cells for row in table.rows if isinstance(row, Row)]
    is_used = [any(cell not in (Number(EMPTY), Words(EMPTY)) for cell in column) for column in zip(*rows, strict=True)]
    kept = tuple(Row(tuple(compress(cells, is_used))) for cells in rows)
    return replace(table, columns=tuple(compress(table.columns, is_used)), rows=kept)
