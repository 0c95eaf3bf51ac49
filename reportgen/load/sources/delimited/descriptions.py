"""Rows under the header that describe the columns: their types, roles or units, as Orange and spreadsheets have."""

import re

from reportgen.load.sources.delimited.cases import filled_column
from reportgen.load.sources.delimited.records import Record
from reportgen.load.texts import is_fraction, is_missing, is_number

MOST_ROWS = 3
_DESCRIPTION = re.compile(
    r"""(?ix)
    continuous | discrete | nominal | ordinal | categor(y|ical) | factor | binary | logical | bool(ean)?
    | str(ing)? | text | char(acter)? | varchar | object | numeric | number | integer | u?int\d* | float\d* | double
    | real | decimal | date | time | datetime | timestamp
    | (class|meta|ignore|weight)(\ \S+=.*)? | label | id | units?:? | types?:? | percent | probability | % | -
    | \([^()]+\) | \[[^][]+\] | <\w+>
    """
)
_ORANGE_LETTERS = set("cdstmiw")


def _lists_values(cell: str, column: list[str]) -> bool:
    """Such as yes/no, or Orange's classes with spaces between them."""
    parts = {part.replace("\\ ", " ") for part in re.split(r"(?<!\\) |/", cell)}
    return len(parts) > 1 and bool(column) and parts.issuperset(column)


def _describes(cell: str, column: list[str]) -> bool:
    """Where the column holds more of the same kind, such a word is a label."""
    if cell in _ORANGE_LETTERS:
        return not any(len(value) == 1 and value.isalpha() for value in column)
    if _DESCRIPTION.fullmatch(cell):
        return not any(map(_DESCRIPTION.fullmatch, column))
    is_unit = any(map(is_fraction, column)) and all(map(is_number, column))
    return is_unit or _lists_values(cell, column)


def _is_description(row: list[str], below: list[list[str]]) -> bool:
    filled = {place: cell for place, cell in enumerate(row) if not is_missing(cell)}
    if any(map(is_number, filled.values())):
        return False
    descriptions = 0
    for place, cell in filled.items():
        column = filled_column(below, place)
        if cell in column:
            return False
        descriptions += _describes(cell, column)
    return 2 * descriptions > len(filled)


def describing_rows(header: Record, under_header: list[Record]) -> int:
    """How many of the first rows do so."""
    rows = [record.cells for record in under_header]
    for count in range(min(MOST_ROWS, len(rows) - 1), 0, -1):
        below = [row for row in rows[count:] if row != header.cells]
        if all(_is_description(row, below) for row in rows[:count]):
            return count
    return 0
