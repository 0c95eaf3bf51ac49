"""Which of the first records is the header, and the names that it gives the columns."""

from collections import Counter

from reportgen.load.sources.delimited.records import Record, filled_width
from reportgen.load.sources.options import SURE_HEADER, TITLE_ROWS, HeaderClues
from reportgen.load.sources.source import unique_names
from reportgen.load.texts import are_numbers_or_missing, is_number


def _lone_column_has_header(cells: list[str], shows_signs: bool, clues: HeaderClues) -> bool:
    first, *rest = cells
    if shows_signs and not any(map(clues.is_column_name, rest)):
        return True
    if not rest:
        return False
    if first == "0":  # What pandas calls an unnamed column.
        return not any(map(is_number, rest))
    return are_numbers_or_missing(rest) and not are_numbers_or_missing([first])


def _first_full_row(head: list[Record], usual_width: int) -> int:
    least = max(2, filled_width(head[-1].cells) - 1)
    for place, record in enumerate(head[:TITLE_ROWS]):
        # A lone column saved with its index has one name, after a blank.
        names_lone_column = usual_width == filled_width(record.cells) == 2
        if sum(map(bool, record.cells)) >= least or names_lone_column:
            return place
    return 0


def header_place(head: list[Record], clues: HeaderClues) -> int | None:
    """None for a bare list of labels."""
    usual_width = Counter(len(record.cells) for record in head).most_common(1)[0][0]

    def signs_of(record: Record) -> int:
        is_title = filled_width(record.cells) <= 1 and usual_width != 1
        return 0 if is_title else clues.signs(record.cells)

    signs = [signs_of(record) for record in head[:TITLE_ROWS]]
    if max(signs) >= SURE_HEADER:
        return signs.index(max(signs))
    if any(filled_width(record.cells) != 1 for record in head):
        return _first_full_row(head, usual_width)
    column = [record.cells[0] for record in head]
    return 0 if _lone_column_has_header(column, signs[0] > 0, clues) else None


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
