"""Tables and their typed cells."""

from typing import Literal

from msgspec import Struct

from reportgen.document.model.text import EMPTY, Text

Tone = Literal["better", "worse", "mixed", "unclear", "serious", "caution", "note"]
ColumnKind = Literal["words", "long_words", "number", "plot", "wide_plot"]
TableStyle = Literal[
    "", "gates", "summary", "rows", "classes", "slices", "examples", "ranking", "gaps", "abreast", "periods"
]


class Part(Struct, frozen=True):
    """Any block, row or cell."""

    @property
    def kind(self) -> str:
        """For a layout template, which cannot ask for a type."""
        return type(self).__name__


class Badge(Part, frozen=True):
    tone: Tone
    text: Text


class Words(Part, frozen=True):
    text: Text
    note: Text = EMPTY
    badges: tuple[Badge, ...] = ()


class RowName(Words, frozen=True):
    """The cell that says what its row is about."""


class Number(Part, frozen=True):
    text: Text
    note: Text = EMPTY


class Explanation(Part, frozen=True):
    question: Text
    answer: Text


class Band(Struct, frozen=True):
    start: float
    length: float


class Bar(Part, frozen=True):
    """A figure as a dot, and its likely range as a band. Positions run from 0 to 1 along the bar."""

    dot: float
    band: Band | None
    no_skill: float | None
    is_off_scale: bool


class Plot(Part, frozen=True):
    bar: Bar | None


class Fill(Part, frozen=True):
    """A bar filled to `share`. Where it `is_of_mistakes`, the rest of it stands for the right answers."""

    share: float
    is_of_mistakes: bool = False


class Thumbnail(Part, frozen=True):
    url: str
    """A data: URL."""
    description: Text


Cell = Words | Number | Explanation | Plot | Fill | Thumbnail


class Column(Struct, frozen=True):
    heading: Text
    kind: ColumnKind = "words"
    scale: Text = EMPTY
    """How to read a column of plots that has no heading."""


class Row(Part, frozen=True):
    cells: tuple[Cell, ...]


class GroupHeading(Part, frozen=True):
    """Stands across the table, above the rows that belong to it."""

    text: Text
    note: Text


class Table(Part, frozen=True):
    caption: Text
    columns: tuple[Column, ...]
    rows: tuple[Row | GroupHeading, ...]
    style: TableStyle = ""
    note: Text = EMPTY
    number: Text = EMPTY
