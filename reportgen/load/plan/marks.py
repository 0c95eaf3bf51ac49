"""How a table of indicators writes that a label is present, absent or unknown."""

from collections import Counter
from collections.abc import Collection, Iterable
from enum import IntEnum

from msgspec import Struct

from reportgen.errors import InputError
from reportgen.load.texts import clean, is_missing, yes_or_no

MINUS_ONE = "-1"


class Mark(IntEnum):
    ABSENT = 0
    PRESENT = 1
    UNKNOWN = 2
    OTHER = 3


def _side(label: str) -> int | None:
    return yes_or_no(label.removeprefix("+"))


def are_marks(texts: Iterable[str], missing: Collection[str]) -> bool:
    """`missing` holds the labels that the user says mean no value."""
    labels = map(clean, set(texts))
    return all(
        _side(label) is not None or label == MINUS_ONE or label in missing or is_missing(label) for label in labels
    )


class MarkCoding(Struct, frozen=True):
    """A table writes an absent label in one way: as 0, or else as -1, or else as a blank. Any other way is unknown."""

    missing: Collection[str]
    writes_zeros: bool
    writes_minus_ones: bool

    @staticmethod
    def of(texts: Iterable[str], missing: Collection[str]) -> "MarkCoding":
        uses: Counter[str] = Counter()
        for text, count in Counter(texts).items():
            uses[clean(text)] += 0 if clean(text) in missing else count
        zeros = sum(count for label, count in uses.items() if _side(label) == 0)
        ones = sum(count for label, count in uses.items() if _side(label) == 1)
        if 0 < zeros < uses[MINUS_ONE] > ones:
            raise InputError(
                "The labels are marked 1, 0 and -1, and most are -1. If -1 means unknown, add --missing=-1; "
                "if it means absent and 0 means unknown, add --missing 0."
            )
        return MarkCoding(missing, writes_zeros=zeros > 0, writes_minus_ones=uses[MINUS_ONE] > 0)

    def mark(self, text: str) -> Mark:
        label = clean(text)
        if label and label in self.missing:
            return Mark.UNKNOWN
        if is_missing(label):
            return Mark.UNKNOWN if self.writes_zeros or self.writes_minus_ones else Mark.ABSENT
        if label == MINUS_ONE:
            return Mark.ABSENT if self.writes_minus_ones and not self.writes_zeros else Mark.UNKNOWN
        side = _side(label)
        return Mark.OTHER if side is None else Mark(side)
