"""A Document is sections, and a section is blocks. A format that writes every Block can write any report."""

import datetime
from typing import Literal

from msgspec import Struct

from reportgen.charts.inputs import Mark
from reportgen.document.model.controls import Slider, WholeTable
from reportgen.document.model.matrices import Boxes, Grid
from reportgen.document.model.summary import ConclusionBox, Findings, Masthead, Pictures, Recommendation, SignOff
from reportgen.document.model.tables import Badge, Bar, Part, Table
from reportgen.document.model.text import EMPTY, Text


class Heading(Part, frozen=True):
    text: Text
    badge: Badge | None = None
    level: Literal[2, 3] = 3


class Paragraph(Part, frozen=True):
    text: Text
    style: Literal["", "note", "lead"] = ""


class Prose(Part, frozen=True):
    """The author's own words."""

    markdown: str


class Bullets(Part, frozen=True):
    entries: tuple[Text, ...]


class Definition(Struct, frozen=True):
    term: Text
    meaning: Text


class Glossary(Part, frozen=True):
    definitions: tuple[Definition, ...]


class LegendKey(Struct, frozen=True):
    mark: Mark
    name: Text


class Figure(Part, frozen=True):
    """The chart of this name. Its heading is its conclusion."""

    chart: str
    heading: Text
    description: Text
    caption: Text
    legend: tuple[LegendKey, ...] = ()
    width: Literal["half", "medium", "wide"] = "half"
    number: Text = EMPTY


class SideBySide(Part, frozen=True):
    figures: tuple[Figure, ...]
    anchor: str = ""


class Fraction(Part, frozen=True):
    numerator: Text
    denominator: Text
    numerator_count: Text
    denominator_count: Text


class KeyCell(Struct, frozen=True):
    """One of the four boxes of the matrix, and the part that it plays in a formula."""

    text: Text
    role: Literal["top", "used", ""]


class Workings(Struct, frozen=True, kw_only=True):
    value: Text
    likely_range: Text
    bar: Bar | None
    key: tuple[tuple[KeyCell, ...], ...]
    fraction: Fraction | None
    formula: Text
    """For a metric that is no fraction."""


class Card(Part, frozen=True, kw_only=True):
    """One metric, explained."""

    title: Text
    other_name: Text
    question: Text
    answer: Text
    advice: Text
    workings: Workings | None


class InputLine(Struct, frozen=True):
    text: Text
    checksum: str | None


class Provenance(Part, frozen=True):
    inputs: tuple[InputLine, ...]
    versions: Text


class KeptTogether(Part, frozen=True):
    """Blocks that no page break may part."""

    blocks: "tuple[Block, ...]"
    anchor: str = ""


class SmallPrint(Part, frozen=True):
    blocks: "tuple[Block, ...]"


TextBlock = Heading | Paragraph | Prose | Bullets | Glossary | Provenance
FigureBlock = Table | Boxes | Grid | Figure | SideBySide | Card
PageOneBlock = Masthead | ConclusionBox | Recommendation | Pictures | Findings | SignOff
Block = TextBlock | FigureBlock | PageOneBlock | KeptTogether | SmallPrint | Slider | WholeTable
TypeSize = Literal["large", "", "small"]


class Section(Struct, frozen=True):
    name: str
    title: Text
    blocks: tuple[Block, ...]
    size: TypeSize = ""
    shows_title: bool = True


class Document(Struct, frozen=True, kw_only=True):
    language: Text
    title: Text
    date: datetime.date
    contents_title: Text
    page_footer: Text
    """For each printed page."""
    footer: Text = EMPTY
    """The user's own, whole, for the end of a document without pages."""
    page_one: Section
    continued: Section | None
    """What page one has no room for."""
    sections: tuple[Section, ...]

    @property
    def every_section(self) -> tuple[Section, ...]:
        return tuple(filter(None, (self.page_one, self.continued, *self.sections)))
