"""How far a workbook's sheets reach. A sheet is loaded as one rectangle, so a far cell costs a full sheet."""

import io
import re
import zipfile
from bisect import bisect_right
from collections.abc import Iterable
from typing import IO, NamedTuple

from reportgen.errors import InputError
from reportgen.load import limits

SMALL_AREA = 1_000_000
WIDEST_GAP = 3
TALLEST_GAP = 100
"""Longer runs of empty columns and rows are cut to these. Messages give true row numbers down to the first such run."""

_COLUMN_OF_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})\d+"[^>/]*>')
_ROW_OF_FILLED_CELL = re.compile(rb' r="[A-Z]{1,3}(\d+)"[^>/]*>')
_ADDRESSED_TAG = re.compile(rb'(<(?:\w+:)?(?:c|row|mergeCell|dimension)\b[^>]*? (?:r|ref)=")([A-Z\d:]+)')
_ADDRESS_PART = re.compile(rb"([A-Z]+)|\d+")


def _column_number(letters: bytes) -> int:
    """A is 1 and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _column_letters(number: int) -> bytes:
    higher, last = divmod(number - 1, 26)
    return (_column_letters(higher) if higher > 0 else b"") + bytes([ord("A") + last])


class _Extent(NamedTuple):
    area: int
    filled_cells: int

    @property
    def is_sparse(self) -> bool:
        return self.area > max(SMALL_AREA, 4 * self.filled_cells)


def _extent(sheet_xml: IO[bytes]) -> _Extent:
    columns: set[bytes] = set()
    last_row = 0
    filled_cells = 0
    while block := sheet_xml.read(1 << 24):
        letters = _COLUMN_OF_FILLED_CELL.findall(block)
        if letters:
            columns.update(letters)
            filled_cells += len(letters)
            last_row = max(last_row, _last_filled_row(block))
    return _Extent(last_row * max(map(_column_number, columns), default=0), filled_cells)


def _last_filled_row(block: bytes) -> int:
    """Rows come in order, so the end of the block is nearly always enough."""
    return int((_ROW_OF_FILLED_CELL.findall(block[-4096:]) or _ROW_OF_FILLED_CELL.findall(block))[-1])


class _Axis:
    """Numbers the rows, or the columns, anew and in the same order, with no gap longer than `gap`."""

    def __init__(self, used: Iterable[int], gap: int) -> None:
        self._gap = gap
        self._old = sorted({0, *used})
        self._new = [0]
        for previous, number in zip(self._old, self._old[1:], strict=False):
            self._new.append(self._new[-1] + min(number - previous, gap + 1))

    def moved(self, number: int) -> int:
        place = bisect_right(self._old, number) - 1
        return self._new[place] + min(number - self._old[place], self._gap)


def _without_gaps(sheet_xml: bytes) -> bytes:
    columns = _Axis(map(_column_number, set(_COLUMN_OF_FILLED_CELL.findall(sheet_xml))), WIDEST_GAP)
    rows = _Axis(map(int, _ROW_OF_FILLED_CELL.findall(sheet_xml)), TALLEST_GAP)

    def moved(part: re.Match[bytes]) -> bytes:
        return _column_letters(columns.moved(_column_number(part[1]))) if part[1] else b"%d" % rows.moved(int(part[0]))

    return _ADDRESSED_TAG.sub(lambda tag: tag[1] + _ADDRESS_PART.sub(moved, tag[2]), sheet_xml)


def _sparse_sheets(archive: zipfile.ZipFile, name: str) -> list[str]:
    sparse = []
    for member in archive.namelist():
        if "worksheets/" not in member:
            continue
        with archive.open(member) as sheet_xml:
            extent = _extent(sheet_xml)
        if extent.area > limits.WORKBOOK_CELLS:
            raise InputError(
                f"{name} has a sheet that spans more than the limit of {limits.WORKBOOK_CELLS:,} cells. "
                "Is there a stray value far from the table?"
            )
        if extent.is_sparse:
            sparse.append(member)
    return sparse


def compact(content: bytes, name: str) -> bytes:
    """The workbook, with far cells moved close to the others. Refuses one that is past a limit."""
    most = limits.expanded_bytes(len(content))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > most:
            raise InputError(f"{name} unpacks to more than the limit of {most >> 20:,} MiB. Save the sheet as CSV.")
        sparse = _sparse_sheets(archive, name)
        if not sparse:
            return content
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as copy:
            for member in archive.namelist():
                data = archive.read(member)
                copy.writestr(member, _without_gaps(data) if member in sparse else data)
        return packed.getvalue()
