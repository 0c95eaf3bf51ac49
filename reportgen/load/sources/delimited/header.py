"""Which of the first records is the header, and the names that it gives the columns."""

from collections import Counter

from reportgen.errors import InputError
from reportgen.load.sources.delimited.cases import is_case, is_numbering
from reportgen.load.sources.delimited.records import Record, filled_width
from reportgen.load.sources.options import SURE_HEADER, TITLE_ROWS, HeaderClues
from reportgen.load.sources.source import numbered_names, unique_names
from reportgen.load.texts import USUAL_PAIRS, are_numbers_or_missing, is_fraction, is_missing, is_number

_PAIRS = [
    {spell(label) for label in pair}
    for pair in (("n", "y"), *USUAL_PAIRS)
    for spell in (str.lower, str.upper, str.title)
]


def _lone_column_has_header(cells: list[str], clues: HeaderClues) -> bool:
    first, *rest = cells
    if any(pair.issuperset(cells) for pair in _PAIRS) and first != "0":
        return False
    # Y is a value here, though y names the truth. Among class_1 and class_2, class_0 is no name.
    if clues.signs([first]) and not any(len(cell) > 1 and clues.is_column_name(cell) for cell in rest):
        return first not in rest
    if first == "0":  # What pandas calls an unnamed column.
        return bool(rest) and not any(map(is_number, rest))
    values = {cell for cell in rest if cell != first and not is_missing(cell)}
    if not values or are_numbers_or_missing([first]):
        return False
    is_unique = first not in rest
    if are_numbers_or_missing(values):
        return is_unique or clues.is_column_name(first)
    return is_unique and values in _PAIRS and first.casefold() not in map(str.casefold, values)


def _first_full_row(head: list[Record], usual_width: int) -> int:
    least = max(2, filled_width(head[-1].cells) - 1)
    for place, record in enumerate(head[:TITLE_ROWS]):
        # A lone column saved with its index has one name, after a blank.
        names_lone_column = usual_width == filled_width(record.cells) == 2
        if sum(map(bool, record.cells)) >= least or names_lone_column:
            return place
    return 0


def _named_row(rows: list[list[str]], usual_width: int, clues: HeaderClues) -> int | None:
    """The row with the most signs of a header. A case may show some too, as one with the label Y does."""

    def signs_of(row: list[str]) -> int:
        is_title = filled_width(row) <= 1 and usual_width != 1
        return 0 if is_title else clues.signs(row)

    signs = [signs_of(row) for row in rows[:TITLE_ROWS]]
    for place in sorted(range(len(signs)), key=lambda place: -signs[place]):
        if signs[place] >= SURE_HEADER and not is_case(rows[place], rows, clues):
            return place
    return None


def _refuse_doubtful_numbering(row: list[str], name: str, clues: HeaderClues) -> None:
    if any(is_number(cell) and clues.is_told(cell) for cell in row):
        raise InputError(
            f"The first line of {name} could be a header that numbers the columns, or a case. Write a header such as "
            "y_true,y_pred: in place of that line if it is a header, and above it if it is a case."
        )


def header_place(head: list[Record], name: str, clues: HeaderClues) -> int | None:
    """None where the first row is a case."""
    rows = [record.cells for record in head]
    usual_width = Counter(map(len, rows)).most_common(1)[0][0]
    named = _named_row(rows, usual_width, clues)
    if named is not None:
        return named
    if all(filled_width(row) == 1 for row in rows):
        return 0 if _lone_column_has_header([row[0] for row in rows], clues) else None
    place = _first_full_row(head, usual_width)
    if len(rows[place]) != usual_width or not all(is_case(row, rows, clues) for row in rows[: place + 1]):
        return place
    if is_numbering(rows[0]):
        if not any(is_fraction(cell) for row in rows for cell in row):
            _refuse_doubtful_numbering(rows[0], name, clues)
        return 0
    return None


def names_without_header(body: list[Record], clues: HeaderClues) -> list[str]:
    """A user may call the columns by their cells in the first row."""
    width = max(filled_width(record.cells) for record in body)
    if width == 1:
        return unique_names([""])
    first_cells = unique_names(body[0].cells[:width])
    return first_cells if any(map(clues.is_told, first_cells)) else numbered_names(width)


def _starts_with_row_names(header: list[str], body: list[Record]) -> bool:
    is_one_short = all(len(record.cells) == len(header) + 1 for record in body)
    return is_one_short and len({record.cells[0] for record in body}) == len(body)


def column_names(header: list[str], body: list[Record]) -> list[str]:
    names = header[: max(filled_width(header), 1)]
    widest = max((filled_width(record.cells) for record in body), default=0)
    if widest > len(header) and _starts_with_row_names(header, body):
        names = ["", *names]  # R writes no name above its row names.
    unnamed_at_end = min(widest, len(header)) - len(names)
    return unique_names(names + [""] * unnamed_at_end)
