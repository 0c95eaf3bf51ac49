"""From settings to files: load, evaluate, render, write. Each stage is imported only when it is needed."""

import base64
import datetime
import hashlib
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from reportgen.core.result import About, Comparison, Evaluation, Finding, Gate, Metrics, Slices, Style
from reportgen.errors import GATE_NOT_MET, WRITTEN, InputError
from reportgen.load.sources.handles import read_whole
from reportgen.settings import PRESENTATION, Settings, gather
from reportgen.storage import history, leftovers, outputs, stored
from reportgen.storage.protection import Protected
from reportgen.version import __version__

if TYPE_CHECKING:
    from reportgen.render.documents import Documents, Drawer

StrPath = str | os.PathLike[str]
Progress = Callable[[float], None]
TEXTS = ("recommendation", "owner", "intended_use", "test_data", "limitations")
LOGO_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".svg": "image/svg+xml"}


class Report:
    """An evaluation, ready to read or save. `result` holds all that the JSON does."""

    def __init__(
        self, result: Evaluation, settings: Settings, drawer: "Drawer | None" = None, protected: Protected | None = None
    ) -> None:
        self.result, self._settings, self._drawer = result, settings, drawer
        self._protected = protected or Protected.of([settings])

    @property
    def metrics(self) -> Metrics:
        return self.result.metrics

    @property
    def per_class(self) -> dict[str, Metrics]:
        return self.result.per_class

    @property
    def slices(self) -> Slices:
        return self.result.slices

    @property
    def findings(self) -> list[Finding]:
        return self.result.findings

    @property
    def comparison(self) -> Comparison | None:
        return self.result.comparison

    @property
    def gates(self) -> list[Gate]:
        return self.result.gates

    @property
    def verdict(self) -> str | None:
        return self.result.verdict

    @property
    def status(self) -> int:
        return GATE_NOT_MET if self.verdict == "fail" else WRITTEN

    @cached_property
    def documents(self) -> "Documents":
        from reportgen.render.documents import Documents, draw_here

        return Documents(self.result, self._settings.templates, self._drawer or draw_here)

    def save(self, *paths: StrPath) -> list[Path]:
        """Writes these files, or those in `output`, with any charts, tables and history that the settings ask for."""
        return list(self.write([Path(path) for path in paths or self._settings.output]))

    def write(self, targets: list[Path]) -> dict[Path, bytes]:
        """As `save`, but returns what was written to each file."""
        settings = self._settings
        formats = {path: outputs.format_of(path) for path in targets}
        # The PDF goes first, as it can lay out page one while the charts are drawn.
        made = {kind: getattr(self.documents, kind)() for kind in sorted(set(formats.values()), reverse=True)}
        files = {path: made[kind] for path, kind in formats.items()}
        charts, tables = self._charts(), self._tables()
        files |= charts | tables
        entries = history.entry(Path(settings.history), self.result) if settings.history else {}
        if not (files or settings.history):
            raise InputError("Name a file to save, such as report.pdf.")
        self._protected.refuse(files)
        self._protected.refuse(entries, are_entries=True)
        for path, kept in entries.items():
            files[path] = Report(kept, settings, protected=self._protected).documents.json()
        outputs.refuse_unwritable(files)
        earlier = leftovers.earlier_files(settings.charts, settings.tables)
        outputs.write_all(
            files | leftovers.record_of(tables),
            (path for path in earlier if path not in files and not self._protected.holds(path)),
        )
        return files

    def _charts(self) -> dict[Path, bytes]:
        folder, kind = self._settings.charts, self._settings.chart_format
        if not folder:
            return {}
        pictures = {Path(folder, f"{name}.{kind}"): own for name, own in self.documents.charts(kind).items()}
        return {path: leftovers.sealed(path, picture) for path, picture in pictures.items()}

    def _tables(self) -> dict[Path, bytes]:
        if not self._settings.tables:
            return {}
        from reportgen.render.tables import csv_files

        return {Path(self._settings.tables, name): table for name, table in csv_files(self.result).items()}

    def __repr__(self) -> str:
        return self.documents.terminal()

    def _repr_html_(self) -> str:
        from markupsafe import Markup

        # A frame keeps the report's styles and the notebook's apart.
        frame = Markup(
            '<iframe title="Evaluation report" sandbox="allow-downloads" style="width:100%;height:46em;border:0" '
            'srcdoc="{}"></iframe>'
        )
        return str(frame.format(self.documents.html().decode()))


@dataclass(frozen=True)
class Assessment:
    """A result, with the checksums of exactly what it was made from."""

    result: Evaluation
    checksums: dict[str, str | None]
    """By role: input, truth, baseline, names and logo."""
    history: history.History | None


def _small_inputs(settings: Settings) -> dict[str, bytes]:
    paths = {"names": settings.names, "logo": settings.logo}
    return {role: read_whole(path) for role, path in paths.items() if path and isinstance(path, str)}


def _logo(path: Path, content: bytes) -> str:
    if path.suffix.lower() not in LOGO_TYPES:
        raise InputError(f"The logo {path} must be a .png, .jpg or .svg file.")
    return f"data:{LOGO_TYPES[path.suffix.lower()]};base64,{base64.b64encode(content).decode()}"


def _styled(style: Style, settings: Settings, contents: dict[str, bytes]) -> Style:
    chosen = {name: value for name in style.__struct_fields__ if (value := getattr(settings, name))}
    if settings.logo:
        chosen["logo"] = _logo(Path(settings.logo), contents["logo"])
    return replace(style, **chosen)


def _about(settings: Settings, names: dict[str, str]) -> About:
    import numpy
    import scipy

    return About(
        date=settings.date or datetime.date.today(),
        unit=settings.unit,
        units=settings.units,
        title=settings.title,
        model=settings.model,
        model_version=settings.model_version,
        names=names,
        texts={name: text for name in TEXTS if (text := getattr(settings, name))},
        sign_off=settings.sign_off,
        versions={"reportgen": __version__, "numpy": numpy.__version__, "scipy": scipy.__version__},
    )


def refuse_bad_outputs(paths: Iterable[str], protected: Protected) -> None:
    """Before any work."""
    for path in map(Path, paths):
        outputs.format_of(path)
        protected.refuse([path])
        outputs.refuse_unwritable([path])


def assess(settings: Settings, data: Any = None, progress: Progress | None = None) -> Assessment:
    from reportgen.core.evaluation import evaluate_study
    from reportgen.core.review.rules import rules_of
    from reportgen.load.meaning.names import display_names
    from reportgen.load.study import load_study

    rules, contents = rules_of(settings), _small_inputs(settings)
    style = _styled(Style(), settings, contents)
    settings = replace(settings, slice=(*settings.slice, *(rule.column for rule in rules if rule.column)))
    study = load_study(
        data, settings, stored.read_result(Path(settings.baseline)) if settings.baseline else None, progress
    )
    about = _about(settings, display_names(settings.names, contents.get("names", b""), study.cases.classes))
    result = replace(evaluate_study(study, settings, rules, about), style=style)
    checksums = {file.role: file.sha256 for file in result.reading.inputs}
    checksums |= {role: hashlib.sha256(content).hexdigest() for role, content in contents.items()}
    past = history.History(Path(settings.history)) if settings.history else None
    return Assessment(past.with_trend(result) if past else result, checksums, past)


def evaluate(
    data: Any = None,
    *,
    y_true: Any = None,
    y_pred: Any = None,
    y_score: Any = None,
    sample_weight: Any = None,
    config: StrPath | None = None,
    **settings: Any,
) -> Report:
    """Evaluates a path, a data frame or a confusion matrix, or arrays as scikit-learn takes them.

    Every setting is a keyword, and wins over the TOML file `config`. Bad input raises InputError.
    Nothing is written until `save`.
    """
    if any(array is not None for array in (y_true, y_pred, y_score, sample_weight)):
        from reportgen.load.sources.frames import Arrays

        if data is not None or y_true is None or (y_pred is None and y_score is None):
            raise InputError("Pass either data, or y_true with y_pred or y_score.")
        data = Arrays(y_true, y_pred, y_score, sample_weight)
        settings = ({"weight": "sample_weight"} if sample_weight is not None else {}) | settings
    elif isinstance(data, str | os.PathLike):
        data, settings = None, settings | {"input": os.fspath(data)}
    chosen = gather(settings, config)
    if data is None and chosen.input is None:
        raise InputError("There is nothing to evaluate. Pass a path, a data frame, or y_true with y_pred or y_score.")
    chosen = chosen if data is None else replace(chosen, input=None)
    protected = Protected.of([chosen], [config])
    refuse_bad_outputs(chosen.output, protected)
    return Report(assess(chosen, data).result, chosen, protected=protected)


def reopened(path: Path, settings: Settings, config: StrPath | None, drawer: "Drawer | None" = None) -> Report:
    found = stored.read_result(path)
    if found is None:
        raise InputError(f"{path} is not a result. Give the .json or .pdf that `reportgen report` wrote.")
    own = Settings(input=str(path), **{name: getattr(settings, name) for name in PRESENTATION})
    style = _styled(found[0].style, own, _small_inputs(own))
    return Report(replace(found[0], style=style), own, drawer, Protected.of([own], [config]))


def open_result(path: StrPath, *, config: StrPath | None = None, **settings: Any) -> Report:
    """Opens an earlier result's JSON or PDF. Of the settings, those for outputs and house style apply."""
    return reopened(Path(path), gather(settings, config), config)
