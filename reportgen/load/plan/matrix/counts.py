"""A source that is a ready matrix, turned into a table of counts, which is then read like any other."""

import re
import shlex
from dataclasses import replace
from itertools import islice

import pyarrow as pa
from msgspec import structs

from reportgen.errors import InputError, quoted
from reportgen.load.notes import note
from reportgen.load.plan.matrix.axes import Grid, other_axis
from reportgen.load.plan.matrix.layouts import bare_matrix, find_matrix
from reportgen.load.plan.matrix.margins import Matrix, is_margin
from reportgen.load.plan.matrix.printed import printed_grid
from reportgen.load.plan.read_plan import Evidence
from reportgen.load.plan.request import Request
from reportgen.load.plan.vocabulary import role_of
from reportgen.load.sources.source import Source
from reportgen.load.sources.tables import TableSource
from reportgen.load.texts import as_number, is_fraction, is_number
from reportgen.settings import NONE

PEEK_ROWS = 60


def _could_start_a_matrix(top: Grid, request: Request) -> bool:
    is_wide = max(map(len, top)) >= PEEK_ROWS - 1
    if is_wide and (request.matrix_rows or all(map(is_number, top[0]))):
        return True
    return find_matrix(top, request, is_whole=False) is not None


def _printed_matrix(source: Source, request: Request) -> Matrix | None:
    grid = printed_grid(source)
    if grid is None:
        return None
    has_row_labels = len(grid[0]) == len(grid) and not is_number(grid[0][0])
    if has_row_labels:
        return Matrix(grid[0][1:], grid[0][1:], [row[1:] for row in grid[1:]], "truth") if _is_square(grid) else None
    return bare_matrix(grid, request) if len(grid) == len(grid[0]) + 1 else None


def _is_square(grid: Grid) -> bool:
    return len(grid) > 2 and all(len(row) == len(grid) for row in grid)


def _read_matrix(source: Source, request: Request) -> Matrix | None:
    rows = filter(any, source.grid())
    grid = list(islice(rows, PEEK_ROWS))
    if not grid:
        return None
    # Reading on pays only if the top could be a matrix's, whose rows cannot much outnumber its columns.
    if len(grid) == PEEK_ROWS and _could_start_a_matrix(grid, request):
        grid += islice(rows, 50 * max(map(len, grid)))
    is_whole = next(rows, None) is None
    matrix = find_matrix(grid, request, is_whole=True) if is_whole else None
    if matrix is None and request.matrix_rows:
        advice = " If spaces part its numbers, add --separator ' '." if len(source.sample) == 1 else ""
        raise InputError(
            f"--rows says that {source.name} is a confusion matrix, but it is neither a square of counts nor "
            f"counts whose row labels match their column labels.{advice}"
        )
    return matrix


def _count(source: Source, cell: str, row: str, column: str) -> float:
    thousands_marks = ",." if source.decimal_comma else ","
    is_grouped = re.fullmatch(rf"[1-9]\d{{0,2}}([{thousands_marks}]\d{{3}})+", cell)
    text = re.sub(r"[.,]", "", cell) if is_grouped else cell
    if is_number(text) and not text.endswith("%"):
        count = as_number(text)
        if count.is_integer() and count >= 0:
            return count
    raise InputError(
        f"{source.name} looks like a confusion matrix, "
        f"but {quoted(cell)} in row {quoted(row)}, column {quoted(column)} is not a count. "
        "Rates do not say how large the test was: save the matrix as counts."
    )


def _filled_cells(source: Source, matrix: Matrix) -> list[tuple[str, str, float]]:
    return [
        (row, column, _count(source, cell, row, column))
        for row, cells in zip(matrix.row_labels, matrix.cells, strict=True)
        for column, cell in zip(matrix.column_labels, cells, strict=True)
        if cell not in ("", "0")
    ]


def _may_be_scores(source: Source, matrix: Matrix) -> bool:
    """A column of truths, then a column of fractions for each class."""
    first, *others = source.sample
    is_one_name = role_of(first) in ("truth", "label") and set(matrix.column_labels) <= set(others)
    return is_one_name and any(is_fraction(cell) and as_number(cell) < 1 for row in matrix.cells for cell in row)


def _refuse_rates_or_scores(source: Source, matrix: Matrix) -> None:
    """One case of each class, in the order of the columns, is also how a matrix of rates is written."""
    if matrix.row_labels == matrix.column_labels:
        flags = " ".join(f"--score {shlex.quote(label)}" for label in matrix.column_labels)
        raise InputError(
            f"If each row of {source.name} is one case with its scores, add {flags}. If it is a confusion matrix, "
            "a rate is not a count, and does not say how large the test was: save the matrix as counts."
        )


def _refuse_false_totals(source: Source, matrix: Matrix) -> None:
    for label in (matrix.row_labels[-1], matrix.column_labels[-1]):
        if is_margin(label):
            raise InputError(
                f"In {source.name}, {quoted(label)} looks like totals but does not add up. "
                "Correct or remove it, or add --exact-labels if it is a class."
            )


def _row_axis(source: Source, matrix: Matrix, told: str | None) -> str:
    if told and matrix.rows_are not in (None, told):
        raise InputError(f"--rows says {told}, but {source.name} labels its rows as the {matrix.rows_are}.")
    rows_are = told or matrix.rows_are
    if rows_are is None:
        raise InputError(
            f"{source.name} looks like a confusion matrix that does not name its axes, and swapping them swaps "
            "precision and recall. Add --rows truth (as scikit-learn writes it) or --rows prediction (as caret does)."
        )
    return rows_are


def _names_columns(request: Request) -> bool:
    return bool(request.truth) or any(name != NONE for name in request.score)


def as_counts(source: Source, request: Request) -> Source | None:
    """None if the source is no matrix."""
    if not source.has_rows or (_names_columns(request) and not request.matrix_rows):
        return None
    matrix = _printed_matrix(source, request) or _read_matrix(source, request)
    if matrix is None:
        return None
    if not request.matrix_rows and _may_be_scores(source, matrix):
        _refuse_rates_or_scores(source, matrix)
        return None
    cells = _filled_cells(source, matrix)
    if not request.labels.exact:
        _refuse_false_totals(source, matrix)
    rows_are = _row_axis(source, matrix, request.matrix_rows)
    if not cells:
        raise InputError(f"{source.name} is a matrix with no cases in it.")
    table = pa.table(list(map(list, zip(*cells, strict=True))), [rows_are, other_axis(rows_are), "count"])
    return replace(TableSource.of(source.name, table), inputs=source.inputs, notes=note("matrix", rows=rows_are))


def counts_request(request: Request) -> Request:
    """What is asked of the table that `as_counts` makes."""
    guessed = {**request.guessed, **dict.fromkeys(("truth", "prediction", "count"), Evidence.MATRIX)}
    return structs.replace(request, truth="truth", prediction="prediction", count="count", split=NONE, guessed=guessed)
