"""The two shapes of a confusion matrix."""

from typing import Literal

from msgspec import Struct

from reportgen.document.model.tables import Part
from reportgen.document.model.text import EMPTY, Text

Density = Literal["roomy", "medium", "dense"]


class Box(Struct, frozen=True):
    is_right: bool
    count: Text
    meaning: Text
    term: Text


class BoxRow(Struct, frozen=True):
    heading: Text
    boxes: tuple[Box, ...]


class Boxes(Part, frozen=True):
    """The outcomes of a yes-or-no question."""

    caption: Text
    corner: Text
    headings: tuple[Text, ...]
    rows: tuple[BoxRow, ...]
    number: Text = EMPTY


class Square(Struct, frozen=True):
    is_right: bool
    count: Text
    share: Text
    shade: int
    """From 0, for an empty square, to 3."""


class GridRow(Struct, frozen=True):
    heading: Text
    squares: tuple[Square, ...]
    totals: tuple[Text, ...]


class Grid(Part, frozen=True):
    """Every true class against every answer."""

    caption: Text
    corner: Text
    headings: tuple[Text, ...]
    rows: tuple[GridRow, ...]
    density: Density
    number: Text = EMPTY
