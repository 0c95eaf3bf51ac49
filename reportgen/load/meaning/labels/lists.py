"""The labels in a cell that holds several."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from reportgen.core.data.cases import Coded
from reportgen.core.data.tally import Codes
from reportgen.errors import InputError, quoted
from reportgen.load.cells import LIST_MARK
from reportgen.load.texts import PRINTED_LIST, are_yes_or_no, clean, yes_or_no

_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^,\s][^,]*""")
_BARE_ITEMS = re.compile(r"(?:[\d\s,.]|True|False)*")
_BLANK_CELL = [""]


def _unquoted(item: str) -> str:
    if item[0] not in "'\"":
        return item
    if "\\" not in item and len(item) > 1 and item[-1] == item[0]:
        return item[1:-1]
    # JSON writes some characters as two escapes, which Python reads as two halves.
    return str(ast.literal_eval(item.replace("\\/", "/"))).encode("utf-16", "surrogatepass").decode("utf-16")


def _printed_items(inside: str, text: str) -> list[str]:
    inside = re.sub(r"np\.\w+\(('[^']*'|[\d.]+)\)", r"\1", inside)
    if _BARE_ITEMS.fullmatch(inside):
        return [item.removesuffix(".") for item in inside.replace(",", " ").split()]
    try:
        return [_unquoted(item) for item in _ITEM.findall(inside)]
    except (SyntaxError, ValueError):
        raise InputError(f"{quoted(text)} is not a list of labels: a quote is left open.") from None


def items(text: str, separator: str | None) -> list[str]:
    """The labels in a cell: a real list, a list as JSON, Python or numpy print it, or labels with a separator."""
    if text.startswith(LIST_MARK):
        return text[1:].split(LIST_MARK)
    printed = PRINTED_LIST.fullmatch(text.strip())
    if printed:
        return _printed_items("".join(printed.groups("")), text)
    if separator:
        return text.split(separator)
    if text.strip().startswith("["):
        raise InputError(f"{quoted(text)} is not a whole list of labels. Is the file cut off?")
    return [text]


@dataclass(frozen=True)
class ListColumn:
    texts: Coded
    lists: list[list[str]]
    """The items in each distinct text."""

    @staticmethod
    def of(texts: Coded, separator: str | None) -> "ListColumn":
        return ListColumn(texts, [items(text, separator) for text in texts.values])

    def distinct_items(self) -> set[str]:
        return set().union(*self.lists)

    def lengths(self) -> Codes:
        lengths: Codes = np.array(list(map(len, self.lists)))[self.texts.codes]
        return lengths

    def as_marked(self, labels: list[str]) -> "ListColumn":
        """Cells such as [0, 1, 1], as the labels that they mark."""

        def marked(marks: list[str]) -> list[str]:
            return list(compress(labels, (yes_or_no(clean(mark)) for mark in marks)))

        return replace(self, lists=[marks if marks == _BLANK_CELL else marked(marks) for marks in self.lists])


def _are_marks(cell: list[str], size: int) -> bool:
    return len(cell) == size and are_yes_or_no(map(clean, cell))


def labels_of_marks(columns: Sequence[ListColumn], declared: list[str]) -> list[str]:
    """Where every cell is a list such as [0, 1, 1], the label of each position. Otherwise empty."""
    filled = [cell for column in columns for cell in column.lists if cell != _BLANK_CELL]
    size = len(filled[0]) if filled else 0
    if size < 2 or not all(_are_marks(cell, size) for cell in filled):
        return []
    labels = declared or list(map(str, range(size)))
    if len(labels) != size:
        raise InputError(f"The cells hold {size} indicators each, and --classes lists {len(labels)}.")
    return labels


def refuse_sequences(truth: ListColumn, prediction: ListColumn) -> None:
    """Taken as sets, one tag for each token would be judged without regard to its place."""
    with_repeats = sum(len(set(cell)) < len(cell) for cell in truth.lists)
    if 4 * with_repeats > len(truth.lists) and np.array_equal(truth.lengths(), prediction.lengths()):
        raise InputError(
            "The cells look like sequences, with one tag for each token, and not like sets of labels. "
            "Give each token its own row, and name the tag for nothing with --background."
        )
