"""Delimited text as records that know their line and offset. Slower than Arrow, but it takes rows of any width."""

import importlib.util
from collections.abc import Iterator
from types import ModuleType
from typing import NamedTuple

import pyarrow as pa

from reportgen.errors import InputError
from reportgen.load import limits
from reportgen.load.sources.decoding import as_text

_END = "\x03"
"""Fed to the parser after the last line. An open quote swallows it."""


def _parser_for_long_fields() -> ModuleType:
    """The limit on a field belongs to csv's parser module. A second instance leaves the calling program's as it is."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    parser = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(limits.LINE_LENGTH)
    return parser


_PARSER = _parser_for_long_fields()


class Record(NamedTuple):
    line: int
    end: int
    """The offset of the byte after it."""
    cells: list[str]


def filled_width(cells: list[str]) -> int:
    """The number of fields, less empty ones at the end."""
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return width


def read_lines(file: pa.NativeFile, name: str) -> Iterator[str]:
    with as_text(file, "utf-8", newline="") as text:
        number = 0
        while line := text.readline(limits.LINE_LENGTH + 1):
            number += 1
            if len(line) > limits.LINE_LENGTH:
                raise InputError(
                    f"{name}, line {number:,} is longer than the limit of {limits.LINE_LENGTH:,} characters. "
                    "Is it a table at all? If it is JSON, set --format."
                )
            yield line


class _CountedLines:
    """A file's lines, and the offset of the byte after the last one handed out."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self.offset = 0

    def __iter__(self) -> Iterator[str]:
        for line in self._lines:
            is_first = self.offset == 0
            self.offset += len(line.encode())
            yield line.removeprefix("\ufeff") if is_first else line
        yield _END


def _open_quote(name: str, line: int) -> InputError:
    return InputError(
        f"{name}, line {line:,} has a quote that is never closed. "
        "If the file is still being written, try again when it is complete."
    )


def read_records(file: pa.NativeFile, name: str, separator: str) -> Iterator[Record]:
    """Every record but empty lines."""
    lines = _CountedLines(read_lines(file, name))
    reader = _PARSER.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [_END]:
                return
            if cells and cells[-1].endswith(_END):
                raise _open_quote(name, line)
            if cells:
                yield Record(line, lines.offset, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except _PARSER.Error:
        raise _open_quote(name, line) from None
