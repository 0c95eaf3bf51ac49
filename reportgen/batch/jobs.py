"""A batch file, as a list of reports with their settings."""

import glob
import os
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from reportgen.errors import InputError, did_you_mean, quoted
from reportgen.load.sources.handles import is_stream
from reportgen.settings import Settings, checked, from_file
from reportgen.storage.protection import Protected, input_paths

INDEX_FILES = ("index.html", "junit.xml", "summary.json")
KEYS = ("output", "defaults", "report")


@dataclass(frozen=True)
class Job:
    """A job without settings fails with its `problem` while the others run. `pattern` is what matched its input."""

    name: str
    settings: Settings | None
    problem: str = ""
    pattern: Path | None = None

    def checked(self) -> Settings:
        if self.settings is None:
            raise InputError(self.problem)
        for path in filter(is_stream, input_paths(self.settings).values()):
            raise InputError(_not_a_file(path))
        return self.settings


@dataclass(frozen=True)
class Batch:
    folder: Path
    jobs: list[Job]
    templates: str | None
    protected: Protected


def _not_a_file(path: object) -> str:
    return f"{path} is a pipe or a device, which a batch could wait on for ever. Save it as a file."


def stem(path: str) -> str:
    name = Path(path).absolute().name
    return "stdin" if path == "-" else Path(name[:-3] if name.lower().endswith(".gz") else name).stem


def default_outputs(path: str) -> tuple[str, ...]:
    return tuple(f"{stem(path)}-report.{suffix}" for suffix in ("pdf", "html", "json"))


def _config_of(entry: dict[str, Any], home: Path) -> Path | None:
    return home / str(entry["config"]) if entry.get("config") else None


def _jobs_of(entry: dict[str, Any], defaults: dict[str, Any], home: Path, folder: Path, where: str) -> list[Job]:
    """Inputs are found from the batch file, and outputs go under its output folder."""
    config = _config_of(entry, home)
    if config and is_stream(str(config)):
        return [Job(str(entry["config"]), None, _not_a_file(config))]
    shared = checked(defaults, None, where) | (from_file(config) if config else {})
    given = shared | checked({key: value for key, value in entry.items() if key != "config"}, None, where)
    if given.get("input", "-") == "-":
        raise InputError(f"{where}It needs an input: a path or a pattern.")
    pattern = os.path.expanduser(given["input"])  # noqa: PTH111
    is_pattern = glob.has_magic(pattern) and not (home / pattern).exists()
    paths = sorted(glob.glob(pattern, root_dir=home, recursive=True)) if is_pattern else [pattern]  # noqa: PTH207
    jobs, matcher = [], home / pattern if is_pattern else None
    for path in paths:
        own = {key: _with_stem(value, stem(path)) for key, value in given.items()} | {"input": path}
        written: dict[str, Any] = {key: own.pop(key) for key in ("charts", "tables") if key in own}
        written["output"] = own.pop("output", None) or default_outputs(path)
        settings = Settings(**checked(own, home) | checked(written, folder))
        jobs.append(Job(os.path.splitext(written["output"][0])[0], settings, pattern=matcher))  # noqa: PTH122
    return jobs or [Job(given["input"], None, f"No file matches {given['input']}.", matcher)]


def _with_stem(value: Any, name: str) -> Any:
    if isinstance(value, tuple):
        return tuple(_with_stem(item, name) for item in value)
    return value.replace("{stem}", name) if isinstance(value, str) else value


def _refuse_clashes(jobs: list[Job], folder: Path) -> None:
    every = [job.settings for job in jobs if job.settings]
    writers = {(folder / name).resolve(): "the index" for name in INDEX_FILES}
    inputs = {Path(path).resolve() for settings in every for path in input_paths(settings).values()}
    for settings in every:
        folders = [Path(own, name) for own, name in ((settings.charts, "charts"), (settings.tables, "tables")) if own]
        for path in {path.resolve() for path in (*map(Path, settings.output), *folders)}:
            if path in writers:
                raise InputError(
                    f"The report on {settings.input} and {writers[path]} would both write {path}. "
                    "Give each its own output; {stem} stands for the input's name."
                )
            writers[path] = f"the report on {settings.input}"
    if clashes := sorted(inputs & writers.keys()):
        raise InputError(f"{clashes[0]} is an input, and {writers[clashes[0]]} would overwrite it.")


def output_folder(path: Path, document: dict[str, Any]) -> Path:
    output = document.get("output", "reports")
    if not isinstance(output, str):
        raise InputError(f"{path}: output must name a folder.")
    return path.absolute().parent / Path(output).expanduser()


def batch_of(path: Path, document: dict[str, Any]) -> Batch:
    """`document` is what the batch file at `path` holds."""
    home, folder = path.absolute().parent, output_folder(path, document)
    for key in document.keys() - KEYS:
        raise InputError(
            f"{path}: there is no top-level key {quoted(key)}.{did_you_mean(key, KEYS)} Shared settings go under "
            "[defaults]."
        )
    entries, defaults = document.get("report"), document.get("defaults", {})
    if not (isinstance(entries, list) and entries and all(isinstance(own, dict) for own in (*entries, defaults))):
        raise InputError(f"{path} needs at least one [[report]] table.")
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
    uses = Counter(job.name for job in jobs)
    jobs = [replace(job, name=f"{job.name} ({n})") if uses[job.name] > 1 else job for n, job in enumerate(jobs, 1)]
    return Batch(folder, jobs, templates, protected)
