"""Puts a report's files on the disk: its documents, and any charts, tables, mistakes and history asked for."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from reportgen.core.result import Evaluation
from reportgen.errors import InputError
from reportgen.pipeline import Assessment
from reportgen.settings import Settings
from reportgen.storage import history, leftovers, outputs
from reportgen.storage.protection import Protected

if TYPE_CHECKING:
    from reportgen.render.documents import Documents

Files = dict[Path, bytes]


def refuse_bad_outputs(settings: Settings, protected: Protected) -> None:
    """Before any work."""
    paths = list(map(Path, settings.output))
    for path in paths:
        outputs.format_of(path)
    if settings.mistakes:
        paths.append(Path(settings.mistakes))
        if paths[-1].suffix.lower() not in (".csv", ".parquet"):
            raise InputError(f"Cannot tell the format of {paths[-1]} (--mistakes). End its name in .csv or .parquet.")
    protected.refuse(paths)
    outputs.refuse_unwritable(paths)


def _documents(documents: "Documents", targets: Sequence[Path]) -> Files:
    formats = {path: outputs.format_of(path) for path in targets}
    if "pdf" in formats.values():
        documents.start_pdf()  # It takes longest, so the others are made while it is set.
    writers = {
        "md": documents.md,
        "json": documents.json,
        "html": documents.html,
        "docx": documents.docx,
        "pdf": documents.pdf,
    }
    contents = {name: write() for name, write in writers.items() if name in formats.values()}
    return {path: contents[name] for path, name in formats.items()}


def _charts(documents: "Documents", settings: Settings) -> Files:
    if not settings.charts:
        return {}
    files = {}
    for name, picture in documents.charts(settings.chart_format).items():
        path = Path(settings.charts, f"{name}.{settings.chart_format}")
        files[path] = leftovers.sealed(path, picture)
    return files


def _tables(result: Evaluation, settings: Settings) -> Files:
    if not settings.tables:
        return {}
    from reportgen.render.tables import csv_files

    return {Path(settings.tables, name): table for name, table in csv_files(result).items()}


def _mistakes(assessment: Assessment, settings: Settings) -> Files:
    if not settings.mistakes or not assessment.mistakes:
        return {}
    from reportgen.render import mistakes

    path = Path(settings.mistakes)
    write = mistakes.as_parquet if path.suffix.lower() == ".parquet" else mistakes.as_csv
    return {path: write(assessment.mistakes)}


def _history_entry(result: Evaluation, settings: Settings) -> Files:
    if not settings.history:
        return {}
    from reportgen.render.documents import Documents

    return {path: Documents(kept).json() for path, kept in history.entry(Path(settings.history), result).items()}


def save(
    assessment: Assessment, documents: "Documents", targets: Sequence[Path], settings: Settings, protected: Protected
) -> Files:
    """Returns what was written to each file."""
    result = assessment.result
    tables = _tables(result, settings)
    files = _documents(documents, targets) | _charts(documents, settings) | tables | _mistakes(assessment, settings)
    if not (files or settings.history):
        raise InputError("Name a file to save, such as report.pdf.")
    entry = _history_entry(result, settings)
    protected.refuse(files)
    protected.refuse(entry, are_entries=True)
    files |= entry
    outputs.refuse_unwritable(files)
    earlier = leftovers.earlier_files(settings.charts, settings.tables)
    outdated = (path for path in earlier if path not in files and not protected.holds(path))
    outputs.write_all(files | leftovers.record_of(tables), outdated)
    return files
