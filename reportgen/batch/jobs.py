"""A batch file, as a list of reports with their settings."""

import glob
import os
from collections import Counter
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from reportgen.configuration import checked, from_file
from reportgen.errors import InputError, did_you_mean, quoted
from reportgen.load.sources.handles import is_stream, stem
from reportgen.settings import Settings
from reportgen.storage.protection import Protected, input_paths

INDEX_FILES = ("index.html", "junit.xml", "summary.json")
WRITTEN_SETTINGS = ("output", "charts", "tables", "mistakes")
COMPARISON = "comparison"
KEYS = ("output", "defaults", "report")


class Job(Struct, frozen=True):
    """A job without settings fails with its `problem` while the others run. `pattern` is what matched its input."""

    name: str
    settings: Settings | None
    problem: str = ""
    pattern: Path | None = None

    def checked(self) -> Settings:
        if self.settings is None:
            raise InputError(self.problem)
        for path in input_paths(self.settings).values():
            if is_stream(path):
                raise InputError(_not_a_file(path))
        return self.settings


class Batch(Struct, frozen=True):
    folder: Path
    jobs: list[Job]
    templates: str | None
    protected: Protected

    @property
    def reports(self) -> list[Settings]:
        return [job.settings for job in self.jobs if job.settings]


def _not_a_file(path: object) -> str:
    return f"{path} is a pipe or a device, which a batch could wait on for ever. Save it as a file."


def default_outputs(values: dict[str, Any]) -> tuple[str, ...]:
    inputs = values.get("inputs")
    if not inputs:
        name = f"{stem(values['input'])}-report"
    else:
        name = f"{stem(inputs[0])}-{COMPARISON}" if len(inputs) == 1 else COMPARISON
    return tuple(f"{name}.{suffix}" for suffix in ("pdf", "html", "json"))


def _config_of(entry: dict[str, Any], home: Path) -> Path | None:
    return home / str(entry["config"]) if entry.get("config") else None


def _matches(pattern: str, home: Path) -> list[str] | None:
    """None for a plain path, which is a job even if there is no such file."""
    if not glob.has_magic(pattern) or (home / pattern).exists():
        return None
    return sorted(glob.glob(pattern, root_dir=home, recursive=True))  # noqa: PTH207


def _job_for(inputs: dict[str, Any], values: dict[str, Any], home: Path, folder: Path, pattern: Path | None) -> Job:
    """Inputs are found from the batch file's folder, and outputs go under its output folder."""
    first, *more = inputs.get("inputs") or [inputs["input"]]
    read = {key: _with_stem(value, COMPARISON if more else stem(first)) for key, value in values.items()} | inputs
    written: dict[str, Any] = {key: read.pop(key) for key in WRITTEN_SETTINGS if key in read}
    written["output"] = written.get("output") or default_outputs(inputs)
    name = os.path.splitext(written["output"][0])[0]  # noqa: PTH122
    return Job(name, Settings(**checked(read, home) | checked(written, folder)), pattern=pattern)


def _comparison_job(values: dict[str, Any], home: Path, folder: Path) -> Job:
    """All that its patterns match go into the one report."""
    paths: list[str] = []
    for pattern in map(os.path.expanduser, values["inputs"]):
        matches = _matches(pattern, home)
        if matches == []:
            return Job(pattern, None, f"No file matches {pattern}.")
        paths += matches or [pattern]
    return _job_for({"inputs": tuple(dict.fromkeys(paths)), "input": None}, values, home, folder, None)


def _jobs_of(entry: dict[str, Any], defaults: dict[str, Any], home: Path, folder: Path, where: str) -> list[Job]:
    config = _config_of(entry, home)
    if config and is_stream(str(config)):
        return [Job(str(entry["config"]), None, _not_a_file(config))]
    values = checked(defaults, None, where) | (from_file(config) if config else {})
    values |= checked({key: value for key, value in entry.items() if key != "config"}, None, where)
    if "-" in (values.get("inputs") or [values.get("input", "-")]):
        raise InputError(f"{where}It needs an input: a path or a pattern.")
    if values.get("inputs"):
        return [_comparison_job(values, home, folder)]
    pattern = os.path.expanduser(values["input"])  # noqa: PTH111
    matches = _matches(pattern, home)
    if matches is None:
        return [_job_for({"input": pattern}, values, home, folder, None)]
    if not matches:
        return [Job(values["input"], None, f"No file matches {values['input']}.", home / pattern)]
    return [_job_for({"input": path}, values, home, folder, home / pattern) for path in matches]


def _with_stem(value: Any, name: str) -> Any:
    if isinstance(value, tuple):
        return tuple(_with_stem(item, name) for item in value)
    return value.replace("{stem}", name) if isinstance(value, str) else value


def _places_written(settings: Settings) -> set[Path]:
    """A folder may hold one report's charts and another's tables, so each stands for a place within it."""
    folders = {"charts": settings.charts, "tables": settings.tables}
    files = [*settings.output, *filter(None, [settings.mistakes])]
    places = [*map(Path, files), *(Path(folder, kind) for kind, folder in folders.items() if folder)]
    return {place.resolve() for place in places}


def _refuse_clashes(jobs: list[Job], folder: Path) -> None:
    reports = [job.settings for job in jobs if job.settings]
    writers = {(folder / name).resolve(): "the index" for name in INDEX_FILES}
    inputs = {Path(path).resolve() for settings in reports for path in input_paths(settings).values()}
    for settings in reports:
        subject = settings.input or ", ".join(settings.inputs)
        for path in _places_written(settings):
            if path in writers:
                raise InputError(
                    f"The report on {subject} and {writers[path]} would both write {path}. "
                    "Give each its own output; {stem} stands for the input's name."
                )
            writers[path] = f"the report on {subject}"
    if clashes := sorted(inputs & writers.keys()):
        raise InputError(f"{clashes[0]} is an input, and {writers[clashes[0]]} would overwrite it.")


def output_folder(path: Path, document: dict[str, Any]) -> Path:
    output = document.get("output", "reports")
    if not isinstance(output, str):
        raise InputError(f"{path}: output must name a folder.")
    return path.absolute().parent / Path(output).expanduser()


def _tables_of(path: Path, document: dict[str, Any]) -> tuple[list[dict[str, Any]], dict[str, Any]]:
    """The [[report]] tables, and [defaults]."""
    if unknown := sorted(document.keys() - KEYS):
        raise InputError(
            f"{path}: there is no top-level key {quoted(unknown[0])}.{did_you_mean(unknown[0], KEYS)} "
            "Shared settings go under [defaults]."
        )
    entries, defaults = document.get("report"), document.get("defaults", {})
    if not (isinstance(entries, list) and entries and all(isinstance(table, dict) for table in (*entries, defaults))):
        raise InputError(f"{path} needs at least one [[report]] table.")
    return entries, defaults


def _named_apart(jobs: list[Job]) -> list[Job]:
    uses = Counter(job.name for job in jobs)
    return [
        replace(job, name=f"{job.name} ({number})") if uses[job.name] > 1 else job for number, job in enumerate(jobs, 1)
    ]


def batch_of(path: Path, document: dict[str, Any]) -> Batch:
    """`document` is what the batch file at `path` holds."""
    home, folder = path.absolute().parent, output_folder(path, document)
    entries, defaults = _tables_of(path, document)
    templates = checked(defaults, home, f"{path}, [defaults]: ").get("templates")
    jobs = [
        job
        for number, entry in enumerate(entries, 1)
        for job in _jobs_of(entry, defaults, home, folder, f"{path}, report {number}: ")
    ]
    _refuse_clashes(jobs, folder)
    protected = Protected.of(
        [Settings(templates=templates), *(job.settings for job in jobs if job.settings)],
        [path, *(_config_of(entry, home) for entry in entries)],
    )
    protected.refuse(folder / name for name in INDEX_FILES)
    return Batch(folder, _named_apart(jobs), templates, protected)
