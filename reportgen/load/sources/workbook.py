"""A sheet of an xlsx workbook, written out as CSV so that one reader finds every table's header."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from reportgen.errors import InputError, did_you_mean, listed, quoted
from reportgen.load import limits
from reportgen.load.sources.delimited import TITLE_ROWS, header_signs


def _refuse_if_huge(content: bytes, name: str) -> None:
    """A sheet is held as one rectangle, so a stray cell far away costs as much as a full sheet."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > (most := limits.expanded_bytes(len(content))):
            raise InputError(f"{name} unpacks to more than the limit of {most >> 20:,} MiB. Save the sheet as CSV.")
        for member in (member for member in archive.namelist() if "worksheets/" in member):
            columns, rows = set(), 0
            with archive.open(member) as sheet:
                while block := sheet.read(1 << 24):
                    columns.update(re.findall(rb' r="([A-Z]{1,3})\d+"[^>/]*>', block))
                    rows = max([rows, *map(int, re.findall(rb'<row r="(\d+)"[^>]*[^/]?><c [^>/]*>', block)[-1:])])
            widths = (sum((letter - 64) * 26**place for place, letter in enumerate(column[::-1])) for column in columns)
            if rows * max(widths, default=0) > limits.WORKBOOK_CELLS:
                raise InputError(
                    f"{name} has a sheet that spans more than the limit of {limits.WORKBOOK_CELLS:,} cells. "
                    "Is there a stray value far from the table?"
                )


def _only_table(book: CalamineWorkbook, name: str, named: Collection[str]) -> str:
    tops = {
        sheet: book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(nrows=TITLE_ROWS)
        for sheet in book.sheet_names
    }
    filled = [sheet for sheet, rows in tops.items() if rows]
    likely = [
        sheet for sheet in filled if any(header_signs([str(c).strip() for c in row], named) >= 2 for row in tops[sheet])
    ]
    if not filled:
        raise InputError(f"{name} is empty.")
    if len(likely or filled) > 1:
        raise InputError(f"{name} has several sheets: {listed(likely or filled)}. Choose one with --sheet.")
    return (likely or filled)[0]


def _unmerged(sheet: CalamineSheet) -> list[list[Any]]:
    """A cell merged down a column holds for each of its rows. One merged across is a title."""
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in sheet.merged_cell_ranges or []:
        if column == last_column and 0 <= first - top < len(rows) and 0 <= column - left < len(rows[0]):
            for row in rows[first - top + 1 : last - top + 1]:
                row[column - left] = rows[first - top][column - left]
    return rows


def read_sheet(
    file: pa.NativeFile, name: str, sheet: str | None, named: Collection[str]
) -> tuple[str | None, list[list[Any]]]:
    """The sheet's name where there were several, and its rows."""
    try:
        content = file.read_at(file.size(), 0)
        _refuse_if_huge(content, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = book.sheet_names
        if sheet is not None and sheet not in sheets:
            raise InputError(
                f"{name} has no sheet {quoted(sheet)}.{did_you_mean(sheet, sheets)} It has {listed(sheets)}."
            )
        sheet = sheet or (sheets[0] if len(sheets) == 1 else _only_table(book, name, named))
        rows = _unmerged(book.get_sheet_by_name(sheet, load_merged_cells=True))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        raise InputError(f"{name} cannot be read as an xlsx workbook: {error}.") from None
    return (sheet if len(sheets) > 1 else None), rows


def as_csv(rows: list[list[Any]]) -> Iterator[bytes]:
    for start in range(0, len(rows), 1000):
        text = io.StringIO()
        csv.writer(text).writerows(
            [int(c) if isinstance(c, float) and c.is_integer() else c for c in row]
            for row in rows[start : start + 1000]
        )
        yield text.getvalue().encode()
