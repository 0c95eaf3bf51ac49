"""The widths of a table's columns. Word would fit them itself, but other programs go by those in the file."""

import math
import unicodedata

from reportgen.document.model.tables import Cell, Column, Explanation, Number, Row, Table, Thumbnail, Words

LETTER, PADDING = 98, 170
"""In twips, at the size of a table's text."""
PLOT_LETTERS = {"plot": 12, "wide_plot": 34}
THUMBNAIL_LETTERS, BAR_LETTERS = 13, 8
NOTE_SIZE = 0.85
LONGEST_WORD, LONGEST_LINE = 22, 90


def _letters(text: object) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in str(text))


def _span(*lines: object) -> tuple[float, float]:
    """The least room for these lines, which is that of a word, and the most that they can use."""
    longest_word = max((_letters(word) for line in lines for word in str(line).split()), default=0)
    return min(longest_word, LONGEST_WORD), min(max(map(_letters, lines)), LONGEST_LINE)


def _of_cell(cell: Cell) -> tuple[float, float]:
    if isinstance(cell, Number):
        return _letters(cell.text), max(_letters(cell.text), NOTE_SIZE * _letters(cell.note))
    if isinstance(cell, Words):
        return _span(" ".join([str(cell.text), *(str(badge.text) for badge in cell.badges)]), cell.note)
    if isinstance(cell, Explanation):
        return _span(f"{cell.question} {cell.answer}")
    return (THUMBNAIL_LETTERS,) * 2 if isinstance(cell, Thumbnail) else (BAR_LETTERS, 2 * BAR_LETTERS)


def _of_column(column: Column, cells: list[Cell]) -> tuple[float, float]:
    if column.kind in PLOT_LETTERS:
        return BAR_LETTERS, PLOT_LETTERS[column.kind]
    heading_word, _ = _span(column.heading)  # A heading may take several lines, as it stands only once.
    spans = [(heading_word, heading_word), *map(_of_cell, cells)]
    least, most = max(least for least, _ in spans), max(most for _, most in spans)
    # A range under a number reads badly in two lines, so it comes before any words' wish for room.
    unbroken = [_of_cell(cell)[1] for cell in cells if isinstance(cell, Number)]
    return max([least, *unbroken]), most


def column_widths(table: Table, width: int) -> list[int]:
    """Each gets its least, and a share of the rest that grows with what more it could use."""
    rows = [row.cells for row in table.rows if isinstance(row, Row)]
    spans = [_of_column(column, [row[place] for row in rows]) for place, column in enumerate(table.columns)]
    least = [LETTER * letters + PADDING for letters, _ in spans]
    wishes = [LETTER * (most - letters) + PADDING / 10 for letters, most in spans]
    granted = min(max(width - sum(least), 0) / sum(wishes), 1)
    widths = [own + granted * wish for own, wish in zip(least, wishes, strict=True)]
    return [math.floor(own * width / sum(widths)) for own in widths]
