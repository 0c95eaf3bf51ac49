"""The blocks of page one, and the Summary that holds them all, whether or not they fit."""

from typing import Literal

from msgspec import Struct

from reportgen.document.model.tables import Badge, Part, Table
from reportgen.document.model.text import EMPTY, Text


class Masthead(Part, frozen=True):
    eyebrow: Text
    title: Text
    purpose: Text
    source: Text
    logo: str | None
    """A data: URL."""
    logo_description: Text


class Link(Struct, frozen=True):
    anchor: str
    text: Text


class Statement(Struct, frozen=True):
    call: Text
    reason: Text


class ConclusionBox(Part, frozen=True, kw_only=True):
    tone: Literal["serious", "caution", "neutral", "good"]
    label: Text
    """The tone in a word, for print without colour."""
    call: Text
    reason: Text
    link: Link | None
    open_title: Text
    still_open: tuple[Text, ...]


class Recommendation(Part, frozen=True):
    heading: Text
    markdown: str
    stand_in: Text = EMPTY
    """Shown in its place where the page has no room for it."""


class Picture(Struct, frozen=True, kw_only=True):
    """So many marks, of which the last `crosses` are mistakes."""

    marks: int
    crosses: int
    heading: Text
    wrong: Text
    likely_range: Text
    right: Text
    counts: Text
    in_one_line: Text


class Pictures(Part, frozen=True):
    pictures: tuple[Picture, ...]


class WordedFinding(Struct, frozen=True):
    id: str
    severity: Badge
    headline: Text
    detail: Text
    section: str
    """Where the details are."""
    link: Link | None


class Findings(Part, frozen=True):
    findings: tuple[WordedFinding, ...]


class SignOff(Part, frozen=True):
    """The words under each of the lines to write on."""

    lines: tuple[Text, ...]


class Criterion(Struct, frozen=True, kw_only=True):
    """A gate, in words."""

    rule: Text
    is_met: bool
    is_close: bool
    measure: Text
    required: Text
    estimate: Text
    measured: Text
    """What was held to the bound: the estimate, or an end of its range."""
    likely_range: Text
    remarks: Text
    remedy: Text


class HeadlineFigure(Struct, frozen=True, kw_only=True):
    """`value` and `likely_range` are empty where they cannot be had, and `reason` then says why."""

    title: Text
    value: Text
    likely_range: Text
    reason: Text


class Summary(Struct, frozen=True, kw_only=True):
    masthead: Masthead
    conclusion: ConclusionBox
    recommendation: Recommendation | None
    setting: Text
    """What a reader must know to read the pictures."""
    ranking: Table | None = None
    """Of several models."""
    pictures: Pictures | None
    remarks: tuple[Text, ...]
    """What the pictures do not show, and the conclusion has not said."""
    criteria: tuple[Criterion, ...]
    named_figures: Table | None
    table: Table | None
    findings: tuple[WordedFinding, ...]
    lesser_findings: tuple[WordedFinding, ...]
    """These stand in their own sections."""
    figures: tuple[HeadlineFigure, ...]
    """For the author, in the terminal."""
    notes: tuple[Text, ...]
