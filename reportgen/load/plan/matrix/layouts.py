"""Recognises a matrix in rows of text: counts whose row labels match their header, or a bare square."""

import re

from reportgen.load.plan.matrix.axes import Grid, axes_named, axis_of, row_axis
from reportgen.load.plan.matrix.margins import Matrix, adds_up, is_count_like, is_named_as_remark, without_margins
from reportgen.load.plan.request import Request
from reportgen.load.plan.vocabulary import role_of
from reportgen.load.texts import clean, is_number, yes_or_no

CAPTION_ROWS = 12


def _aligned(header: list[str], body: Grid) -> list[str]:
    """R writes no name above its row names."""
    is_one_short = body and all(len(row) == len(header) + 1 and row[-1] for row in body)
    return ["", *header] if is_one_short else header


def _is_mostly_counts(cells: Grid) -> bool:
    """Mostly, so that one bad cell gets a message of its own."""
    others = sum(not is_count_like(cell) for row in cells for cell in row)
    return 4 * others <= sum(map(len, cells))


def _block_of_counts(header: list[str], body: Grid, left: int) -> Matrix | None:
    """The counts right of column `left`, under their headings as written."""
    places = [place for place in range(left + 1, len(header)) if header[place]]
    if len(body) < 2 or not places or not all(len(row) > places[-1] and row[left] for row in body):
        return None
    return Matrix([row[left] for row in body], _picked(header, places), [_picked(row, places) for row in body])


def _picked(row: list[str], places: list[int]) -> list[str]:
    return [row[place] for place in places]


def _loosely(labels: list[str]) -> set[str]:
    return {label.casefold() if yes_or_no(label) is None else str(yes_or_no(label)) for label in labels}


def _as_before_r(columns: list[str], rows: list[str]) -> list[str]:
    """R puts an X before the name of a column that is a number."""
    if all(re.fullmatch(r"X\d+", label) for label in columns) and set(rows).isdisjoint(columns):
        return [label[1:] for label in columns]
    return columns


def _names_answers(columns: list[str], rows: list[str]) -> bool:
    return any(role_of(label) in ("prediction", "score") and label not in rows for label in columns)


def _labels_match(rows: list[str], columns: list[str], may_be_wide: bool) -> bool:
    if len(set(rows)) < len(rows) or len(set(columns)) < len(columns):
        return False
    down = _loosely(rows)
    across = _loosely(columns)
    shared = len(down & across)
    is_wide = len(across) > 2 * shared + 1 and len(down) > 1
    return 2 * shared > min(len(down), len(across)) and (may_be_wide or not is_wide)


def _starts_a_bare_square(corner: str, rows: list[str], columns: list[str]) -> bool:
    """Small counts can pass for labels. pandas also writes 0 or 1 there, for an axis that has no name."""
    return is_number(corner) and not (corner in ("0", "1") and rows == columns)


def _labelled(grid: Grid, top: int, left: int, is_whole: bool) -> Matrix | None:
    """Reads grid[top] as the column labels and column `left` as the row labels."""
    body = [row for row in grid[top + 1 :] if any(row[left + 1 :])]
    header = _aligned(grid[top], body)
    block = _block_of_counts(header, body, left)
    block = block and without_margins(block)
    if block is None or not _is_mostly_counts(block.cells):
        return None
    rows = axis_of(block.row_labels)
    columns = axis_of(block.column_labels)
    column_labels = _as_before_r(columns.labels, rows.labels)
    corner = header[: left + 1]
    if _starts_a_bare_square(corner[-1], rows.labels, column_labels):
        return None
    may_be_wide = not is_whole or bool(axes_named(corner))
    if _names_answers(columns.labels, rows.labels) or not _labels_match(rows.labels, column_labels, may_be_wide):
        return None
    return Matrix(rows.labels, column_labels, block.cells, row_axis(grid, top, left, corner, rows, columns))


def _numbered(size: int) -> list[str]:
    return [str(place) for place in range(size)]


def _labels_above_square(header: list[str], size: int, is_told: bool) -> list[str] | None:
    if len(set(header)) != size:
        return None
    labels = [clean(label) for label in header]
    if is_told:
        return labels
    is_data = labels != _numbered(size) and any(map(is_number, labels))
    return None if is_data or any(map(role_of, header)) else labels


def bare_matrix(grid: Grid, request: Request) -> Matrix | None:
    """A square of numbers, perhaps under a row of labels."""
    size = len(grid[-1])
    body = grid[-size:]
    if size < 2 or len(grid) not in (size, size + 1):
        return None
    if not all(len(row) == size and all(map(is_number, row)) for row in body):
        return None
    labels = _numbered(size) if len(grid) == size else _labels_above_square(grid[0], size, bool(request.matrix_rows))
    if labels == _numbered(size) and len(request.labels.classes) == size:
        labels = list(request.labels.classes)
    return None if labels is None else Matrix(labels, labels, body)


def _without_numbering(grid: Grid) -> Grid:
    is_numbered = [row[0] for row in grid] == ["", *_numbered(len(grid) - 1)]
    return [row[1:] for row in grid] if is_numbered else grid


def _are_classes_then_remarks(labels: list[str], remarks: list[str]) -> bool:
    are_classes = len(labels) > 1 and all(labels) and not any(map(role_of, labels))
    return are_classes and bool(remarks) and all(map(is_named_as_remark, remarks))


def _without_row_labels(grid: Grid) -> Matrix | None:
    """As H2O saves more than two classes: their columns, then Error and Rate, above a row of totals with no name."""
    if len(set(map(len, grid))) > 1:
        return None
    header, *body = _without_numbering(grid)
    size = len(body) - 1
    labels = list(map(clean, header[:size]))
    if size < 2 or not _are_classes_then_remarks(labels, header[size:]):
        return None
    counts = [row[:size] for row in body]
    has_totals = all(adds_up(list(column)) for column in zip(*counts, strict=True))
    return Matrix(labels, labels, counts[:-1]) if has_totals else None


def _could_be_caption(row: list[str]) -> bool:
    filled = [cell for cell in row if cell]
    is_header_of_cases = len(filled) == len(row) > 1 and any(map(role_of, row))
    return len(set(filled)) <= 2 and not is_header_of_cases and not all(map(is_number, filled))


def find_matrix(grid: Grid, request: Request, is_whole: bool) -> Matrix | None:
    """Unless `is_whole`, the grid is only the top of the source."""
    matrix = _without_row_labels(grid) if is_whole else None
    if matrix:
        return matrix
    for top, row in enumerate(grid[:CAPTION_ROWS]):
        # Two named columns side by side, such as truth and prediction, are rows of cases.
        has_two_names = len(row) > 1 and row[0] and row[1]
        for left in [0] if has_two_names else [0, 1]:
            matrix = _labelled(grid, top, left, is_whole)
            if matrix:
                return matrix
        if not _could_be_caption(row):
            break
    return bare_matrix(grid, request) if is_whole else None
