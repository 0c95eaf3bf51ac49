"""A ready confusion matrix, as pandas, R and spreadsheets write it, turned into a table of counts."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa

from reportgen.core.result import Note
from reportgen.errors import InputError, quoted
from reportgen.load.sources.source import Source, TableSource
from reportgen.load.vocabulary import MARGIN_WORDS, affixed, as_number, clean, is_number, role_of, words, yes_or_no
from reportgen.settings import Settings

AXES = ("truth", "prediction")
CAPTION_ROWS = 12
PEEK = 60


@dataclass(frozen=True)
class _Matrix:
    row_labels: list[str]
    column_labels: list[str]
    cells: list[list[str]]
    rows_are: str | None


def _axes_named(texts: Iterable[str]) -> list[str]:
    roles = (role_of(word) for text in texts if role_of(text) != "score" for word in words(text) if word != "y")
    return list(dict.fromkeys(role for role in roles if role in AXES))


def _without_axis(labels: list[str]) -> tuple[list[str], list[str]]:
    """Takes the 'Actual' off 'Actual 0' and 'Actual 1'."""
    readings = [
        next(((own, start + end) for start, own, end in affixed(label) if _axes_named([start + end])), (label, ""))
        for label in labels
    ]
    if not all(affix for _, affix in readings):
        return [clean(label) for label in labels], []
    return [clean(own.strip(" :")) for own, _ in readings], _axes_named(affix for _, affix in readings)


def _is_margin(label: str) -> bool:
    return label.casefold().rstrip(":") in MARGIN_WORDS


def _is_count_like(cell: str) -> bool:
    return is_number(cell.replace(",", "") or "0")


def _adds_up(cells: list[str]) -> bool:
    """A class may be called All, so a margin must also be the sum of the rest."""
    if not all(map(_is_count_like, cells)):
        return False
    *parts, whole = (as_number(re.sub(r"[.,](?=\d{3}(?!\d))", "", cell).replace(",", "") or "0") for cell in cells)
    return sum(parts) == whole


def _labelled(grid: list[list[str]], top: int, left: int, is_whole: bool) -> _Matrix | None:
    """Reads grid[top] as the column labels and column `left` as the row labels."""
    header = grid[top]
    body = [row for row in grid[top + 1 :] if any(row[left + 1 :])]
    if body and all(len(row) == len(header) + 1 and row[-1] for row in body):
        header = ["", *header]
    places = [place for place in range(left + 1, len(header)) if header[place]]
    if len(body) < 2 or not places or not all(len(row) > places[-1] and row[left] for row in body):
        return None
    # Mostly numbers, so that one bad cell gets a message of its own.
    if 4 * sum(not _is_count_like(row[place]) for row in body for place in places) > len(body) * len(places):
        return None
    if _is_margin(header[places[-1]]) and all(_adds_up([row[place] for place in places]) for row in body):
        places.pop()
    if _is_margin(body[-1][left]) and all(_adds_up([row[place] for row in body]) for place in places):
        body.pop()
    if not places or not body:
        return None
    rows, row_axes = _without_axis([row[left] for row in body])
    columns, column_axes = _without_axis([header[place] for place in places])
    if any(role_of(label) in ("prediction", "score") and label not in rows for label in columns):
        return None
    if all(re.fullmatch(r"X\d+", label) for label in columns) and not set(rows) & set(columns):
        columns = [label[1:] for label in columns]  # R's names for columns that are numbers.
    down, across = (
        {str(label.casefold() if yes_or_no(label) is None else yes_or_no(label)) for label in own}
        for own in (rows, columns)
    )
    shared = len(down & across)
    if len(set(rows)) < len(rows) or len(set(columns)) < len(columns) or not shared:
        return None
    if 2 * shared <= min(len(down), len(across)) or (
        is_whole and len(across) > 2 * shared + 1 and len(down) > 1 and not _axes_named(header[: left + 1])
    ):
        return None
    corner = _axes_named(header[: left + 1])
    beside = _axes_named(cell for row in grid[top + 1 :] for cell in row[: left + (not any(row[left + 1 :]))])
    above = _axes_named(cell for row in grid[:top] for cell in row[left + 1 :] if len(words(cell)) <= 3)
    for_columns = column_axes or above
    in_corner = [role for text in header[: left + 1] for word in words(text) if (role := role_of(word))]
    if len(corner) == 1 and in_corner[0] == "label":
        corner = []  # label_prediction may name one axis or both.
    if row_axes or beside or corner:
        rows_are: str | None = (row_axes or beside or corner)[0]
    else:
        rows_are = AXES[1 - AXES.index(for_columns[0])] if len(for_columns) == 1 else None
    return _Matrix(
        rows,
        columns,
        [[row[place] for place in places] for row in body],
        None if for_columns == [rows_are] else rows_are,
    )


def _bare(grid: list[list[str]], settings: Settings) -> _Matrix | None:
    """A square of numbers, perhaps under a row of labels."""
    size = len(grid[-1])
    header, body = grid[: len(grid) - size], grid[-size:]
    if (
        size < 2
        or len(grid) - size not in (0, 1)
        or not all(len(row) == size and all(map(is_number, row)) for row in body)
    ):
        return None
    if header and (len(set(header[0])) != size or (not settings.rows and any(map(role_of, header[0])))):
        return None
    labels = [clean(label) for label in header[0]] if header else [str(place) for place in range(size)]
    is_numbered = labels == [str(place) for place in range(size)]
    if not header or is_numbered or settings.rows or not any(map(is_number, labels)):
        labels = list(settings.classes) if is_numbered and len(settings.classes) == size else labels
        return _Matrix(labels, labels, body, None)
    return None


def _find(grid: list[list[str]], settings: Settings, is_whole: bool) -> _Matrix | None:
    for top, row in enumerate(grid[:CAPTION_ROWS]):
        for left in (0, 1):
            # Two named columns side by side, such as truth and prediction, are rows of cases.
            if not (left and len(row) > 1 and row[0] and row[1]) and (found := _labelled(grid, top, left, is_whole)):
                return found
        filled = [cell for cell in row if cell]
        if (
            len(set(filled)) > 2
            or (len(filled) == len(row) > 1 and any(map(role_of, row)))
            or all(map(is_number, filled))
        ):
            break
    return _bare(grid, settings) if is_whole else None


def _count(source: Source, cell: str, row: str, column: str) -> float:
    text = (
        re.sub(r"[.,]", "", cell)
        if re.fullmatch(rf"[1-9]\d{{0,2}}([,{'.' * source.decimal_comma}]\d{{3}})+", cell)
        else cell
    )
    if not is_number(text) or text.endswith("%") or not (count := as_number(text)).is_integer() or count < 0:
        raise InputError(
            f"{source.name} looks like a confusion matrix, "
            f"but {quoted(cell)} in row {quoted(row)}, column {quoted(column)} is not a count. "
            "Rates do not say how large the test was: save the matrix as counts."
        )
    return count


def as_counts(source: Source, settings: Settings) -> Source | None:
    """None if the source is no matrix."""
    rows = (row for row in source.grid() if any(row))
    grid = list(islice(rows, PEEK))
    width = max(map(len, grid), default=0)
    if not grid or not source.has_rows or (settings.truth and not settings.rows):
        return None
    # Reading on pays only if the top could be a matrix's, whose rows cannot much outnumber its columns.
    if len(grid) == PEEK and (
        _find(grid, settings, is_whole=False)
        or (width >= PEEK - 1 and all(map(is_number, grid[0])))
        or (settings.rows and width >= PEEK - 1)
    ):
        grid += islice(rows, 50 * width)
    matrix = _find(grid, settings, is_whole=True) if next(rows, None) is None else None
    if matrix is None:
        if settings.rows:
            raise InputError(
                f"--rows says that {source.name} is a confusion matrix, but it is neither a square of counts nor "
                "counts whose row labels match their column labels. If spaces part its numbers, add --separator ' '."
            )
        return None
    cells = [
        (row, column, _count(source, cell, row, column))
        for row, values in zip(matrix.row_labels, matrix.cells, strict=True)
        for column, cell in zip(matrix.column_labels, values, strict=True)
        if cell not in ("", "0")
    ]
    last = (matrix.row_labels[-1], matrix.column_labels[-1])
    if (margins := [label for label in last if _is_margin(label)]) and not settings.exact_labels:
        raise InputError(
            f"In {source.name}, {quoted(margins[0])} looks like totals but does not add up. "
            "Correct or remove it, or add --exact-labels if it is a class."
        )
    if settings.rows and matrix.rows_are not in (None, settings.rows):
        raise InputError(f"--rows says {settings.rows}, but {source.name} labels its rows as the {matrix.rows_are}.")
    rows_are = settings.rows or matrix.rows_are
    if rows_are is None:
        raise InputError(
            f"{source.name} looks like a confusion matrix that does not name its axes, and swapping them swaps "
            "precision and recall. Add --rows truth (as scikit-learn writes it) or --rows prediction (as caret does)."
        )
    if not cells:
        raise InputError(f"{source.name} is a matrix with no cases in it.")
    names = [rows_are, AXES[1 - AXES.index(rows_are)], "count"]
    counts = TableSource.of(source.name, pa.table(list(map(list, zip(*cells, strict=True))), names))
    counts.inputs, counts.notes = source.inputs, [Note("matrix", {"rows": rows_are})]
    return counts
