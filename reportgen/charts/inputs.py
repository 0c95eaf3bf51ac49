"""All that each kind of chart is drawn from. This file needs no matplotlib, so another process can do the drawing."""

from typing import Literal, NamedTuple

from msgspec import Struct

Mark = Literal["line1", "line2", "line3", "line4", "model", "old", "guess", "threshold", "dot", "ring", "cross", "fill"]
"""What a legend can explain. marks.py draws each, and report.css has its likeness."""
SERIES: tuple[Mark, ...] = ("line1", "line2", "line3", "line4")


class Ranged(NamedTuple):
    """A figure and its likely range. What is None is not drawn."""

    value: float | None
    low: float | None
    high: float | None


class Skill(Struct, frozen=True):
    names: list[str]
    figures: list[Ranged]
    no_skill: list[float | None]
    x_name: str


class Changes(Struct, frozen=True):
    """In points."""

    names: list[str]
    figures: list[Ranged]
    are_clear: list[bool]
    x_name: str


class Square(NamedTuple):
    text: str
    is_right: bool
    shade: int
    """From 0, for an empty square, to 3."""


class Matrix(Struct, frozen=True):
    truths: list[str]
    answers: list[str]
    squares: list[list[Square]]
    x_name: str
    y_name: str


class Overview(Struct, frozen=True):
    """A confusion matrix in which neighbouring classes may share a square."""

    shares: list[list[float]]
    classes: int
    x_name: str
    y_name: str


class ClassSpread(Struct, frozen=True):
    recalls: list[float]
    is_beside_overview: bool
    x_name: str
    y_name: str


class TrendPanel(Struct, frozen=True):
    name: str
    figures: list[Ranged]
    is_percentage: bool


class Trend(Struct, frozen=True):
    panels: list[TrendPanel]
    x_name: str
    missed_gates: list[bool]


class PeriodPanel(Struct, frozen=True):
    name: str
    figures: list[Ranged]
    is_percentage: bool
    are_final: list[bool]


class OverTime(Struct, frozen=True):
    """Periods lie at `places`, in units of the shortest step between two."""

    places: list[float]
    keys: list[str]
    volume_name: str
    volumes: list[int]
    panels: list[PeriodPanel]


class Line(Struct, frozen=True):
    across: list[float]
    up: list[float]
    working_point: tuple[float | None, float | None] | None
    """Where the model's own answers lie."""
    base_rate: float


class Curves(Struct, frozen=True):
    lines: list[Line]
    is_of_precision: bool
    """Precision moves in steps, and guessing keeps it at the base rate. Elsewhere, guessing is the diagonal."""
    is_one_question: bool
    """Its one line needs no legend, so it can have the accent colour."""
    x_name: str
    y_name: str
    old: Line | None = None
    window: float = 1.0
    """The side of the square that is shown, from the corner of a perfect model."""
    points: list[tuple[float, float, str]] = []
    """Several models' answers, each with its number."""


class Distribution(Struct, frozen=True):
    edges: list[float]
    positives: list[float]
    negatives: list[float]
    threshold: float | None
    x_name: str
    y_name: str


class TradeOff(Struct, frozen=True):
    thresholds: list[float]
    series: list[list[float]]
    threshold: float | None
    x_name: str


class Reliability(Struct, frozen=True):
    stated: list[float]
    happened: list[Ranged]
    counts: list[str]
    x_name: str
    y_name: str


class Automation(Struct, frozen=True):
    shares_handled: list[float]
    shares_wrong: list[float]
    cuts: list[tuple[float, float, str]]
    """Each with its two shares and its confidence."""
    x_name: str
    y_name: str


OfLabels = Skill | Changes | Matrix | Overview | ClassSpread | Trend | OverTime
OfScores = Curves | Distribution | TradeOff | Reliability | Automation
BareChart = OfLabels | OfScores


class Titled(Struct, frozen=True):
    """A chart that stands alone, with what the page would set around it."""

    chart: BareChart
    title: str
    legend: list[tuple[Mark, str]]


Chart = BareChart | Titled
