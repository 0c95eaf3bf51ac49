"""Closing rows that only sum up those above: a row of totals, or figures under a blank row."""

from collections.abc import Collection

import pyarrow as pa

from reportgen.load.sources.delimited.records import Record
from reportgen.load.texts import SUMMARY_WORDS, TOTAL_WORDS, is_number

TAIL_BYTES = 65_536
TAIL_ROWS = 200
SUMMARY_ROWS = 11


def _filled_cells(line: bytes, separator: str) -> list[str]:
    cells = (cell.strip(' \t\r\n":').casefold() for cell in line.decode(errors="replace").split(separator))
    return [cell for cell in cells if cell]


def _rows_under_a_blank(rows: list[list[str]]) -> int:
    for count in range(1, min(len(rows), SUMMARY_ROWS + 1)):
        if not rows[-count - 1]:
            return count
    return 0


def _sums_up(row: list[str], captions: Collection[str]) -> bool:
    if not row or row[0] not in captions:
        return False
    return all(cell in TOTAL_WORDS or is_number(cell) for cell in row[1:])


def _values_above(offset: int, first_records: list[Record], last_rows: list[list[str]]) -> set[str]:
    values = {cell.casefold() for record in first_records if record.end <= offset for cell in record.cells}
    return values.union(*last_rows)


def totals_offset(file: pa.NativeFile, separator: str, first_records: list[Record]) -> int | None:
    """Where such rows start, if there are any."""
    tail_start = max(0, file.size() - TAIL_BYTES)
    tail = file.read_at(TAIL_BYTES, tail_start).rstrip(b' \t\r\n"' + separator.encode())
    lines = tail.splitlines(keepends=True)
    rows = [_filled_cells(line, separator) for line in lines[-TAIL_ROWS:]]
    for count, captions in ((_rows_under_a_blank(rows), SUMMARY_WORDS), (1, TOTAL_WORDS)):
        closing = rows[-count:]
        if not 0 < count < len(rows) or not all(_sums_up(row, captions) for row in closing):
            continue
        offset = tail_start + sum(map(len, lines[:-count]))
        # A caption that also stands among the data is a label.
        if _values_above(offset, first_records, rows[:-count]).isdisjoint(row[0] for row in closing):
            return offset
    return None
