"""Whether a row is a case, judged by how well its cells fit among those of the other rows."""

from collections.abc import Sequence

from reportgen.load.sources.options import HeaderClues
from reportgen.load.texts import as_number, clean, is_fraction, is_missing, is_number

Row = Sequence[str]


def filled_column(rows: Sequence[Row], place: int) -> list[str]:
    return [row[place] for row in rows if place < len(row) and not is_missing(row[place])]


def is_numbering(row: Row) -> bool:
    """0, 1, 2 and so on, as pandas heads columns that have no names."""
    numbers = [clean(cell) for cell in row if is_number(cell)]
    return len(numbers) > 1 and numbers == [str(place) for place in range(len(numbers))]


def _without_copies(row: Row, rows: Sequence[Row], clues: HeaderClues) -> list[Row]:
    """A repeated header must not vouch for the first one, even if they differ in a column that is not read."""
    names = {cell for cell in row if clues.is_column_name(cell)}
    telling = names if len(names) > 1 else set()
    return [other for other in rows if other != row and not (telling and telling.issubset(other))]


def _is_out_of_place(cell: str, column: list[str]) -> bool:
    """Text above numbers, a number above text, or the blank above row names."""
    if not column or cell in column:
        return False
    if is_missing(cell):
        return not cell and len(set(column)) == len(column) and not any(map(is_fraction, column))
    first = column[:50]
    return is_number(cell) != (2 * sum(map(is_number, first)) > len(first))


def _vote(cell: str, column: list[str], values: set[str]) -> int:
    """1 for a value, -1 for a name, and 0 for a cell that could be either, such as an id."""
    if is_number(cell) and any(map(is_fraction, column)):
        return int(is_fraction(cell))  # A whole number above fractions may be the class that they score.
    if cell in column:
        return 1
    is_categorical = 2 * len(set(column)) <= len(column)
    return -1 if is_categorical and cell not in values and not is_missing(cell) else 0


def _is_certain_answer(row: Row) -> bool:
    """Probabilities such as 1, 0, 0."""
    return all(map(is_number, row)) and sorted(map(as_number, row)) == [0] * (len(row) - 1) + [1]


def is_case(row: Row, rows: Sequence[Row], clues: HeaderClues) -> bool:
    others = _without_copies(row, rows, clues)
    values = {cell for other in others for cell in other}
    if any(clues.is_column_name(cell) and cell not in values for cell in row):
        return False
    votes = 0
    for place, cell in enumerate(row):
        column = filled_column(others, place)
        if _is_out_of_place(cell, column):
            return False
        votes += _vote(cell, column, values)
    return votes > 0 or _is_certain_answer(row)
