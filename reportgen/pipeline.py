"""From settings to a result: load, then evaluate. Each stage is imported only when it is needed."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from reportgen import presentation
from reportgen.core.result import Evaluation, InputFile, Style
from reportgen.core.review.trend import Past, approved_before
from reportgen.errors import InputError
from reportgen.load.sources.handles import read_whole
from reportgen.settings import Settings
from reportgen.storage.history import History, read_history
from reportgen.storage.protection import numbered_inputs
from reportgen.storage.stored import read_result

if TYPE_CHECKING:
    from reportgen.core.measurement.wrong_cases import WrongCases
    from reportgen.load.models.entrants import Given

Progress = Callable[[float], None]
"""Is told the share of the input that has been read."""


class Assessment(Struct, frozen=True):
    """A result, with the checksums of exactly what it was made from."""

    result: Evaluation
    checksums: dict[str, str | None]
    """By role: each input, truth, baseline, names, logo and reference document."""
    history: History | None = None
    mistakes: "WrongCases | None" = None
    """Where the settings ask for a file of them. They are no part of the result, which gets passed around."""
    reference_doc: bytes | None = None


def _side_files(settings: Settings) -> dict[str, bytes]:
    """The contents of the inputs that hold no cases, by role."""
    paths = {"names": settings.names, "logo": settings.logo, "reference_doc": settings.reference_doc}
    return {role: read_whole(path) for role, path in paths.items() if path and isinstance(path, str)}


def _approved(settings: Settings, history: History | None) -> list[Evaluation]:
    if not settings.baseline_approved:
        return []
    if history is None:
        raise InputError("--baseline-approved looks for its baseline in a history. Name that folder with --history.")
    return approved_before(history.results, presentation.about(settings, {}), settings.has_periods)


def _stored_baseline(settings: Settings, given: Evaluation | None) -> tuple[Evaluation, InputFile] | None:
    if given:
        return given, replace(given.reading.inputs[0], role="baseline")
    return read_result(Path(settings.baseline)) if settings.baseline else None


def assess(
    settings: Settings, data: Any = None, progress: Progress | None = None, baseline: Evaluation | None = None
) -> Assessment:
    """Evaluates `data`, or else the file that the settings name. `baseline` takes the place of their baseline file."""
    from reportgen.core.data.entities import with_types
    from reportgen.core.evaluation import evaluate_study
    from reportgen.core.measurement.wrong_cases import wrong_cases
    from reportgen.core.review.rules import rules_of
    from reportgen.load.meaning.names import display_names
    from reportgen.load.study import load_study

    rules = rules_of(settings)
    side_files = _side_files(settings)
    style = presentation.restyled(Style(), settings, side_files.get("logo"))
    stored_baseline = _stored_baseline(settings, baseline)
    gated_columns = [rule.column for rule in rules if rule.column]
    history = read_history(Path(settings.history)) if settings.history else None
    study = load_study(data, settings, stored_baseline, progress, gated_columns, _approved(settings, history))

    names = display_names(settings, side_files.get("names", b""), with_types(study.cases))
    about = presentation.about(settings, names)
    result = evaluate_study(study, settings, rules, about, style, history.past if history else Past())

    mistakes = wrong_cases(study) if settings.mistakes else None
    return Assessment(result, _checksums(result, side_files), history, mistakes, side_files.get("reference_doc"))


def assess_models(settings: Settings, given: "Sequence[Given]" = (), progress: Progress | None = None) -> Assessment:
    """Compares the models in `given`, or else in the files that the settings name."""
    from reportgen.core.data.entities import with_types
    from reportgen.core.models.contest import evaluate_rivals
    from reportgen.core.review.rules import rules_of
    from reportgen.load.meaning.names import display_names
    from reportgen.load.models.entrants import Given
    from reportgen.load.models.rivals import load_rivals

    rules = rules_of(settings)
    side_files = _side_files(settings)
    style = presentation.restyled(Style(), settings, side_files.get("logo"))
    gated_columns = [rule.column for rule in rules if rule.column]
    rivals = load_rivals(given or list(map(Given, settings.inputs)), settings, progress, gated_columns)

    classes = list(dict.fromkeys(name for study in rivals.studies.values() for name in with_types(study.cases)))
    about = presentation.about(settings, display_names(settings, side_files.get("names", b""), classes))
    result = evaluate_rivals(rivals, settings, rules, about, style)
    return Assessment(result, _checksums(result, side_files), reference_doc=side_files.get("reference_doc"))


def _checksums(result: Evaluation, side_files: dict[str, bytes]) -> dict[str, str | None]:
    files = result.reading.inputs
    checksums = numbered_inputs([file.sha256 for file in files if file.role == "input"])
    checksums |= {file.role: file.sha256 for file in files if file.role in ("truth", "baseline")}
    return checksums | {role: hashlib.sha256(content).hexdigest() for role, content in side_files.items()}


def reopen(path: Path, settings: Settings) -> Assessment:
    """A stored result, in the house style of these settings."""
    stored = read_result(path)
    if stored is None:
        raise InputError(f"{path} is not a result. Give the .json or .pdf that `reportgen report` wrote.")
    result, _ = stored
    side_files = _side_files(settings)
    style = presentation.restyled(result.style, settings, side_files.get("logo"))
    return Assessment(replace(result, style=style), checksums={}, reference_doc=side_files.get("reference_doc"))
