"""A batch file, as a list of reports with their settings."""

import glob
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reportgen import pipeline
from reportgen.errors import InputError, did_you_mean, quoted
from reportgen.settings import Settings, checked, from_file, read_toml

INDEX_FILES = ("index.html", "junit.xml", "summary.json")
KEYS = ("output", "defaults", "report")


@dataclass(frozen=True)
class Job:
    """A pattern that matches no file is a job without settings, which fails while the others run."""

    name: str
    settings: Settings | None

    def checked(self) -> Settings:
        if self.settings is None:
            raise InputError(f"No file matches {self.name}.")
        return self.settings


@dataclass(frozen=True)
class Batch:
    folder: Path
    jobs: list[Job]
    templates: str | None


def stem(path: str) -> str:
    name = Path(path).absolute().name
    return "stdin" if path == "-" else Path(name[:-3] if name.lower().endswith(".gz") else name).stem


def default_outputs(path: str) -> tuple[str, ...]:
    return tuple(f"{stem(path)}-report.{suffix}" for suffix in ("pdf", "html", "json"))


def _jobs_of(entry: dict[str, Any], defaults: dict[str, Any], home: Path, folder: Path, where: str) -> list[Job]:
    """Inputs are found from the batch file, and outputs go under its output folder."""
    config = entry.pop("config", None)
    shared = checked(defaults, None, where) | (from_file(home / str(config)) if config else {})
    given = shared | checked(entry, None, where)
    if given.get("input", "-") == "-":
        raise InputError(f"{where}It needs an input: a path or a pattern.")
    pattern = os.path.expanduser(given["input"])  # noqa: PTH111
    is_pattern = glob.has_magic(pattern) and not (home / pattern).exists()
    paths = sorted(glob.glob(pattern, root_dir=home, recursive=True)) if is_pattern else [pattern]  # noqa: PTH207
    jobs = []
    for path in paths:
        own = {key: _with_stem(value, stem(path)) for key, value in given.items()} | {"input": path}
        written: dict[str, Any] = {key: own.pop(key) for key in ("charts", "tables") if key in own}
        written["output"] = own.pop("output", None) or default_outputs(path)
        settings = Settings(**checked(own, home) | checked(written, folder))
        jobs.append(Job(os.path.splitext(written["output"][0])[0], settings))  # noqa: PTH122
    return jobs or [Job(given["input"], None)]


def _with_stem(value: Any, name: str) -> Any:
    if isinstance(value, tuple):
        return tuple(_with_stem(item, name) for item in value)
    return value.replace("{stem}", name) if isinstance(value, str) else value


def _refuse_clashes(jobs: list[Job], folder: Path) -> None:
    every = [job.settings for job in jobs if job.settings]
    writers = {(folder / name).resolve(): "the index" for name in INDEX_FILES}
    inputs = {path.resolve() for settings in every for path in pipeline.input_paths(settings)}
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


def read_batch(path: Path) -> Batch:
    document, home = read_toml(path), path.absolute().parent
    for key in document.keys() - KEYS:
        raise InputError(
            f"{path}: there is no top-level key {quoted(key)}.{did_you_mean(key, KEYS)} Shared settings go under "
            "[defaults]."
        )
    entries, defaults, output = document.get("report"), document.get("defaults", {}), document.get("output", "reports")
    if not (
        isinstance(entries, list)
        and entries
        and all(isinstance(own, dict) for own in (*entries, defaults))
        and isinstance(output, str)
    ):
        raise InputError(f"{path} needs at least one [[report]] table, and output must name a folder.")
    folder = home / Path(output).expanduser()
    templates = checked(defaults, home, f"{path}, [defaults]: ").get("templates")
    jobs = [
        job
        for number, entry in enumerate(entries, 1)
        for job in _jobs_of(entry, defaults, home, folder, f"{path}, report {number}: ")
    ]
    _refuse_clashes(jobs, folder)
    names = [job.name for job in jobs]
    return Batch(
        folder,
        [Job(f"{j.name} ({n})", j.settings) if names.count(j.name) > 1 else j for n, j in enumerate(jobs, 1)],
        templates,
    )
