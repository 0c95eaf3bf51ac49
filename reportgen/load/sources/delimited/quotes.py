"""Quote marks that are mere text. Most programs write tab-separated values without quoting any."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.errors import InputError, quoted
from reportgen.load import limits
from reportgen.load.sources.decoding import Utf8File, as_text, as_utf8, scratch_copy

BLOCK = 1 << 22
FEWEST_SWALLOWED_ROWS = 3
_OPEN_FIELD = r'(?:^|[\t\r\n]) *"(?:[^"\t\r\n]|"")*[\t\r\n]'
"""Starts with a quote, and meets a tab or a line end before it is closed."""
_FIELD_FROM_QUOTE = re.compile(r'(?<![^\t\r\n]) *"[^\t\r\n]*')
_QUOTED_FIELD = re.compile(r' *"(?:[^"]|"")*" *')


def _blocks_of_lines(file: pa.NativeFile) -> Iterator[str]:
    with as_text(file, "utf-8", newline="") as text:
        while block := text.read(BLOCK):
            yield block + text.readline(limits.LINE_LENGTH)


def _has_match(pattern: str, block: str) -> bool:
    """Arrow searches many times faster than `re`. Built from buffers, its array does not import pandas."""
    data = block.encode()
    offsets = np.array([0, len(data)], np.int64)
    array = pa.Array.from_buffers(pa.large_binary(), 1, [None, pa.py_buffer(offsets), pa.py_buffer(data)])
    return bool(pc.match_substring_regex(array, pattern)[0].as_py())


def _around_first_open_field(file: pa.NativeFile) -> tuple[str, str] | None:
    """The text before its quote, and after."""
    blocks = _blocks_of_lines(file)
    previous = ""
    for block in blocks:
        field = re.search(_OPEN_FIELD, block) if _has_match(_OPEN_FIELD, block) else None
        if field:
            quote = block.index('"', field.start())
            return previous + block[:quote], block[quote + 1 :] + next(blocks, "")
        previous = block
    return None


def _filled_lines(text: str) -> list[str]:
    return [line for line in re.split(r"[\r\n]+", text) if line.strip(" ")]


def _is_stray(before: str, after: str) -> bool:
    """Real quotes hide a tab or a line break, so the lines that open and close them cannot both be whole rows."""
    *above, start = _filled_lines(before[-BLOCK:] + '"')
    end, *below = _filled_lines("x" + after)
    neighbours = above[-1:]
    if '"' not in end.replace('""', ""):
        neighbours += [line for line in below if '"' in line][:1] or below[:1]
    tabs = start.count("\t") + end.count("\t")
    return bool(neighbours) and all(line.count("\t") == tabs for line in neighbours)


def _quoted(field: re.Match[str]) -> str:
    return field[0] if _QUOTED_FIELD.fullmatch(field[0]) else '"' + field[0].replace('"', '""') + '"'


def with_stray_quotes_quoted(text: Utf8File, name: str, stack: ExitStack) -> Utf8File:
    """A tab-separated file in which no quote swallows the rows after it. Lines keep their numbers."""
    surroundings = _around_first_open_field(text.file) if text.quotes else None
    if surroundings is None or not _is_stray(*surroundings):
        return text
    blocks = (_FIELD_FROM_QUOTE.sub(_quoted, block).encode() for block in _blocks_of_lines(text.file))
    return as_utf8(scratch_copy(blocks, stack), name, "utf-8", stack)


def _line_left_open(separator: str) -> str:
    """The pattern of whole fields, and then one whose quote is not closed on its line."""
    mark = re.escape(separator)
    inside = r'(?:[^"\r\n]|"")*'
    field = rf'(?:"{inside}"(?:[^"{mark}\r\n][^{mark}\r\n]*)?|[^"{mark}\r\n][^{mark}\r\n]*)?'
    return rf'(?m)^(?:{field}{mark})*"{inside}\r?$'


def _swallows_rows(block: str, start: int, separator: str) -> bool:
    """Lines of real text seldom each hold as many separators as a row does."""
    above = _filled_lines(block[:start])[-1:]
    opening, *below = _filled_lines(block[start:])
    swallowed = list(takewhile(lambda line: '"' not in line, below))
    widths = {line.count(separator) for line in (*above, opening, *swallowed)}
    return len(swallowed) >= FEWEST_SWALLOWED_ROWS and len(widths) == 1 and widths != {0}


def refuse_stray_quote(text: Utf8File, name: str, separator: str, rows_read: int) -> None:
    """Other separators come with quoting, so the file is damaged. Only one with more lines than rows is searched."""
    if separator == "\t" or not text.quotes or text.line_ends - rows_read <= FEWEST_SWALLOWED_ROWS:
        return
    pattern = _line_left_open(separator)
    for block in _blocks_of_lines(text.file):
        line = re.search(pattern, block) if _has_match(pattern, block) else None
        if line and _swallows_rows(block, line.start(), separator):
            raise InputError(
                f"In {name}, the line {quoted(line[0].strip())} opens a quote that swallows the rows after it. "
                "Save the file with a CSV writer, which doubles the quote marks inside a value."
            )
        if line:
            return
