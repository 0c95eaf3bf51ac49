"""A sheet of an xlsx workbook, written out as CSV so that one reader finds every table's header."""

import csv
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import pyarrow as pa
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from reportgen.errors import InputError, did_you_mean, listed, quoted
from reportgen.load import limits
from reportgen.load.notes import NO_NOTES, Notes, note
from reportgen.load.sources.decoding import as_utf8, scratch_copy
from reportgen.load.sources.delimited.table import open_delimited
from reportgen.load.sources.options import SURE_HEADER, TITLE_ROWS, HeaderClues, OpenOptions
from reportgen.load.sources.source import Source
from reportgen.load.sources.workbook.extent import compact


def _has_header(rows: list[list[Any]], clues: HeaderClues) -> bool:
    return any(clues.signs([str(cell).strip() for cell in row]) >= SURE_HEADER for row in rows)


def _only_table(book: CalamineWorkbook, name: str, clues: HeaderClues) -> str:
    """A hidden sheet is read only when it is asked for."""
    hidden = [sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible]
    tops = {
        sheet: book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(nrows=TITLE_ROWS)
        for sheet in book.sheet_names
        if sheet not in hidden
    }
    filled = [sheet for sheet, rows in tops.items() if rows]
    candidates = [sheet for sheet in filled if _has_header(tops[sheet], clues)] or filled
    if hidden and not any(len(tops[sheet]) > 1 for sheet in candidates):
        raise InputError(f"{name} shows no table, and hides {listed(hidden)}. Choose a sheet with --sheet.")
    if not candidates:
        raise InputError(f"{name} is empty.")
    if len(candidates) > 1:
        raise InputError(f"{name} has several sheets: {listed(candidates)}. Choose one with --sheet.")
    return candidates[0]


def _chosen_sheet(book: CalamineWorkbook, name: str, options: OpenOptions) -> str:
    sheets = book.sheet_names
    if options.sheet is None:
        return sheets[0] if len(sheets) == 1 else _only_table(book, name, options.clues)
    if options.sheet not in sheets:
        hint = did_you_mean(options.sheet, sheets)
        raise InputError(f"{name} has no sheet {quoted(options.sheet)}.{hint} It has {listed(sheets)}.")
    return options.sheet


def _unmerged(sheet: CalamineSheet) -> list[list[Any]]:
    """A cell merged down a column holds for each of its rows. One merged across is a title."""
    rows: list[list[Any]] = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for (first_row, first_column), (last_row, last_column) in sheet.merged_cell_ranges or []:
        start = first_row - top
        column = first_column - left
        if first_column == last_column and 0 <= start < len(rows) and 0 <= column < len(rows[0]):
            for row in rows[start + 1 : last_row - top + 1]:
                row[column] = rows[start][column]
    return rows


def _read_sheet(file: pa.NativeFile, name: str, options: OpenOptions) -> tuple[list[list[Any]], Notes]:
    try:
        content = compact(file.read_at(file.size(), 0), name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet = _chosen_sheet(book, name, options)
        rows = _unmerged(book.get_sheet_by_name(sheet, load_merged_cells=True))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        raise InputError(f"{name} cannot be read as an xlsx workbook: {error}.") from None
    return rows, note("sheet", sheet=sheet) if len(book.sheet_names) > 1 else NO_NOTES


def _is_exact_whole_number(cell: Any) -> bool:
    return isinstance(cell, float) and cell.is_integer() and abs(cell) < limits.EXACT_FLOAT


def _with_whole_numbers(row: list[Any]) -> list[Any]:
    return [int(cell) if _is_exact_whole_number(cell) else cell for cell in row]


def _as_csv(rows: list[list[Any]]) -> Iterator[bytes]:
    for start in range(0, len(rows), 1000):
        text = io.StringIO()
        csv.writer(text).writerows(map(_with_whole_numbers, rows[start : start + 1000]))
        yield text.getvalue().encode()


def open_sheet(file: pa.NativeFile, name: str, options: OpenOptions, stack: ExitStack) -> Source:
    rows, notes = _read_sheet(file, name, options)
    text = as_utf8(scratch_copy(_as_csv(rows), stack), name, "utf-8", stack)
    table = open_delimited(text, name, replace(options, separator=","), stack)
    return replace(table, notes=notes + table.notes)
