"""Blocks that a reader works with on a screen. They repeat what a report prints or attaches, so paper omits them.

The script only picks among these strings and orders by these keys. It computes and words nothing.
"""

from typing import NamedTuple

from reportgen.document.model.tables import Part
from reportgen.document.model.text import Text


class Stop(NamedTuple):
    setting: str
    counts: tuple[str, ...]
    shares: tuple[float, ...]
    """How far each count fills its bar."""


class Slider(Part, frozen=True, kw_only=True):
    title: Text
    label: Text
    counted: tuple[Text, ...]
    """What each of a stop's counts is."""
    stops: tuple[Stop, ...]
    start: int
    note: Text


class SortableCell(NamedTuple):
    text: str
    key: float | None
    """None where there is no figure. Those come last in either order."""
    note: str = ""


class SortableRow(NamedTuple):
    names: tuple[str, ...]
    """The filter searches these."""
    figures: tuple[SortableCell, ...]


class WholeTable(Part, frozen=True, kw_only=True):
    title: Text
    filter_label: Text
    show_all: Text
    no_match: Text
    headings: tuple[Text, ...]
    rows: tuple[SortableRow, ...]
