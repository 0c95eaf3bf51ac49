"""From settings to files: load, evaluate, render, write. Each stage is imported only when it is needed."""

import base64
import datetime
import os
import time
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from reportgen import history, outputs, stored
from reportgen.core.result import About, Comparison, Evaluation, Finding, Gate, Metrics, Slices, Style
from reportgen.core.trend import first_run, trend
from reportgen.errors import GATE_NOT_MET, WRITTEN, InputError
from reportgen.settings import PRESENTATION, Settings, gather
from reportgen.version import __version__

if TYPE_CHECKING:
    from reportgen.render.documents import Documents, Drawer

StrPath = str | os.PathLike[str]
Progress = Callable[[float], None]
TEXTS = ("recommendation", "owner", "intended_use", "test_data", "limitations")
LOGO_TYPES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".svg": "image/svg+xml"}
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


class Report:
    """An evaluation, ready to read or save. `result` holds all that the JSON does."""

    def __init__(self, result: Evaluation, settings: Settings, drawer: "Drawer | None" = None) -> None:
        self.result, self._settings, self._drawer = result, settings, drawer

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
        settings, targets = self._settings, [Path(path) for path in paths or self._settings.output]
        formats = {path: outputs.format_of(path) for path in targets}
        # The PDF goes first, as it can lay out page one while the charts are drawn.
        made = {kind: getattr(self.documents, kind)() for kind in sorted(set(formats.values()), reverse=True)}
        files = {path: made[kind] for path, kind in formats.items()}
        if settings.charts:
            pictures = self.documents.charts(settings.chart_format)
            files |= {Path(settings.charts, f"{name}.{settings.chart_format}"): own for name, own in pictures.items()}
        if settings.tables:
            from reportgen.render.tables import csv_files

            files |= {Path(settings.tables, name): table for name, table in csv_files(self.result).items()}
        if settings.history:
            entry = Path(settings.history, history.history_name(self.result))
            earlier = stored.read_result(entry) if entry.exists() else None
            files[entry] = Report(first_run(self.result, earlier and earlier[0]), settings).documents.json()
        if not files:
            raise InputError("Name a file to save, such as report.pdf.")
        outputs.refuse_unwritable(files, input_paths(settings))
        outputs.write_all(files)
        return list(files)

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


def input_paths(settings: Settings) -> list[Path]:
    names = settings.names if isinstance(settings.names, str) else None
    return [
        Path(path) for path in (settings.input, settings.truth_file, settings.baseline, names, settings.logo) if path
    ]


def files_in(path: Path) -> list[Path]:
    return sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path] * path.is_file()


def refuse_stale(settings: Settings) -> None:
    if settings.max_age and settings.input and (files := files_in(Path(settings.input))):
        age = time.time() - max(file.stat().st_mtime for file in files)
        if age > float(settings.max_age[:-1]) * SECONDS[settings.max_age[-1]]:
            raise InputError(
                f"{settings.input} was last changed {age / 3600:,.1f} hours ago, and max_age is {settings.max_age}. "
                "Has the job that writes it stopped?"
            )


def _logo(path: Path) -> str:
    if path.suffix.lower() not in LOGO_TYPES:
        raise InputError(f"The logo {path} must be a .png, .jpg or .svg file.")
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the logo {path}: {error.strerror}.") from None
    return f"data:{LOGO_TYPES[path.suffix.lower()]};base64,{base64.b64encode(content).decode()}"


def _styled(style: Style, settings: Settings) -> Style:
    chosen = {name: value for name in style.__struct_fields__ if (value := getattr(settings, name))}
    return replace(style, **chosen | ({"logo": _logo(Path(settings.logo))} if settings.logo else {}))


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


def refuse_bad_outputs(paths: Iterable[str], settings: Settings) -> None:
    """Before any work."""
    for path in map(Path, paths):
        outputs.format_of(path)
        outputs.refuse_unwritable([path], input_paths(settings))


def assess(settings: Settings, data: Any = None, progress: Progress | None = None) -> Evaluation:
    from reportgen.core.evaluation import evaluate_study
    from reportgen.core.rules import rules_of
    from reportgen.load.names import display_names
    from reportgen.load.study import load_study

    rules, style = rules_of(settings), _styled(Style(), settings)
    refuse_bad_outputs(settings.output, settings)
    refuse_stale(settings)
    settings = replace(settings, slice=(*settings.slice, *(rule.column for rule in rules if rule.column)))
    study = load_study(
        data, settings, stored.read_result(Path(settings.baseline)) if settings.baseline else None, progress
    )
    about = _about(settings, display_names(settings.names, study.cases.classes))
    result = replace(evaluate_study(study, settings, rules, about), style=style)
    return (
        replace(result, trend=trend(result, history.read_history(Path(settings.history))))
        if settings.history
        else result
    )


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
        from reportgen.load.frames import Arrays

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
    return Report(assess(chosen, data), chosen)


def reopened(path: Path, settings: Settings, drawer: "Drawer | None" = None) -> Report:
    found = stored.read_result(path)
    if found is None:
        raise InputError(f"{path} is not a result. Give the .json or .pdf that `reportgen report` wrote.")
    own = Settings(input=str(path), **{name: getattr(settings, name) for name in PRESENTATION})
    return Report(replace(found[0], style=_styled(found[0].style, settings)), own, drawer)


def open_result(path: StrPath, *, config: StrPath | None = None, **settings: Any) -> Report:
    """Opens an earlier result's JSON or PDF. Of the settings, those for outputs and house style apply."""
    return reopened(Path(path), gather(settings, config))
