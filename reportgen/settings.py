"""Every setting, declared once. Each is a flag, a TOML key and a Python keyword."""

import datetime
import enum
import typing
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

import msgspec
import msgspec.inspect
from msgspec import Meta, Struct


class Help(Struct, frozen=True):
    metavar: str
    description: str


class Trait(enum.Enum):
    """What a setting's type does not say about it."""

    PATH = "is relative to the settings file that holds it"
    COMMAS = "is a list that one flag gives whole, with commas"
    NO_FLAG = "is set by position, in TOML or in Python"
    RENDERING = "also applies when a stored result is rendered again"
    VALUES = "names a column, or in Python holds its values"


PATH, COMMAS, NO_FLAG, RENDERING, VALUES = Trait

Share = Annotated[float, Meta(gt=0, le=1)]
Cost = Annotated[float, Meta(ge=0, le=1e15)]
Colour = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z")]
Section = Literal["matrix", "metrics", "classes", "scores", "comparison", "periods", "weaknesses", "about", "appendix"]
Combining = Literal["max", "mean", "vote"]
PeriodLength = Literal["day", "week", "month", "quarter"]
Audience = Literal["plain", "expert"]
FileFormat = Literal["csv", "jsonl", "json", "parquet", "xlsx", "npy", "npz", "conll"]
Names = str | dict[str, str] | list[str]
USUAL_EXAMPLES = 10
NONE = "none"
"""As a column's name, this says that there is no such column and that none is to be inferred."""


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    input: Annotated[str | None, PATH, NO_FLAG, Help("FILE", "the predictions; - is standard input")] = None
    inputs: Annotated[
        tuple[str, ...], PATH, NO_FLAG, Help("FILE", "the predictions of several models, to compare")
    ] = ()
    output: Annotated[
        tuple[str, ...], PATH, RENDERING, Help("PATH", "a file to write: .pdf, .html, .docx, .json or .md")
    ] = ()

    truth: Annotated[str | None, Help("COL", "the column of true labels")] = None
    prediction: Annotated[tuple[str, ...], Help("COL", "a model's column of predicted labels, or none")] = ()
    score: Annotated[tuple[str, ...], Help("COL", "a score column, a pattern such as 'prob_*', or none")] = ()
    confidence: Annotated[str | None, VALUES, Help("COL", "the column of confidence in the predicted class")] = None
    id: Annotated[
        tuple[str, ...], VALUES, Help("COL", "a column that identifies a case, alone or with others, or none")
    ] = ()
    by: Annotated[str | None, Help("COL", "for compare, the column that says which model a row is from")] = None
    count: Annotated[str | None, Help("COL", "how many cases each row stands for, or none")] = None
    weight: Annotated[str | None, VALUES, Help("COL", "sampling weights")] = None
    split: Annotated[
        str | None, VALUES, Help("COL", "the column that tells training rows from held-out ones, or none")
    ] = None
    held_out: Annotated[str | None, Help("VALUE", "the value of the split column to judge")] = None
    fold: Annotated[str | None, VALUES, Help("COL", "the cross-validation fold")] = None
    cluster: Annotated[str | None, VALUES, Help("COL", "what several rows share, such as a patient, or none")] = None
    combine: Annotated[Combining | None, Help("HOW", "judge one answer for each cluster")] = None
    slice: Annotated[tuple[str, ...], VALUES, Help("COL", "a column whose groups are compared")] = ()
    bins: Annotated[int, Meta(ge=0, le=50), Help("N", "ranges for a numeric slice; 0 keeps every value")] = 5
    time: Annotated[str | None, VALUES, Help("COL", "the date of each case, to follow the model over time")] = None
    period: Annotated[PeriodLength | None, Help("LENGTH", "the periods' length; by default it suits the dates")] = None
    date_order: Annotated[Literal["dmy", "mdy"] | None, Help("ORDER", "whether 03/04 has the day or month first")] = (
        None
    )

    truth_file: Annotated[str | None, PATH, Help("FILE", "the truth is in this file")] = None
    rows: Annotated[Literal["truth", "prediction"] | None, Help("AXIS", "what the rows of a ready matrix are")] = None
    format: Annotated[FileFormat | None, Help("KIND", "the input's format, where its suffix does not say")] = None
    sheet: Annotated[str | None, Help("NAME", "the sheet of a workbook")] = None
    encoding: Annotated[str, Help("NAME", "the encoding of text files")] = "utf-8"
    separator: Annotated[str | None, Help("X", "the character between fields")] = None
    round_scores: Annotated[
        Annotated[int, Meta(ge=0, le=12)] | None,
        NO_FLAG,
        Help("DIGITS", "round scores inside a Polars, DuckDB, Dask or Spark frame"),
    ] = None

    positive: Annotated[str | None, Help("CLASS", "the class looked for")] = None
    threshold: Annotated[float | None, Help("X", "a score of X or more predicts the positive class")] = None
    score_direction: Annotated[
        Literal["high", "low"], Help("END", "which end of a lone score points to the positive class")
    ] = "high"
    classes: Annotated[
        tuple[str, ...], COMMAS, Help("A,B,C", "the classes, in order; any other answer is no valid one")
    ] = ()
    ordered: Annotated[bool, Help("", "the classes are grades, so a near miss is better than a far one")] = False
    positive_from: Annotated[str | None, Help("CLASS", "cut the grades in two: this one and above are positive")] = None
    blank: Annotated[
        Literal["wrong", "skip"] | None, Help("HOW", "count a blank prediction as wrong (the default), or leave it out")
    ] = None
    rename: Annotated[dict[str, str], Help("OLD=NEW", "read one label as another")] = {}
    rename_prediction: Annotated[dict[str, str], Help("OLD=NEW", "the same, in the predictions alone")] = {}
    missing: Annotated[tuple[str, ...], Help("TEXT", "a label that means no value")] = ()
    exact_labels: Annotated[bool, Help("", "labels that look alike, missing or like tags are real classes")] = False
    background: Annotated[str | None, Help("CLASS", "the class that means nothing is here")] = None
    label_separator: Annotated[str | None, Help("X", "what separates several labels in one cell")] = None

    baseline: Annotated[str | None, PATH, Help("FILE", "the last release: its predictions, result JSON or PDF")] = None
    baseline_prediction: Annotated[str | None, VALUES, Help("COL", "the last release's predicted labels")] = None
    baseline_score: Annotated[tuple[str, ...], VALUES, Help("COL", "the last release's scores")] = ()
    baseline_threshold: Annotated[float | None, Help("X", "the last release's own threshold, if it differs")] = None
    baseline_name: Annotated[str | None, Help("TEXT", "what to call the baseline, in place of 'the last release'")] = (
        None
    )
    baseline_approved: Annotated[bool, Help("", "the baseline is the history's last release that met its gates")] = (
        False
    )
    primary: Annotated[str | None, Help("METRIC", "the metric that decides better or worse")] = None
    gate: Annotated[tuple[str, ...], Help("RULE", "a release criterion such as 'recall>=0.8'")] = ()
    max_missing: Annotated[Cost, Help("N", "cases without a prediction that gates allow; under 1, a share")] = 0
    max_unlabelled: Annotated[float, Meta(ge=0, le=1), Help("X", "the share without a truth that gates allow")] = 0.05
    min_group: Annotated[int, Meta(ge=1), Help("N", "a test or group with fewer cases meets no gate")] = 30
    history: Annotated[str | None, PATH, Help("DIR", "keep each release's result here and show the trend")] = None
    cost_fp: Annotated[Cost | None, Help("X", "the cost of a false alarm")] = None
    cost_fn: Annotated[Cost | None, Help("X", "the cost of a miss")] = None
    costs: Annotated[dict[str, dict[str, Cost]], NO_FLAG, Help("", "costs by true class, then by predicted class")] = {}
    prevalence: Annotated[
        Annotated[float, Meta(gt=0, lt=1)] | None, Help("X", "the share of positives where the model will be used")
    ] = None
    beta: Annotated[Annotated[float, Meta(gt=0, le=1000)] | None, Help("X", "also report F-beta")] = None
    target_recall: Annotated[Share, Help("X", "list the threshold that reaches this recall")] = 0.9
    target_precision: Annotated[Share, Help("X", "list the threshold that reaches this precision")] = 0.9
    min_confidence: Annotated[
        Share | None, Help("X", "the model handles cases from this confidence, people the rest")
    ] = None
    target_accuracy: Annotated[Share | None, Help("X", "list the lowest confidence that is right this often")] = None
    examples: Annotated[
        Annotated[int, Meta(ge=0, le=50)] | None, Help("N", "print this many mistakes; 10 with --show or --image")
    ] = None
    show: Annotated[tuple[str, ...], VALUES, Help("COL", "a column to show beside mistakes")] = ()
    image: Annotated[str | None, VALUES, Help("COL", "paths of pictures to show beside example mistakes")] = None
    mistakes: Annotated[str | None, PATH, Help("FILE", "write every mistake to this .csv or .parquet file")] = None

    title: Annotated[str | None, Help("TEXT", "the report's title")] = None
    model: Annotated[str | None, Help("TEXT", "the model's name")] = None
    model_version: Annotated[str | None, Help("TEXT", "the release")] = None
    purpose: Annotated[str | None, Help("TEXT", "what the model does, in one line")] = None
    date: Annotated[datetime.date | None, Help("YYYY-MM-DD", "the report's date; today by default")] = None
    unit: Annotated[str, Help("NOUN", "what one case is, such as patient")] = "case"
    units: Annotated[str | None, Help("NOUN", "its plural, where that is irregular")] = None
    names: Annotated[Names | None, PATH, Help("FILE", "display names for classes: a file, or 0=repaid,1=defaulted")] = (
        None
    )
    headline: Annotated[tuple[str, ...], Meta(max_length=4), Help("METRIC", "a figure to pin to page one")] = ()
    recommendation: Annotated[str | None, Help("TEXT", "the author's recommendation, in Markdown")] = None
    owner: Annotated[str | None, Help("TEXT", "who answers for the model")] = None
    intended_use: Annotated[str | None, Help("TEXT", "what the model is for")] = None
    test_data: Annotated[str | None, Help("TEXT", "where the test cases came from")] = None
    limitations: Annotated[str | None, Help("TEXT", "what the model is known not to do")] = None
    sign_off: Annotated[tuple[str, ...], Meta(max_length=4), Help("ROLE", "a sign-off line for page one")] = ()

    logo: Annotated[str | None, PATH, RENDERING, Help("FILE", "a PNG, JPEG or SVG logo")] = None
    audience: Annotated[
        Audience | None, RENDERING, Help("WHO", "plain words (the default), or a validator's terms and no tutorial")
    ] = None
    accent: Annotated[Colour | None, RENDERING, Help("#RRGGBB", "the accent colour")] = None
    footer: Annotated[str | None, RENDERING, Help("TEXT", "the footer of each page")] = None
    paper: Annotated[Literal["a4", "letter"] | None, RENDERING, Help("SIZE", "the paper size; a4 by default")] = None
    pdf: Annotated[Literal["a-3a", "ua-1"] | None, RENDERING, Help("KIND", "PDF/A-3a (the default) or PDF/UA-1")] = None
    sections: Annotated[
        tuple[Section, ...], COMMAS, RENDERING, Help("A,B,C", "the sections after page one; all by default")
    ] = ()
    reference_doc: Annotated[
        str | None, PATH, RENDERING, Help("FILE", "a Word file whose styles, header and footer to use")
    ] = None
    templates: Annotated[str | None, PATH, RENDERING, Help("DIR", "templates that override ours, file by file")] = None
    charts: Annotated[str | None, PATH, RENDERING, Help("DIR", "also write each chart here")] = None
    chart_format: Annotated[Literal["svg", "png"], RENDERING, Help("KIND", "the format of those charts")] = "svg"
    tables: Annotated[str | None, PATH, RENDERING, Help("DIR", "also write each table here, as CSV")] = None
    max_age: Annotated[
        Annotated[str, Meta(pattern=r"^\d+(\.\d+)? ?[smhdw]\Z")] | None,
        Help("AGE", "refuse predictions or a truth file older than this, such as 36h or 7d"),
    ] = None

    @property
    def has_baseline(self) -> bool:
        return bool(self.baseline or self.baseline_approved or self.baseline_prediction or self.baseline_score)

    @property
    def has_periods(self) -> bool:
        return bool(self.time or self.period)

    @property
    def example_count(self) -> int:
        if self.examples is not None:
            return self.examples
        return USUAL_EXAMPLES if self.show or self.image else 0


class Declared(Struct, frozen=True):
    """One field of Settings, as the command line and the checks of values need to know it."""

    name: str
    metavar: str
    description: str
    default: Any
    kind: Any
    traits: frozenset[Trait]

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def has_flag(self) -> bool:
        return NO_FLAG not in self.traits

    @property
    def is_path(self) -> bool:
        return PATH in self.traits

    @property
    def takes_commas(self) -> bool:
        return COMMAS in self.traits

    @property
    def is_for_rendering(self) -> bool:
        return RENDERING in self.traits

    @property
    def takes_values(self) -> bool:
        return VALUES in self.traits

    @property
    def is_switch(self) -> bool:
        return self.kind is bool

    @property
    def is_list(self) -> bool:
        return typing.get_origin(self.kind) is tuple

    @property
    def is_mapping(self) -> bool:
        return typing.get_origin(self.kind) is dict

    @property
    def is_file_or_mapping(self) -> bool:
        return bool(self.kind == Names | None)

    @property
    def is_repeatable(self) -> bool:
        return (self.is_list or self.is_mapping) and not self.takes_commas

    @property
    def is_text(self) -> bool:
        return self.kind in (str, str | None, tuple[str, ...], dict[str, str]) or self.is_file_or_mapping

    @property
    def is_number(self) -> bool:
        described = msgspec.inspect.type_info(self.kind)
        return any(isinstance(kind, msgspec.inspect.FloatType) for kind in getattr(described, "types", [described]))

    @property
    def choices(self) -> tuple[str, ...]:
        return _literals_in(self.kind)


def _literals_in(kind: Any) -> tuple[str, ...]:
    if typing.get_origin(kind) is Literal:
        return typing.get_args(kind)
    return tuple(choice for part in typing.get_args(kind) for choice in _literals_in(part))


def _declared() -> Iterator[Declared]:
    defaults = Settings()
    for name, annotation in Settings.__annotations__.items():
        kind, *marks, words = typing.get_args(annotation)
        traits = frozenset(mark for mark in marks if isinstance(mark, Trait))
        yield Declared(name, words.metavar, words.description, getattr(defaults, name), kind, traits)


DECLARED = {setting.name: setting for setting in _declared()}


def for_rendering(stored_result: str, values: Mapping[str, Any]) -> Settings:
    """Of these values, those that apply to a stored result."""
    kept = {name: value for name, value in values.items() if DECLARED[name].is_for_rendering}
    return Settings(input=stored_result, **kept)
