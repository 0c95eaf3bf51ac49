"""The blocks of page one, and the Summary that holds them all, whether or not they fit."""

from msgspec import Struct

from reportgen.document.model.tables import Badge, Bar, Part, Tone
from reportgen.document.model.text import EMPTY, Text


class Masthead(Part, frozen=True):
    eyebrow: Text
    title: Text
    source: Text
    logo: str | None
    """A data: URL."""
    logo_description: Text


class VerdictBox(Part, frozen=True):
    is_met: bool
    call: Text
    reason: Text


class Recommendation(Part, frozen=True):
    heading: Text
    markdown: str
    stand_in: Text = EMPTY
    """Shown in its place where the page has no room for it."""


class ReleaseOutcome(Part, frozen=True):
    """Better or worse than the last release."""

    tone: Tone
    call: Text
    reason: Text
    trade: Text


class Tile(Struct, frozen=True, kw_only=True):
    question: Text
    answer: Text
    is_missing: bool = False
    is_long: bool = False
    under_answer: Text
    bar: Bar | None
    title: Text
    note: Text = EMPTY
    change: Badge | None = None


class Tiles(Part, frozen=True):
    tiles: tuple[Tile, ...]
    question_lines: int
    """The height that every question gets, so that the figures line up."""


class Link(Struct, frozen=True):
    anchor: str
    text: Text


class WordedFinding(Struct, frozen=True):
    id: str
    severity: Badge
    headline: Text
    detail: Text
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
    measure: Text
    required: Text
    measured: Text
    likely_range: Text
    remarks: Text
    remedy: Text


class HeadlineFigure(Struct, frozen=True, kw_only=True):
    """`value` and `likely_range` are empty where they cannot be had, and `reason` then says why."""

    question: Text
    title: Text
    value: Text
    likely_range: Text
    reason: Text
    change: Text


class Summary(Struct, frozen=True, kw_only=True):
    masthead: Masthead
    verdict: VerdictBox | None
    recommendation: Recommendation | None
    lead: Text
    outcome: ReleaseOutcome | None
    figures: tuple[HeadlineFigure, ...]
    findings: tuple[WordedFinding, ...]
    criteria: tuple[Criterion, ...]
    notes: tuple[Text, ...]
