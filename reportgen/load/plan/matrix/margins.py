"""What stands beside and under a matrix's counts: totals, error rates and remarks."""

import re
from itertools import filterfalse

from msgspec import Struct
from msgspec.structs import replace

from reportgen.load.plan.matrix.axes import Grid, axis_of
from reportgen.load.plan.vocabulary import words
from reportgen.load.texts import MARGIN_WORDS, as_number, is_number

ERROR_WORDS = {"error", "errors", "err"}
"""Alone, one of these may also be an answer that a model gave."""
MOST_REMARKS = 20
REMARK_WORDS = ERROR_WORDS | {
    *("rate", "recall", "precision", "accuracy", "sensitivity", "specificity", "support", "percent", "pct"),
    *("remark", "remarks", "note", "notes", "comment", "comments"),
}


class Matrix(Struct, frozen=True):
    row_labels: list[str]
    column_labels: list[str]
    cells: Grid
    rows_are: str | None = None


def is_margin(label: str) -> bool:
    return label.casefold().rstrip(":") in MARGIN_WORDS


def is_count_like(cell: str) -> bool:
    return is_number(cell.replace(",", "") or "0")


def _amount(cell: str) -> float:
    return as_number(re.sub(r"[.,](?=\d{3}(?!\d))", "", cell).replace(",", "") or "0")


def _is_count(cell: str) -> bool:
    return bool(re.fullmatch(r"\d*(\.0*)?|[1-9]\d{0,2}([.,]\d{3})+", cell)) and cell != "."


def adds_up(cells: list[str]) -> bool:
    """A class may be called All, so a margin must also be the sum of the rest."""
    if not all(map(is_count_like, cells)):
        return False
    *parts, total = map(_amount, cells)
    return sum(parts) == total


def is_named_as_remark(heading: str) -> bool:
    return "%" in heading or not REMARK_WORDS.isdisjoint(words(heading))


def _restates_errors(block: Matrix) -> bool:
    """Whether the last column is each row's number of errors, or their share."""
    for place, row in enumerate(block.cells[: len(block.column_labels) - 1]):
        if not all(map(_is_count, row)):
            return False
        *counts, stated = map(_amount, row)
        errors = sum(counts) - counts[place]
        if stated not in (errors, errors / max(sum(counts), 1)):
            return False
    return True


def _is_class_or_margin(heading: str, block: Matrix, classes: list[str]) -> bool:
    return is_margin(heading) or heading in block.row_labels[:-1] or axis_of([heading]).labels[0] in classes


def _counts_cases(cell: str) -> bool:
    """A 0 or a 1 could be a rate."""
    return _is_count(cell) and _amount(cell) > 1


def _ends_in_remark(block: Matrix) -> bool:
    """A class that only the model gave also has a column and no row, but it holds counts."""
    heading = block.column_labels[-1]
    classes = axis_of(list(filterfalse(is_margin, block.row_labels))).labels
    if len(block.column_labels) <= 2 or _is_class_or_margin(heading, block, classes):
        return False
    cells = [row[-1] for row in block.cells]
    if not all(map(_is_count, cells)):
        return is_named_as_remark(heading) or not any(map(_counts_cases, cells))
    if heading.casefold() in ERROR_WORDS:
        return _restates_errors(block)
    return is_named_as_remark(heading) and len(block.column_labels) > len(classes)


def _without_last_column(block: Matrix) -> Matrix:
    return replace(block, column_labels=block.column_labels[:-1], cells=[row[:-1] for row in block.cells])


def _without_remarks(block: Matrix) -> Matrix:
    """Only a few are looked for, since a thousand columns of scores would all pass for remarks."""
    for _ in range(MOST_REMARKS):
        if not _ends_in_remark(block):
            break
        block = _without_last_column(block)
    return block


def _without_totals(block: Matrix) -> Matrix:
    """Remarks may stand between the counts and their total."""
    if len(block.column_labels) < 2 or not is_margin(block.column_labels[-1]):
        return block
    rest = _without_last_column(block)
    for counts in (rest, _without_remarks(rest)):
        if all(adds_up([*row, whole_row[-1]]) for row, whole_row in zip(counts.cells, block.cells, strict=True)):
            return counts
    return block


def _turned(block: Matrix) -> Matrix:
    return Matrix(block.column_labels, block.row_labels, list(map(list, zip(*block.cells, strict=True))))


def without_margins(block: Matrix) -> Matrix:
    block = _without_remarks(block)
    if is_named_as_remark(block.row_labels[-1]):
        block = _turned(_without_remarks(_turned(block)))
    block = _without_remarks(_without_totals(block))
    return _turned(_without_totals(_turned(block)))
