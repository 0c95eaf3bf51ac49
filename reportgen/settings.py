"""Every setting, declared once. Each is a flag, a TOML key and a Python keyword."""

import contextlib
import datetime
import numbers
import os
import tomllib
import typing
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import msgspec.inspect
from msgspec import Meta

from reportgen.errors import InputError, did_you_mean, quoted


def says(metavar: str, description: str) -> Meta:
    """A metavar of FILE, DIR or PATH also marks the value as a path."""
    return Meta(title=metavar, description=description)


Share = Annotated[float, Meta(gt=0, le=1)]
Cost = Annotated[float, Meta(ge=0, le=1e15)]
Colour = Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z")]
Section = Literal["matrix", "metrics", "classes", "scores", "comparison", "weaknesses", "about", "appendix"]
FileFormat = Literal["csv", "jsonl", "json", "parquet", "xlsx"]
NONE = "none"
"""As a column's name, this says that there is no such column and that none is to be inferred."""


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    input: Annotated[str | None, says("FILE", "the predictions; - is standard input")] = None
    output: Annotated[tuple[str, ...], says("PATH", "a file to write: .pdf, .html, .json or .md")] = ()

    truth: Annotated[str | None, says("COL", "the column of true labels")] = None
    prediction: Annotated[str | None, says("COL", "the column of predicted labels, or none")] = None
    score: Annotated[tuple[str, ...], says("COL", "a score column, a pattern such as 'prob_*', or none")] = ()
    confidence: Annotated[str | None, says("COL", "the column of confidence in the predicted class")] = None
    id: Annotated[str | None, says("COL", "the column that identifies a case, or none")] = None
    count: Annotated[str | None, says("COL", "how many cases each row stands for, or none")] = None
    weight: Annotated[str | None, says("COL", "sampling weights")] = None
    split: Annotated[str | None, says("COL", "the column that tells training rows from held-out ones, or none")] = None
    held_out: Annotated[str | None, says("VALUE", "the value of the split column to judge")] = None
    fold: Annotated[str | None, says("COL", "the cross-validation fold")] = None
    slice: Annotated[tuple[str, ...], says("COL", "a column whose groups are compared")] = ()
    bins: Annotated[int, Meta(ge=0, le=50), says("N", "ranges for a numeric slice; 0 keeps every value")] = 5

    truth_file: Annotated[str | None, says("FILE", "the truth is in this file")] = None
    rows: Annotated[Literal["truth", "prediction"] | None, says("AXIS", "what the rows of a ready matrix are")] = None
    format: Annotated[FileFormat | None, says("KIND", "the input's format, where its suffix does not say")] = None
    sheet: Annotated[str | None, says("NAME", "the sheet of a workbook")] = None
    encoding: Annotated[str, says("NAME", "the encoding of text files")] = "utf-8"
    separator: Annotated[str | None, says("X", "the character between fields")] = None
    round_scores: Annotated[
        Annotated[int, Meta(ge=0, le=12)] | None,
        says("DIGITS", "round scores inside a Polars, DuckDB, Dask or Spark frame"),
    ] = None

    positive: Annotated[str | None, says("CLASS", "the class looked for")] = None
    threshold: Annotated[float | None, says("X", "a score of X or more predicts the positive class")] = None
    classes: Annotated[tuple[str, ...], says("A,B,C", "the classes, in order; any other answer is no valid one")] = ()
    blank: Annotated[
        Literal["wrong", "skip"] | None, says("HOW", "count a blank prediction as wrong (the default), or leave it out")
    ] = None
    rename: Annotated[dict[str, str], says("OLD=NEW", "read one label as another")] = {}
    missing: Annotated[tuple[str, ...], says("TEXT", "a label that means no value")] = ()
    exact_labels: Annotated[bool, says("", "labels that look alike, or look missing, are real classes")] = False
    background: Annotated[str | None, says("CLASS", "the class that means nothing is here")] = None
    label_separator: Annotated[str | None, says("X", "what separates several labels in one cell")] = None

    baseline: Annotated[str | None, says("FILE", "the last release: its predictions, result JSON or PDF")] = None
    baseline_prediction: Annotated[str | None, says("COL", "the last release's predicted labels")] = None
    baseline_score: Annotated[tuple[str, ...], says("COL", "the last release's scores")] = ()
    baseline_threshold: Annotated[float | None, says("X", "the last release's own threshold, if it differs")] = None
    primary: Annotated[str | None, says("METRIC", "the metric that decides better or worse")] = None
    gate: Annotated[tuple[str, ...], says("RULE", "a release criterion such as 'recall>=0.8'")] = ()
    max_missing: Annotated[Cost, says("N", "cases without a prediction that gates allow; under 1, a share")] = 0
    max_unlabelled: Annotated[float, Meta(ge=0, le=1), says("X", "the share without a truth that gates allow")] = 0.05
    min_group: Annotated[int, Meta(ge=1), says("N", "a test or group with fewer cases meets no gate")] = 30
    history: Annotated[str | None, says("DIR", "keep each release's result here and show the trend")] = None
    cost_fp: Annotated[Cost | None, says("X", "the cost of a false alarm")] = None
    cost_fn: Annotated[Cost | None, says("X", "the cost of a miss")] = None
    costs: Annotated[dict[str, dict[str, Cost]], says("", "costs by true class, then by predicted class")] = {}
    prevalence: Annotated[
        Annotated[float, Meta(gt=0, lt=1)] | None, says("X", "the share of positives where the model will be used")
    ] = None
    beta: Annotated[Annotated[float, Meta(gt=0, le=1000)] | None, says("X", "also report F-beta")] = None
    target_recall: Annotated[Share, says("X", "list the threshold that reaches this recall")] = 0.9
    target_precision: Annotated[Share, says("X", "list the threshold that reaches this precision")] = 0.9
    examples: Annotated[
        Annotated[int, Meta(ge=0, le=50)] | None, says("N", "list this many mistakes by id; 10 with --show")
    ] = None
    show: Annotated[tuple[str, ...], says("COL", "a column to show beside example mistakes")] = ()

    title: Annotated[str | None, says("TEXT", "the report's title")] = None
    model: Annotated[str | None, says("TEXT", "the model's name")] = None
    model_version: Annotated[str | None, says("TEXT", "the release")] = None
    date: Annotated[datetime.date | None, says("YYYY-MM-DD", "the report's date; today by default")] = None
    unit: Annotated[str, says("NOUN", "what one case is, such as patient")] = "case"
    units: Annotated[str | None, says("NOUN", "its plural, where that is irregular")] = None
    names: Annotated[str | dict[str, str] | None, says("FILE", "display names for classes")] = None
    headline: Annotated[tuple[str, ...], Meta(max_length=4), says("METRIC", "a figure to pin to page one")] = ()
    recommendation: Annotated[str | None, says("TEXT", "the author's recommendation, in Markdown")] = None
    owner: Annotated[str | None, says("TEXT", "who answers for the model")] = None
    intended_use: Annotated[str | None, says("TEXT", "what the model is for")] = None
    test_data: Annotated[str | None, says("TEXT", "where the test cases came from")] = None
    limitations: Annotated[str | None, says("TEXT", "what the model is known not to do")] = None
    sign_off: Annotated[tuple[str, ...], Meta(max_length=4), says("ROLE", "a sign-off line for page one")] = ()

    logo: Annotated[str | None, says("FILE", "a PNG, JPEG or SVG logo")] = None
    accent: Annotated[Colour | None, says("#RRGGBB", "the accent colour")] = None
    footer: Annotated[str | None, says("TEXT", "the footer of each page")] = None
    paper: Annotated[Literal["a4", "letter"] | None, says("SIZE", "the paper size; a4 by default")] = None
    pdf: Annotated[Literal["a-3a", "ua-1"] | None, says("KIND", "PDF/A-3a (the default) or PDF/UA-1")] = None
    sections: Annotated[tuple[Section, ...], says("A,B,C", "the sections after page one; all by default")] = ()
    templates: Annotated[str | None, says("DIR", "templates that override ours, file by file")] = None
    charts: Annotated[str | None, says("DIR", "also write each chart here")] = None
    chart_format: Annotated[Literal["svg", "png"], says("KIND", "the format of those charts")] = "svg"
    tables: Annotated[str | None, says("DIR", "also write each table here, as CSV")] = None
    max_age: Annotated[
        Annotated[str, Meta(pattern=r"^\d+(\.\d+)? ?[smhdw]\Z")] | None,
        says("AGE", "refuse predictions or a truth file older than this, such as 36h or 7d"),
    ] = None


PRESENTATION = (
    *("output", "logo", "accent", "footer", "paper", "pdf", "sections"),
    *("templates", "charts", "chart_format", "tables"),
)
"""The settings that apply when a stored result is rendered again."""


class Declared(NamedTuple):
    name: str
    metavar: str
    description: str
    default: Any
    kind: Any
    choices: tuple[str, ...]

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def is_path(self) -> bool:
        return self.metavar in ("FILE", "DIR", "PATH")

    @property
    def is_text(self) -> bool:
        return self.kind in (str, str | None, tuple[str, ...], dict[str, str], str | dict[str, str] | None)

    @property
    def is_number(self) -> bool:
        described = msgspec.inspect.type_info(self.kind)
        return any(isinstance(one, msgspec.inspect.FloatType) for one in getattr(described, "types", [described]))


def _choices(kind: Any) -> tuple[str, ...]:
    if typing.get_origin(kind) is Literal:
        return typing.get_args(kind)
    return tuple(choice for part in typing.get_args(kind) for choice in _choices(part))


def _declared() -> Iterator[Declared]:
    defaults = Settings()
    for name, annotation in Settings.__annotations__.items():
        kind, *_, meta = typing.get_args(annotation)
        yield Declared(name, meta.title, meta.description, getattr(defaults, name), kind, _choices(kind))


DECLARED = {setting.name: setting for setting in _declared()}


def _as_text(value: Any) -> Any:
    """People write positive = 1 and model_version = 2, and pass Path objects and numpy scalars."""
    if isinstance(value, Mapping):
        return {_as_text(key): _as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    is_simple = (
        isinstance(value, str | os.PathLike | numbers.Number | datetime.date) or type(value).__module__ == "numpy"
    )
    return str(value) if is_simple else value


def _plain(setting: Declared, value: Any) -> Any:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, datetime.datetime):
        value = value.date()
    if isinstance(setting.default, tuple):
        items = list(value) if isinstance(value, list | tuple | range) else [value]
        is_comma_list = setting.metavar == "A,B,C" and isinstance(value, str)
        value = [item.strip() for item in value.split(",")] if is_comma_list else items
    elif setting.name == "rename" and isinstance(value, str | list | tuple):
        pairs = [str(pair).rpartition("=") for pair in ([value] if isinstance(value, str) else value)]
        if not all(old for old, _, _ in pairs):
            raise InputError("--rename takes OLD=NEW.")
        value = {old: new for old, _, new in pairs}
    elif setting.name == "costs" and isinstance(value, Mapping) and all(isinstance(r, Mapping) for r in value.values()):
        value = {str(truth): {str(said): cost for said, cost in row.items()} for truth, row in value.items()}
    elif setting.name in ("paper", "pdf", "format", "chart_format", "blank") and isinstance(value, str):
        value = value.lower()
    elif isinstance(value, str) and setting.is_number:
        with contextlib.suppress(ValueError):  # msgspec reads only JSON's numbers, and .35 is none of those.
            value = float(value)
    return _as_text(value) if setting.is_text else value


def _is_unicode(value: Any) -> bool:
    try:
        msgspec.json.encode(value)
    except UnicodeError:
        return False
    return True


def checked(values: Mapping[str, Any], folder: Path | None = None, where: str = "") -> dict[str, Any]:
    """Settings by name, each validated, with paths taken from `folder`. A value of None is left out."""
    found = {}
    for key, given in values.items():
        setting = DECLARED.get(key.replace("-", "_"))
        if setting is None:
            raise InputError(f"{where}There is no setting {quoted(key)}.{did_you_mean(key, DECLARED)}")
        if given is None:
            continue
        try:
            value = msgspec.convert(_plain(setting, given), Settings.__annotations__[setting.name], strict=False)
        except msgspec.ValidationError as error:
            hint = f"Choose from {', '.join(setting.choices)}" if setting.choices else error
            raise InputError(
                f"{where}{setting.flag} cannot be {quoted(given)} ({setting.description}). {hint}."
            ) from None
        if not setting.is_path and not _is_unicode(value):
            raise InputError(f"{where}{setting.flag} holds bytes that are not text in this system's encoding.")
        if isinstance(value, float) and not abs(value) < float("inf"):
            raise InputError(f"{where}{setting.flag} must be a finite number.")
        if folder and setting.is_path and isinstance(value, str | tuple):
            value = _under(folder, value) if isinstance(value, str) else tuple(_under(folder, path) for path in value)
        found[setting.name] = value
    return found


def _under(folder: Path, path: str) -> str:
    return path if path == "-" else os.fspath(folder / Path(path).expanduser())


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}.") from None


def from_file(path: Path) -> dict[str, Any]:
    return checked(read_toml(path), path.parent, f"{path}: ")


def gather(given: Mapping[str, Any], config: str | os.PathLike[str] | None = None) -> Settings:
    """The settings in the file, overridden by those given."""
    return Settings(**(from_file(Path(config)) if config else {}) | checked(given))
