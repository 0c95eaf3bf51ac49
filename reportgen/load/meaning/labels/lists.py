"""The labels in a cell that holds several."""

import ast
import re
from collections.abc import Collection, Sequence

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from reportgen.core.data.cases import Coded
from reportgen.core.data.tally import Codes
from reportgen.errors import InputError, quoted
from reportgen.load.cells import LIST_MARK
from reportgen.load.plan.marks import Mark, MarkCoding, are_marks
from reportgen.load.plan.read_plan import LabelRules
from reportgen.load.scan.indicators import UNKNOWN_MARK
from reportgen.load.texts import PRINTED_LIST

_ITEM = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^,\s][^,]*""")
_BARE_ITEMS = re.compile(r"(?:[\d\s,.]|[-+]1|True|False|nan)*")
_BLANK_CELL = [""]
_NONE_UNKNOWN: list[str] = []
"""Shared, since a list for each of a million cells keeps the garbage collector busy."""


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
        return text[1:].partition(UNKNOWN_MARK)[0].split(LIST_MARK)
    printed = PRINTED_LIST.fullmatch(text.strip())
    if printed:
        return _printed_items("".join(printed.groups("")), text)
    if separator:
        return text.split(separator)
    if text.strip().startswith("["):
        raise InputError(f"{quoted(text)} is not a whole list of labels. Is the file cut off?")
    return [text]


def _unknown_items(text: str) -> list[str]:
    unknown = text.partition(UNKNOWN_MARK)[2] if text.startswith(LIST_MARK) else ""
    return unknown.split(LIST_MARK) if unknown else _NONE_UNKNOWN


class ListColumn(Struct, frozen=True):
    texts: Coded
    lists: list[list[str]]
    """The items in each distinct text."""
    unknown: list[list[str]]
    """The labels of which each distinct text says that they are unknown."""

    @staticmethod
    def of(texts: Coded, separator: str | None) -> "ListColumn":
        return ListColumn(
            texts, [items(text, separator) for text in texts.values], list(map(_unknown_items, texts.values))
        )

    def distinct_items(self) -> set[str]:
        return set().union(*self.lists)

    def lengths(self) -> Codes:
        lengths: Codes = np.array(list(map(len, self.lists)))[self.texts.codes]
        return lengths

    def as_marked(self, labels: list[str], missing: Collection[str]) -> "ListColumn":
        """Cells such as [0, 1, 1], as the labels that they mark."""
        coding = MarkCoding.of((text for cell in self.lists for text in cell), missing)
        marks = {text: coding.mark(text) for text in self.distinct_items()}

        def marked(cell: list[str], wanted: Mark) -> list[str]:
            return [label for label, text in zip(labels, cell, strict=True) if marks[text] is wanted]

        return replace(
            self,
            lists=[cell if cell == _BLANK_CELL else marked(cell, Mark.PRESENT) for cell in self.lists],
            unknown=[[] if cell == _BLANK_CELL else marked(cell, Mark.UNKNOWN) for cell in self.lists],
        )


def labels_of_marks(columns: Sequence[ListColumn], rules: LabelRules) -> list[str]:
    """Where every cell is a list such as [0, 1, 1], the label of each position. Otherwise empty."""
    filled = [cell for column in columns for cell in column.lists if cell != _BLANK_CELL]
    size = len(filled[0]) if filled else 0
    if size < 2 or any(len(cell) != size for cell in filled) or not are_marks(set().union(*filled), rules.absent):
        return []
    labels = rules.declared or list(map(str, range(size)))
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
