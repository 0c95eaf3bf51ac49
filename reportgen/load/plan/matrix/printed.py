"""Matrices that a program printed, as numpy, PyTorch and Weka do."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from reportgen.errors import InputError
from reportgen.load.plan.matrix.axes import Grid
from reportgen.load.sources.source import Source

WEKA_MARK = "<-- classified as"
MOST_LINES = 200_000
_WEKA_ROW = re.compile(r"([\d.\s]+)\|\s*[a-z]+ = (.+)")
_ARRAY_START = re.compile(r"(?:[^\[\]]*[:=]\s*)?(?:[\w.]+\()?\[\s*(?:\[|$)")
_ARRAY = re.compile(r"\[((?:[\s,]*\[[-+\d\s.,e]*\])+)[\s,.]*\]")


def _lines(source: Source) -> Iterator[str]:
    """The text as it was before it was taken for a table."""
    separator = getattr(source, "separator", " ")
    return (separator.join(row).strip() for row in islice(filter(any, source.grid()), MOST_LINES))


def _weka(lines: Iterable[str]) -> Grid:
    """The last matrix: Weka prints that of the training data before that of the test."""
    rows: Grid = []
    for line in lines:
        if WEKA_MARK in line:
            rows = []
        elif row := _WEKA_ROW.fullmatch(line):
            rows.append([row[2], *row[1].split()])
    return [["actual", *(row[0] for row in rows)], *rows]


def _array(source: Source) -> Grid | None:
    text = "\n".join(_lines(source))
    if re.search(r"\d,? +\.\.\.,? +\d", text):
        raise InputError(f"{source.name} is an array printed with '...' for most of it. Save it with numpy.savetxt.")
    arrays = _ARRAY.findall(text)
    if len(arrays) != 1:
        return None
    rows = [row.replace(",", " ").split() for row in re.findall(r"\[(.*?)\]", arrays[0], re.DOTALL)]
    return [[str(place) for place in range(len(rows[0]))], *rows]


def _mentions_weka(source: Source) -> bool:
    cells = (cell for name, column in source.sample.items() for cell in (name, *column))
    return len(source.sample) <= 3 and any(WEKA_MARK in cell for cell in cells)


def printed_grid(source: Source) -> Grid | None:
    """The matrix as a header and rows, or None if the source is no such print."""
    top = list(islice(_lines(source), 3))
    if any(WEKA_MARK in line for line in top) or _mentions_weka(source):
        return _weka(_lines(source))
    # Cases whose cells are lists of lists start an array on every line.
    starts = [line for line in top if _ARRAY_START.match(line)]
    return _array(source) if len(starts) == 1 else None
